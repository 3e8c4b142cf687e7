package dev.wavesmith.compiler.llvm.optimize;

import java.util.ArrayList;
import java.util.List;

/** Writes a seeded function {@code i64 (i64, i64, ptr)} that is defined for all arguments, and hashes all that it computes. */
final class RandomFunction extends RandomWriter {
    private static final List<String> INTEGERS = List.of("i1", "i8", "i16", "i32", "i32", "i64", "i64");
    private static final List<String> STORED = List.of(
            "i8",
            "i16",
            "i32",
            "i32",
            "i64",
            "float",
            "double",
            "<2 x i16>",
            "<4 x i8>",
            "<2 x i32>",
            "<4 x i32>",
            "<3 x i16>",
            "i24");
    private static final List<String> PREDICATES =
            List.of("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge");
    private static final long[] EDGES = {
        0,
        1,
        -1,
        2,
        3,
        7,
        8,
        16,
        31,
        127,
        -128,
        255,
        256,
        32767,
        -32768,
        65535,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xFFFFFFFFL,
        Long.MIN_VALUE,
        Long.MAX_VALUE
    };
    private static final int ARRAY_BYTES = 32;

    private record Named(String type, String name) {}

    private final List<Named> inScope = new ArrayList<>();
    private final boolean indexesAtRunTime;
    private int budget = 50;

    private RandomFunction(long seed) {
        super(seed);
        indexesAtRunTime = random.nextInt(3) == 0;
    }

    /** The function; its pointer is to 32 bytes. It refers to the loop hints {@code !0} and {@code !2}. */
    static String write(String name, long seed) {
        return new RandomFunction(seed).function(name);
    }

    private String function(String name) {
        line("define i64 @" + name + "(i64 %a, i64 %b, ptr %memory) {");
        line(
                "%hash = alloca i64\n%variable = alloca i32\n%first = alloca [8 x i32], align 16\n%second = alloca {i64, [6 x float]}, align 16");
        line("store i64 0, ptr %hash\nstore i32 1, ptr %variable");
        line("call void @llvm.memset.p0.i64(ptr %first, i8 " + random.nextInt(3) + ", i64 32, i1 false)");
        line("call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %memory, i64 32, i1 false)");
        inScope.add(new Named("i64", "%a"));
        inScope.add(new Named("i64", "%b"));
        while (budget > 0) {
            statement(0);
        }
        for (String array : List.of("%first", "%second", "%memory")) {
            for (int offset = 0; offset < ARRAY_BYTES; offset += 4) {
                hash("i32", emit("load i32, ptr " + emit("getelementptr i8, ptr " + array + ", i64 " + offset)));
            }
        }
        line("ret i64 " + emit("load i64, ptr %hash") + "\n}");
        return text.toString();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static int bits(String type) {
        if (type.startsWith("<")) {
            return (type.charAt(1) - '0') * bits(type.substring(5, type.length() - 1));
        }
        return type.equals("float") ? 32 : type.equals("double") ? 64 : Integer.parseInt(type.substring(1));
    }

    private String constant(String type) {
        int spare = 64 - Math.min(64, bits(type));
        return Long.toString(EDGES[random.nextInt(EDGES.length)] << spare >> spare);
    }

    private String resize(String from, String value, String to) {
        return from.equals(to)
                ? value
                : emit((bits(to) < bits(from) ? "trunc " : any("zext ", "sext ")) + from + " " + value + " to " + to);
    }

    private String value(String type) {
        Named chosen = inScope.get(Math.max(random.nextInt(inScope.size()), random.nextInt(inScope.size())));
        return resize(chosen.type, chosen.name, type);
    }

    private String operand(String type) {
        return random.nextInt(3) == 0 ? constant(type) : value(type);
    }

    private void hash(String type, String value) {
        String mixed = emit("mul i64 " + emit("load i64, ptr %hash") + ", 1000003");
        line("store i64 " + emit("xor i64 " + mixed + ", " + resize(type, value, "i64")) + ", ptr %hash");
    }

    private void define(String type, String value) {
        inScope.add(new Named(type, value));
        hash(type, value);
    }

    private void statement(int depth) {
        budget--;
        switch (random.nextInt(depth < 3 ? 16 : 12)) {
            case 0, 1, 2, 3 -> {
                String type = any(INTEGERS);
                define(type, expression(type, 3));
            }
            case 4, 5 -> load();
            case 6, 7 -> store();
            case 8 -> transfer();
            case 9 -> floatingPoint();
            case 10 -> atomic();
            case 11 -> line("store i32 " + operand("i32") + ", ptr %variable");
            case 12, 13 -> branch(depth);
            case 14 -> choice(depth);
            default -> loop(depth);
        }
    }

    private String expression(String type, int depth) {
        if (depth == 0) {
            return operand(type);
        }
        String left = expression(type, depth - 1);
        String right = random.nextBoolean() ? constant(type) : expression(type, random.nextInt(depth));
        String pair = type + " " + left + ", ";
        switch (random.nextInt(type.equals("i1") ? 4 : 9)) {
            case 0 -> {
                String other = any(INTEGERS);
                return resize(other, expression(other, depth - 1), type);
            }
            case 1 -> {
                String condition =
                        random.nextBoolean() ? emit("icmp " + any(PREDICATES) + " " + pair + right) : condition();
                return emit("select i1 " + condition + ", " + pair + type + " " + right);
            }
            case 4, 5 -> {
                String amount = random.nextBoolean()
                        ? Integer.toString(random.nextInt(bits(type)))
                        : emit("and " + type + " " + right + ", 7");
                return emit(any("shl ", "lshr ", "ashr ") + pair + amount);
            }
            case 6 -> {
                String divisor = random.nextBoolean()
                        ? any("1", "2", "3", "8", "64")
                        : emit("add " + type + " " + emit("and " + type + " " + right + ", 63") + ", 1");
                return emit(any("udiv ", "sdiv ", "urem ", "srem ") + pair + divisor);
            }
            case 7 -> {
                return emit("call " + type + " @llvm." + any("smin", "smax", "umin", "umax") + "." + type + "(" + pair
                        + type + " " + right + ")");
            }
            default -> {
                return emit(any("add ", "add ", "sub ", "mul ", "and ", "or ", "xor ") + pair + right);
            }
        }
    }

    private String condition() {
        String type = any(INTEGERS);
        return emit("icmp " + any(PREDICATES) + " " + type + " " + expression(type, 1) + ", " + operand(type));
    }

    private String address(String array, int size) {
        if (indexesAtRunTime && size <= 16 && random.nextInt(3) == 0) {
            String index = emit("add i64 " + emit("and i64 " + value("i64") + ", 1") + ", " + random.nextInt(3));
            return emit("getelementptr inbounds i32, ptr " + array + ", i64 " + index);
        }
        int offset = random.nextInt(ARRAY_BYTES - size + 1);
        return emit("getelementptr i8, ptr " + array + ", i64 "
                + (indexesAtRunTime || random.nextInt(4) > 0 ? offset & -4 : offset));
    }

    private String array() {
        return any("%first", "%second", "%memory");
    }

    private void load() {
        String type = any(STORED);
        String loaded = emit("load " + type + ", ptr " + address(array(), bits(type) / 8) + ", align 1");
        if (type.equals("<4 x i32>")) {
            String shuffled = emit("shufflevector <4 x i32> " + loaded
                    + ", <4 x i32> splat (i32 9), <4 x i32> <i32 3, i32 5, i32 0, i32 1>");
            String changed = emit(
                    "insertelement <4 x i32> " + shuffled + ", i32 " + operand("i32") + ", i32 " + random.nextInt(4));
            define("i32", emit("extractelement <4 x i32> " + changed + ", i32 " + random.nextInt(4)));
        } else {
            define("i" + bits(type), emit("bitcast " + type + " " + loaded + " to i" + bits(type)));
        }
    }

    private void store() {
        String type = any(STORED);
        String integer = "i" + bits(type);
        String stored = emit("bitcast " + integer + " " + operand(integer) + " to " + type);
        line("store " + type + " " + stored + ", ptr " + address(array(), bits(type) / 8) + ", align 1");
    }

    private void transfer() {
        int size = 1 + random.nextInt(ARRAY_BYTES);
        String length = random.nextInt(5) == 0
                ? emit("urem i64 " + value("i64") + ", " + (size + 1))
                : Integer.toString(indexesAtRunTime ? size & -4 : size);
        String destination = address(array(), size);
        if (random.nextInt(3) == 0) {
            line("call void @llvm.memset.p0.i64(ptr " + destination + ", i8 " + operand("i8") + ", i64 " + length
                    + ", i1 false)");
        } else {
            line("call void @llvm.memmove.p0.p0.i64(ptr " + destination + ", ptr " + address(array(), size) + ", i64 "
                    + length + ", i1 false)");
        }
    }

    private void floatingPoint() {
        String type = any("float", "double");
        String value = emit(any("sitofp", "uitofp") + " i16 " + operand("i16") + " to " + type);
        for (int i = 0; i < 3; i++) {
            value = emit(any("fadd ", "fsub ", "fmul ", "fdiv ") + type + " " + value + ", "
                    + any("1.0", "-1.0", "4.0", "3.0", "0.5"));
            value = emit(any("fadd ", "fsub ") + type + " " + value + ", " + any("0.0", "-0.0"));
        }
        define("i" + bits(type), emit("bitcast " + type + " " + value + " to i" + bits(type)));
        define(
                "i1",
                emit("xor i1 " + emit("fcmp " + any("olt", "uge", "one", "oeq") + " " + type + " " + value + ", 1.0")
                        + ", true"));
        define("i32", emit("fptosi " + type + " " + value + " to i32"));
    }

    private void atomic() {
        String type = any("i8", "i16", "i32", "i64");
        String pointer = emit("getelementptr " + type + ", ptr %memory, i64 " + random.nextInt(4));
        if (random.nextInt(4) == 0) {
            String expected = random.nextBoolean() ? emit("load " + type + ", ptr " + pointer) : operand(type);
            String pair = emit("cmpxchg ptr " + pointer + ", " + type + " " + expected + ", " + type + " "
                    + operand(type) + " seq_cst monotonic");
            define(type, emit("extractvalue {" + type + ", i1} " + pair + ", 0"));
            define("i1", emit("extractvalue {" + type + ", i1} " + pair + ", 1"));
            return;
        }
        String operation = any(
                "xchg",
                "add",
                "sub",
                "and",
                "nand",
                "or",
                "xor",
                "max",
                "min",
                "umax",
                "umin",
                "uinc_wrap",
                "udec_wrap",
                "usub_cond",
                "usub_sat");
        define(
                type,
                emit("atomicrmw " + operation + " ptr " + pointer + ", " + type + " " + operand(type) + " monotonic"));
    }

    private void arm(String label, String next, int depth) {
        int visible = inScope.size();
        line(label + ":");
        if (random.nextBoolean()) {
            line("store i32 " + operand("i32") + ", ptr %variable");
        }
        for (int count = random.nextInt(3); count > 0; count--) {
            statement(depth + 1);
        }
        line("br label %" + next);
        inScope.subList(visible, inScope.size()).clear();
    }

    private String variable() {
        return emit("load i32, ptr %variable");
    }

    private void branch(int depth) {
        String label = "b" + names++;
        String condition = random.nextBoolean()
                ? condition()
                : emit("icmp " + any(PREDICATES) + " i32 " + variable() + ", " + constant("i32"));
        line("br i1 " + condition + ", label %" + label + "then, label %" + label + "else");
        arm(label + "then", label + any("end", "end", "else"), depth);
        arm(label + "else", label + "end", depth);
        line(label + "end:");
    }

    private void choice(int depth) {
        String label = "s" + names++;
        line("switch i8 " + (random.nextBoolean() ? value("i8") : resize("i32", variable(), "i8")) + ", label %" + label
                + "arm0 [");
        for (int number = -128; number < 128; number += 1 + random.nextInt(1 + random.nextInt(3) * 40)) {
            line("i8 " + number + ", label %" + label + "arm" + random.nextInt(3));
        }
        line("]");
        for (int i = 0; i < 3; i++) {
            arm(label + "arm" + i, label + (i < 2 && random.nextInt(3) == 0 ? "arm" + (i + 1) : "end"), depth);
        }
        line(label + "end:");
    }

    private void loop(int depth) {
        String label = "l" + names++;
        String bound =
                random.nextBoolean() ? Integer.toString(random.nextInt(8)) : emit("and i32 " + value("i32") + ", 7");
        line("br label %" + label + "before\n" + label + "before:\nbr label %" + label + "head\n" + label + "head:");
        String counter = emit("phi i32 [0, %" + label + "before], [%" + label + "next, %" + label + "latch]");
        String swapped = emit("phi i32 [5, %" + label + "before], [" + counter + ", %" + label + "latch]");
        inScope.add(new Named("i32", swapped));
        inScope.add(new Named("i32", counter));
        line("br i1 " + emit("icmp slt i32 " + counter + ", " + bound) + ", label %" + label + "body, label %" + label
                + "end");
        arm(label + "body", label + "test", depth);
        line(label + "test:");
        line("br i1 " + (random.nextInt(3) == 0 ? condition() : "false") + ", label %" + label + "end, label %" + label
                + "latch\n" + label + "latch:");
        line("%" + label + "next = add nsw i32 " + counter + ", 1");
        line("br label %" + label + "head" + any("", "", ", !llvm.loop !0", ", !llvm.loop !2") + "\n" + label + "end:");
    }
}
