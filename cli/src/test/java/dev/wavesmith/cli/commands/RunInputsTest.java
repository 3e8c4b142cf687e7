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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code run} makes of types, files, sizes and targets that do not suit the kernel. */
class RunInputsTest {
    /** Stores the launch's dimensions, and the workgroups that its grid barrier expects if {@code x} is positive. */
    private static final String KERNEL = """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) "uniform-work-group-size"="true" {
              %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
              %positive = fcmp ogt float %x, 0.0
              br i1 %positive, label %grid, label %rank
            grid:
              %at = getelementptr i8, ptr addrspace(4) %hidden, i64 88
              %info = load ptr addrspace(1), ptr addrspace(4) %at
              %field = getelementptr i8, ptr addrspace(1) %info, i64 40
              %count = load i16, ptr addrspace(1) %field
              store i16 %count, ptr addrspace(1) %out
              ret void
            rank:
              %where = getelementptr i8, ptr addrspace(4) %hidden, i64 64
              %dimensions = load i16, ptr addrspace(4) %where
              store i16 %dimensions, ptr addrspace(1) %out
              ret void
            }
            """;

    private final Path folder;

    RunInputsTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("k.ll"), KERNEL);
    }

    /** The exit status, a space, and the output. {@code @} stands for the test's folder. */
    private String wavesmith(String line) {
        List<String> words = new ArrayList<>();
        for (String word : line.split(" +", -1)) {
            words.add(word.replace("@", folder + folder.getFileSystem().getSeparator()));
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = Main.run(words, new Context(InputStream.nullInputStream(), output, output, Map.of()));
        return status + " " + output.toString(StandardCharsets.UTF_8).strip();
    }

    private String run(String options) {
        return wavesmith("run @k.ll -mcpu=gfx1100 " + options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --global-size 4,1 --arg out=u16:1 --arg f32=0                     | 0 | = 2
            --global-size 4,2,1 --arg out=u16:1 --arg bytes=i32:0             | 0 | = 3
            --global-size 70 --arg out=u16:1 --arg f32=0                      | 0 | = 1
            --global-size 70 --local-size 64 --arg out=u16:1 --arg f32=0      | 2 | must be a multiple of (64,1,1)
            --grid 5 --block 2 --cooperative --arg out=u16:1 --arg f32=1      | 0 | = 5
            --grid 99999 --block 2 --cooperative --arg out=u16:1 --arg f32=1  | 2 | at most 10240 workgroups
            --global-size 1 --arg out=u16:1 --arg i32=2                       | 2 | must be f32, not i32
            --global-size 1 --arg out=u16:1 --arg f16=1,2                     | 2 | must be f32, not f16
            --global-size 1 --arg f64=0 --arg f32=0                           | 2 | an integer or an address, not f64
            --global-size 1 --arg inout=u8:250..256 --arg f32=0               | 0 | = 1 0 252 253 254 255
            --global-size 1 --arg inout=i16:3..-4..-3 --arg f32=0             | 0 | = 1 0 -3
            --global-size 1 --arg inout=u8:250..257 --arg f32=0               | 2 | do not fit in u8
            --global-size 1 --arg inout=i8:0..200 --arg f32=0                 | 2 | do not fit in i8
            --global-size 1 --arg inout=f16:0..1e5..1e4 --arg f32=0           | 2 | do not fit in f16
            --global-size 1 --buffer b:out=u16:1 --arg-block struct=ptr:b,f32:0,u64:0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 | 0 | = 1
            """)
    void launches(String options, int status, String text) {
        assertThat(run(options)).startsWith(status + " ").contains(text);
    }

    @ParameterizedTest
    @CsvSource({"a.npy", "A.NPY", "a.npz"})
    void numPyFilesAreKnownByTheirContents(String name) throws IOException {
        assertThat(run("--global-size 1 --arg f32=0 --arg out:inout=u16:0,7,@" + name))
                .isEqualTo("0 ");
        Files.move(folder.resolve(name), folder.resolve("plain.bin"));
        assertThat(run("--global-size 1 --arg inout=@plain.bin --arg f32=0")).endsWith("= 1 7");
        assertThat(run("--global-size 1 --arg inout=f16:@plain.bin --arg f32=0"))
                .startsWith("2 ")
                .contains("holds u16 values, not f16");
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, -mcpu=gfx1100, 0",
        "gfx1100, -mcpu=gfx942, 2",
        "gfx1100, -mattr=+wavefrontsize32, 0",
        "gfx1100, -mattr=+wavefrontsize64, 2",
        "gfx90a:xnack-, -mcpu=gfx90a, 0",
        "gfx90a:xnack-, -mcpu=gfx90a:xnack+, 2",
        "gfx90a:xnack-, -mattr=+xnack, 2",
        "gfx10-3-generic, -mcpu=gfx1032, 0",
        "gfx10-3-generic, -mcpu=gfx1010, 2",
        "gfx9-generic, -mcpu=gfx90a, 2"
    })
    void aCodeObjectMustAgreeWithTheOptions(String built, String option, int status) {
        assertThat(wavesmith("llc @k.ll -filetype=hsaco -o @k.hsaco -mcpu=" + built))
                .isEqualTo("0 ");
        assertThat(wavesmith("run @k.hsaco --global-size 1 --arg out=u16:1 --arg f32=0 " + option))
                .startsWith(status + " ")
                .contains(status == 0 ? "= 1" : option + " contradicts");
    }
}
