package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.ir.Intrinsic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A kernel that calls one intrinsic. Comments of inline assembly make its arguments and take its result, so that a listing
 * shows where they are.
 *
 * @param types the result's and then the parameters', as the table spells them
 * @param raised the constant parameter that is {@code value} rather than 0, counted from 1; or 0
 */
record ExampleCall(String name, List<String> types, Source source, int raised, int value) {
    /** Where the arguments come from. */
    enum Source {
        VGPRS,
        SGPRS,
        CONSTANTS
    }

    private static final Pattern TYPE = Pattern.compile("(?:v(\\d+))?(i|f|bf|p)(\\d+)");
    private static final Map<String, String> OPEN_TYPES =
            Map.of("I", "i32", "F", "f32", "P", "p1", "V", "v4i32", "T", "i32");

    /** For the names that match: other types for the open ones. */
    private static final Map<String, List<String>> INSTANCES = Map.ofEntries(
            Map.entry(".*(load|monitor)\\.(tr\\d*\\.)?b64", List.of("v2i32")),
            Map.entry(".*tr6\\.b96", List.of("v3i32")),
            Map.entry(".*(load|monitor)\\.b128", List.of("v4i32")),
            Map.entry(".*tr(16)?\\.b128", List.of("v8i16", "v8f16", "v8bf16")),
            Map.entry("rcp|rsq|sqrt|sin|cos|log|exp2|tanh", List.of("f32", "f16", "bf16")),
            Map.entry("bitop3", List.of("i32", "i16")),
            Map.entry("swmmac.*x64\\..*", List.of("i16", "i32")),
            Map.entry("swmmac.*x128\\..*", List.of("i64")),
            Map.entry(".*buffer\\.atomic\\.f(min|max|add)", List.of("f32", "f64")),
            Map.entry("(global|flat)\\.atomic\\.f.*", List.of("f32", "f64")));

    /** With every constant 0, and the arguments in VGPRs. */
    static List<ExampleCall> of(String name) {
        String signature = Intrinsic.of(IntrinsicCall.PREFIX + name).signature().toString();
        String closed = signature.replaceAll("\\|\\*?\\w+", "").replace("*", "v8");
        List<String> instances = INSTANCES.entrySet().stream()
                .filter(entry -> name.matches(entry.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse(List.of(""));
        List<ExampleCall> calls = new ArrayList<>();
        for (String instance : instances) {
            String concrete = Pattern.compile("([A-Z])\\d?")
                    .matcher(closed)
                    .replaceAll(open -> instance.isEmpty() ? OPEN_TYPES.get(open.group(1)) : instance);
            int open = concrete.indexOf('(');
            List<String> types = new ArrayList<>(List.of(concrete.substring(0, open)));
            if (!concrete.endsWith("()")) {
                Collections.addAll(
                        types,
                        concrete.substring(open + 1, concrete.length() - 1).split(",", -1));
            }
            calls.add(new ExampleCall(name, types, Source.VGPRS, 0, 0));
        }
        return calls;
    }

    ExampleCall from(Source other) {
        return new ExampleCall(name, types, other, raised, value);
    }

    /** The same call with its arguments from elsewhere, and with each of its constants raised in turn. */
    List<ExampleCall> variations() {
        List<ExampleCall> calls = new ArrayList<>();
        for (Source other : Source.values()) {
            calls.add(from(other));
        }
        for (int i = 1; i < types.size(); i++) {
            for (int bit = 0;
                    types.get(i).startsWith("#") && bit < (types.get(i).equals("#i1") ? 1 : 6);
                    bit++) {
                calls.add(new ExampleCall(name, types, source, i, 1 << bit));
            }
        }
        return calls;
    }

    String kernel(String symbol) {
        StringBuilder body = new StringBuilder();
        List<String> arguments = new ArrayList<>();
        for (int i = 1; i < types.size(); i++) {
            String type = types.get(i);
            if (type.startsWith("#")) {
                arguments.add(spelled(type.substring(1)) + " " + (i == raised ? value : 0));
            } else if (type.equals("metadata")) {
                arguments.add("metadata !{!\"agent\"}");
            } else {
                body.append(definition("a" + i, type, 0x4123 + i));
                arguments.add(spelled(type) + " %a" + i);
            }
        }
        String result = types.get(0);
        String call = "call " + spelled(result) + " @" + IntrinsicCall.PREFIX + name + "("
                + String.join(", ", arguments) + ")\n";
        body.append(result.equals("void") ? call : "%r = " + call + use(result));
        return "define amdgpu_kernel void @" + symbol + "() {\n" + body + "ret void\n}\n";
    }

    private String definition(String id, String type, int constant) {
        int bits = bits(type);
        int dwords = (bits + 31) / 32;
        String raw = dwords == 1 ? "i32" : "<" + dwords + " x i32>";
        String made = source == Source.CONSTANTS && !type.startsWith("p")
                ? "bitcast " + raw + (dwords == 1 ? " " + constant : " splat (i32 " + constant + ")") + " to " + raw
                : "call " + raw + " asm sideeffect \"; def " + id + " $0\", \"=" + (source == Source.VGPRS ? "v" : "s")
                        + "\"()";
        return """
                %ID.raw = MADE
                %ID.whole = bitcast RAW %ID.raw to WHOLE
                %ID.bits = CUT WHOLE %ID.whole to BITS
                %ID = CAST BITS %ID.bits to TYPE
                """.replace("ID", id)
                .replace("MADE", made)
                .replace("RAW", raw)
                .replace("WHOLE", "i" + 32 * dwords)
                .replace("CUT", bits < 32 ? "trunc" : "bitcast")
                .replace("BITS", "i" + bits)
                .replace("CAST", type.startsWith("p") ? "inttoptr" : "bitcast")
                .replace("TYPE", spelled(type));
    }

    private static String use(String type) {
        boolean fitsAssembly = !type.startsWith("{") && !type.startsWith("p") && bits(type) >= 32;
        return fitsAssembly
                ? "call void asm sideeffect \"; use $0\", \"v\"(" + spelled(type) + " %r)\n"
                : "store volatile " + spelled(type) + " %r, ptr addrspace(5) inttoptr (i32 16 to ptr addrspace(5))\n";
    }

    private static int bits(String type) {
        Matcher parts = TYPE.matcher(type);
        if (!parts.matches()) {
            throw new IllegalArgumentException(type);
        }
        int number = Integer.parseInt(parts.group(3));
        int element = !parts.group(2).equals("p") ? number : number == 8 ? 128 : number == 2 || number == 3 ? 32 : 64;
        return element * (parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1)));
    }

    static String spelled(String type) {
        return type.replaceAll("v(\\d+)(\\w+)", "<$1 x $2>")
                .replaceAll("p(\\d+)", "ptr addrspace($1)")
                .replace("bf16", "bfloat")
                .replace("f16", "half")
                .replace("f32", "float")
                .replace("f64", "double");
    }

    @Override
    public String toString() {
        return name + " " + types + " from " + source + (raised == 0 ? "" : ", argument " + raised + " = " + value);
    }
}
