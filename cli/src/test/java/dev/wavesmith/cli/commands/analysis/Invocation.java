package dev.wavesmith.cli.commands.analysis;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** One run of the command line. */
record Invocation(int status, String out, String err) {
    /** A gfx942 kernel called {@code k} with 8 VGPRs, whose code starts on line 5. */
    static String kernel(String code) {
        return """
                .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
                .globl k
                .type k,@function
                k:
                """ + code + """
                .rodata
                .p2align 6
                .amdhsa_kernel k
                  .amdhsa_next_free_vgpr 8
                  .amdhsa_next_free_sgpr 8
                  .amdhsa_accum_offset 8
                .end_amdhsa_kernel
                """;
    }

    static Invocation of(String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Context context =
                new Context(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), out, err, Map.of());
        int status = Main.run(Arrays.stream(arguments).map(String::valueOf).toList(), context);
        return new Invocation(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }
}
