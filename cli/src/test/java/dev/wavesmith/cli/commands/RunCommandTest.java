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
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
    /** target[i] = source[i] * scale + bias, where {@code bias} is a device global. */
    private static final String KERNEL = """
            .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
            .text
            .globl scale
            .p2align 8
            .type scale,@function
            scale:
              s_load_b128 s[4:7], s[0:1], 0
              s_load_b32 s8, s[0:1], 16
              s_getpc_b64 s[10:11]
              s_add_u32 s10, s10, bias@rel32@lo+4
              s_addc_u32 s11, s11, bias@rel32@hi+12
              s_load_b32 s9, s[10:11], 0
              v_lshl_add_u32 v0, s2, 2, v0
              v_lshlrev_b32 v0, 2, v0
              s_waitcnt lgkmcnt(0)
              global_load_b32 v1, v0, s[4:5]
              s_waitcnt vmcnt(0)
              v_fma_f32 v1, v1, s8, s9
              global_store_b32 v0, v1, s[6:7]
              s_endpgm
            .data
            .type bias,@object
            .p2align 2
            bias: .long 0
            .size bias, 4
            .rodata
            .p2align 6
            .amdhsa_kernel scale
              .amdhsa_user_sgpr_kernarg_segment_ptr 1
              .amdhsa_next_free_vgpr 2
              .amdhsa_next_free_sgpr 12
            .end_amdhsa_kernel
            .amdgpu_metadata
            amdhsa.version: [1, 2]
            amdhsa.kernels:
              - .name: scale
                .symbol: scale.kd
                .kernarg_segment_size: 24
                .kernarg_segment_align: 8
                .group_segment_fixed_size: 0
                .private_segment_fixed_size: 0
                .wavefront_size: 32
                .sgpr_count: 12
                .vgpr_count: 2
                .max_flat_workgroup_size: 4
                .args:
                  - {.name: source, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
                  - {.name: target, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
                  - {.name: factor, .offset: 16, .size: 4, .value_kind: by_value}
            .end_amdgpu_metadata
            """;

    private record Answer(int status, String output) {}

    private final Path folder;

    RunCommandTest(@TempDir Path folder) {
        this.folder = folder;
    }

    /** In the options and the output, {@code @} stands for the test's folder. */
    private Answer run(String source, String options) throws IOException {
        Files.writeString(folder.resolve("k.s"), source);
        String prefix = folder + folder.getFileSystem().getSeparator();
        List<String> words = new ArrayList<>();
        for (String word : ("run @k.s " + options).split(" +", -1)) {
            words.add(word.replace("@", prefix));
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = Main.run(words, new Context(InputStream.nullInputStream(), output, output, Map.of()));
        return new Answer(
                status,
                output.toString(StandardCharsets.UTF_8).replace(prefix, "@").strip());
    }

    private Answer run(String options) throws IOException {
        return run(KERNEL, options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --global-size 3 --arg in=f32:1,2.5,-inf --arg out=f32:3 --arg f32=2             | target = 2.0 5.0 -inf
            --grid 2 --block 4 --arg in=f32:0..8 --arg out=f32:8 --arg f32=1                | target = 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0
            --global-size 2 --arg in=f32:1..0..-0.5 --arg inout=f32:fill:3:7 --arg f32=1    | target = 1.0 0.5 7.0
            --global-size 1 --arg factor:f32=3 --arg target:out=f32:1 --arg in=f32:2        | target = 6.0
            --global-size 2 --arg inout=f32:1,2 --arg ptr=source --arg bytes=u32:0x40000000 | source = 2.0 4.0
            --global-size 1 --arg in=f32:1 --arg out=f32:1 --arg f32=1 --print 1:u16        | target = 0 16256
            --global-size 1 --arg in=f32:1 --arg out=f32:1 --arg f32=1 --set bias=f32:4     | target = 5.0
            --global-size 1 --arg inout=f32:1,2 --arg ptr=source+4 --arg f32=3              | source = 1.0 3.0
            --global-size 1 --arg in=f32:2 --arg out=f32:4 --arg f32=3 --print 1[0..2]      | target[0..2] = 6.0 0.0
            --global-size 1 --buffer b:out=f32:1200000000 --arg in=f32:2 --arg ptr=b+4799999996 --arg f32=3 --print b[1199999999..1200000000] | b[1199999999..1200000000] = 6.0
            --global-size 1 --arg in=f32:1 --arg ptr=bias --arg f32=9 --print bias:f32      | bias = 9.0
            --global-size 1 --buffer a:in=f32:3 --buffer b:out=f32:1 --arg-block struct=ptr:a,ptr:b,f32:2 | b = 6.0
            --global-size 1 --arg in=f32:0 --arg inout=f16:0,0,0.1,65520 --arg f32=1        | target = 0.0 0.0 0.099975586 inf
            """)
    void argumentsInEveryForm(String options, String printed) throws IOException {
        assertThat(run(options)).isEqualTo(new Answer(0, printed));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --global-size 1 --arg f32=1                                  | the kernel is scale(source: buffer, target: buffer, factor: 4-byte value)
            --global-size 1 --arg in=f32:1 --arg out=f32:1 --arg f64=1   | argument 2 must be a 4-byte value, not a 8-byte value
            --global-size 1 --arg fctor:f32=1                            | no parameter 'fctor'
            --global-size 1 --arg i8=300                                 | 300 does not fit in i8
            --global-size 1 --arg in=f32:1..0                            | is no range
            --global-size 1 --arg in=f32:1 --arg ptr=0+5 --arg f32=1     | points outside the buffer
            --global-size 1 --arg in=f32:1 --arg ptr=0 --arg f32=1 --print 0[0..2] | is no part of the 1 elements
            --global-size 1 --arg in=f32:1 --arg out=f32:600000000 --arg f32=1 | too large to print or save whole
            --global-size 1 --across-agents                              | is a setting of --check
            --global-size 1 --arg out=f32:-1                             | a buffer must have from 0
            --global-size 1 --arg in=@missing                            | missing
            --global-size 1 --kernel other                               | there is no kernel 'other'; the code object has scale
            --global-size 8 --local-size 8                               | at most 4 work-items
            --global-size 1,x                                            | one to three numbers
            --global-size 0                                              | the global size
            --global-size 1 --set bias=f64:1                             | 'bias' has 4 bytes
            --grid 1                                                     | needs --block
            """)
    void whatCannotRunExitsWithTwo(String options, String message) throws IOException {
        Answer answer = run(options);
        assertThat(answer.output()).contains("error:", message);
        assertThat(answer.status()).isEqualTo(2);
    }

    @Test
    void filesKeepTheirTypeAndShape() throws IOException {
        run("--global-size 4 --arg in=f32:1..5 --arg out=f32:2x2,@a.npy --arg f32=1 --save source=@a.bin");
        assertThat(Files.size(folder.resolve("a.bin"))).isEqualTo(16);
        assertThat(Files.readString(folder.resolve("a.npy"), StandardCharsets.ISO_8859_1))
                .startsWith("\u0093NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2,2,), }")
                .hasSize(128 + 16);
        assertThat(run("--global-size 3 --arg in=@a.bin --arg inout=@a.npy --arg f32=-1")
                        .output())
                .isEqualTo("target = -1.0 -2.0\n         -3.0 4.0");
    }

    @Test
    void randomFillsDependOnlyOnTheSeed() throws IOException {
        String options =
                "--global-size 4 --arg in=f32:random:4:7 --arg out=f32:4 --arg f32=1 --expect target=f32:random:4:";
        assertThat(run(options + "7").status()).isZero();
        assertThat(run(options + "8").status()).isEqualTo(1);
    }

    @Test
    void expectationsHaveATolerance() throws IOException {
        String options = "--global-size 2 --arg in=f32:1,2 --arg out=f32:2 --arg f32=1 --expect target=f32:1,2.01";
        assertThat(run(options))
                .isEqualTo(new Answer(
                        1, "wavesmith run: error: 1 of 2 elements of 'target' differ; element 1 is 2.0, not 2.01"));
        assertThat(run(options + " --tolerance 0.01")).isEqualTo(new Answer(0, ""));
    }

    @Test
    void aFaultNamesItsLineAndWritesNoResult() throws IOException {
        Answer answer = run("--global-size 6 --arg in=f32:0..5 --arg out=f32:6,@out --arg f32=1");
        assertThat(answer.status()).isEqualTo(1);
        assertThat(answer.output())
                .startsWith("@k.s:16:3: error: load of 4 bytes at address 0x")
                .contains("offset 20 of 'source' (20 bytes) [global-out-of-bounds]", "global_load_b32 v1, v0, s[4:5]")
                .endsWith("kernel scale, workgroup (1,0,0), work-item (1,0,0)");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aMissingWaitIsFoundOnlyByTheChecks() throws IOException {
        String faulty = KERNEL.replace("s_waitcnt vmcnt(0)", "s_nop 0");
        String options = "--global-size 1 --arg in=f32:1 --arg out=f32:1,@out --arg f32=1";
        assertThat(run(faulty, options).status()).isZero();
        Answer answer = run(faulty, options + " --check");
        assertThat(answer.status()).isEqualTo(1);
        assertThat(answer.output())
                .contains("@k.s:18:3: error: v1 is read before", "@k.s:16:3: note: the load is here");
    }

    @Test
    void theStepLimitIsNoFinding() throws IOException {
        Answer answer = run("--global-size 1 --arg in=f32:1 --arg out=f32:1 --arg f32=1 --max-steps 5");
        assertThat(answer.status()).isEqualTo(2);
        assertThat(answer.output()).contains("[step-limit]");
    }

    @Test
    void statisticsAreJson() throws IOException {
        assertThat(run("--global-size 8 --arg in=f32:0..8 --arg out=f32:8,@out --arg f32=1 --stats -")
                        .output())
                .contains("\"waveInstructions\": 28,", "\"vectorMemory\": 4,", "\"globalWritten\": 32,");
    }
}
