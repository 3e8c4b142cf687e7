package dev.wavesmith.assembler.source;

import dev.wavesmith.base.Source;
import org.jspecify.annotations.Nullable;

/** The triple and target id in a name such as {@code amdgcn-amd-amdhsa--gfx90a:xnack+}. */
public record DeclaredTarget(String triple, String targetId) {
    /** Takes the name apart; null if it has too few parts. Version 3's {@code +xnack} becomes {@code :xnack+}. */
    static @Nullable DeclaredTarget parse(String name) {
        String[] parts = name.split("-", 5);
        if (parts.length < 5) {
            return null;
        }
        String id = parts[4].indexOf(':') >= 0
                ? parts[4]
                : parts[4].replace("+xnack", ":xnack+").replace("+sram-ecc", ":sramecc+");
        return new DeclaredTarget(parts[0] + "-" + parts[1] + "-" + parts[2] + "-" + parts[3], id);
    }

    /** What the first {@code .amdgcn_target} or {@code .amd_amdgpu_isa} of a source says, macros and conditions aside. */
    public static @Nullable DeclaredTarget find(Source source) {
        return parse(firstOperand(source, ".amdgcn_target", ".amd_amdgpu_isa").replace("\"", ""));
    }

    /** Whether the source's first kernel descriptor says that it is wave64 on a processor that has the choice. */
    public static boolean declaresWave64(Source source) {
        return firstOperand(source, ".amdhsa_wavefront_size32", "enable_wavefront_size32")
                .replace("=", "")
                .strip()
                .equals("0");
    }

    private static String firstOperand(Source source, String directive, String alternative) {
        Frame frame = new Frame(Frame.Kind.FILE, source, null, null, "");
        Cursor in = new Cursor();
        while (frame.advance(false)) {
            in.reset(frame.text, frame.statementStart, frame.statementEnd);
            String word = in.peek() == directive.charAt(0) || in.peek() == alternative.charAt(0) ? in.word() : "";
            if (word.equals(directive) || word.equals(alternative)) {
                return in.rest();
            }
        }
        return "";
    }
}
