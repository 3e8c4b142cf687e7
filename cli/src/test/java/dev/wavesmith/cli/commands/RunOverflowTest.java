package dev.wavesmith.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An access that leaves its variable is a finding, although another variable lies there. */
class RunOverflowTest {
    /** Each work-item stores to x at its own index plus {@code first}. */
    private static final String KERNEL = """
            @x = addrspace(SPACE) global [4 x i32] undef
            @y = addrspace(SPACE) global [4 x i32] undef
            define amdgpu_kernel void @k(i32 %first) {
              %item = call i32 @llvm.amdgcn.workitem.id.x()
              %index = add i32 %item, %first
              %at = getelementptr i32, ptr addrspace(SPACE) @x, i32 %index
              store volatile i32 7, ptr addrspace(SPACE) %at
              store volatile i32 7, ptr addrspace(SPACE) @y
              ret void
            }""";

    private static final String FINDING = "variable 'x', which has 16 bytes [variable-overflow]";

    private final Path folder;

    RunOverflowTest(@TempDir Path folder) {
        this.folder = folder;
    }

    /** Returns the exit status, and after it the output. Words that end in a file's suffix are in the test's folder. */
    private String command(int space, String line) throws IOException {
        Files.writeString(folder.resolve("k.ll"), KERNEL.replace("SPACE", Integer.toString(space)));
        List<String> words = new ArrayList<>();
        for (String word : line.split(" ", -1)) {
            words.add(word.startsWith("k.") ? folder.resolve(word).toString() : word);
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = Main.run(words, new Context(InputStream.nullInputStream(), output, output, Map.of()));
        return status + output.toString(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aSingleLaneTouchesTheGapThatRunLeaves(int space) throws IOException {
        String run = "run k.ll -mcpu=gfx1100 --check --global-size 1 --arg i32=";
        assertThat(command(space, run + 3)).isEqualTo("0");
        assertThat(command(space, run + 4)).startsWith("1").contains("at offset 16 of the", FINDING);
    }

    @Test
    void aRowOfLanesLeavesAGlobalOfBuiltCode() throws IOException {
        assertThat(command(1, "llc k.ll -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=hsaco -o k.hsaco"))
                .isEqualTo("0");
        String run = "run k.hsaco --check --arg i32=0 --global-size ";
        assertThat(command(1, run + 4)).isEqualTo("0");
        assertThat(command(1, run + 5)).startsWith("1").contains(FINDING, "work-item (4,0,0)");
    }

    @Test
    void saysSoIfLdsHasNoRoomForGaps() throws IOException {
        assertThat(command(3, "run k.ll -mcpu=gfx1100 --check --global-size 1 --arg i32=0 --dynamic-lds 65500"))
                .startsWith("0")
                .contains("warning: LDS has no room for gaps");
    }
}
