package dev.wavesmith.compiler.llvm.optimize;

import java.util.List;

/**
 * Writes a seeded function like {@link RandomFunction}'s, made of counted loops in every form that front ends give them,
 * with bounds near the ends of their types, indexed arrays and pairs of floating-point sums.
 */
final class RandomLoops extends RandomWriter {
    private static final int WORDS = 256;

    private RandomLoops(long seed) {
        super(seed);
    }

    /** It refers to the loop hints {@code !0}, {@code !2} and {@code !4}. */
    static String write(String name, long seed) {
        return new RandomLoops(seed).function(name);
    }

    private String function(String name) {
        line("define i64 @" + name + "(i64 %a, i64 %b, ptr %memory) {");
        line("%hash = alloca i64\n%last = alloca i64\n%words = alloca [" + WORDS
                + " x i32]\n%sums = alloca [4 x float]");
        line("%x = alloca i32\n%y = alloca i32\nstore i32 5, ptr %x\nstore i32 9, ptr %y");
        line("store i64 0, ptr %hash\nstore i64 %a, ptr %last\nstore [4 x float] zeroinitializer, ptr %sums");
        line("call void @llvm.memset.p0.i64(ptr %words, i8 1, i64 " + 4 * WORDS + ", i1 false)");
        for (int i = 0; i < 3; i++) {
            loop(0);
        }
        for (int i = 0; i < 4; i++) {
            hash("i32", emit("load i32, ptr " + emit("getelementptr float, ptr %sums, i32 " + i)));
            hash(
                    "i32",
                    emit("load i32, ptr " + emit("getelementptr i32, ptr %words, i32 " + (100 + random.nextInt(40)))));
        }
        line("ret i64 " + emit("load i64, ptr %hash") + "\n}");
        return text.toString();
    }

    private String resize(String value, String from, String to) {
        return from.equals(to)
                ? value
                : emit((to.equals("i64") ? "sext " : "trunc ") + from + " " + value + " to " + to);
    }

    private void hash(String type, String value) {
        String scaled = emit("mul i64 " + emit("load i64, ptr %hash") + ", 1000003");
        line("store i64 " + emit("add i64 " + scaled + ", " + resize(value, type, "i64")) + ", ptr %hash");
    }

    /** A value from 0 to the mask that is only known at run time. */
    private String unknown(String type, int mask) {
        String source = random.nextBoolean() ? emit("load i64, ptr %last") : any("%a", "%b");
        return resize(emit("and i64 " + source + ", " + mask), "i64", type);
    }

    private void loop(int depth) {
        String type = any("i32", "i32", "i64", "ptr");
        boolean isPointer = type.equals("ptr");
        String number = isPointer ? "i64" : type;
        int step = (1 + random.nextInt(3)) * (random.nextInt(3) == 0 ? -1 : 1);
        String order = isPointer ? any("u", "") : any("s", "u", "");
        String predicate = order.isEmpty() ? "ne" : order + (step > 0 ? "l" : "g") + any("t", "t", "e");
        // The counter stays within 100 of its origin, and wraps only under a test for equality.
        long highest = type.equals("i32") ? Integer.MAX_VALUE : Long.MAX_VALUE;
        long[] origins = order.isEmpty()
                ? new long[] {120, -3, highest - 9}
                : order.equals("s")
                        ? new long[] {120, -3, highest - 100, 100 - highest}
                        : new long[] {120, -100, highest - 9};
        long origin = isPointer ? 120 : origins[random.nextInt(origins.length)];
        String flags = origin == 120 ? any("", "nsw ") : "";
        String start = random.nextBoolean()
                ? Long.toString(origin)
                : emit("add " + flags + number + " " + unknown(number, 7) + ", " + origin);
        int shortest = order.isEmpty() ? 1 : -2;
        String length = random.nextBoolean()
                ? Integer.toString(shortest + random.nextInt(depth == 0 ? 25 : 6))
                : emit("add " + number + " " + unknown(number, 15) + ", " + shortest);
        String distance = emit("mul " + number + " " + length + ", " + (order.isEmpty() ? step : Integer.signum(step)));
        String bound = emit("add " + flags + number + " " + start + ", " + distance);
        if (isPointer) {
            start = emit("getelementptr inbounds i32, ptr %words, i64 " + start);
            bound = emit("getelementptr inbounds i32, ptr %words, i64 " + bound);
        }
        String advance = isPointer
                ? "getelementptr inbounds i32, ptr COUNTER, i64 " + step
                : "add " + flags + type + " COUNTER, " + step;
        blocks(type, start, advance, "icmp " + predicate + " " + type + " TESTED, " + bound, origin == 120, depth);
    }

    private void blocks(String type, String start, String advance, String test, boolean indexes, int depth) {
        String label = "l" + names++;
        String counter = "%" + label + ".i";
        String next = "%" + label + ".next";
        String hint = any("", "", ", !llvm.loop !0", ", !llvm.loop !2", ", !llvm.loop !4");
        boolean testsFirst = random.nextBoolean();
        boolean stepsFirst = random.nextBoolean();
        line("br label %L.before\nL.before:\nbr label %L.head\nL.head:".replace("L", label));
        line(counter + " = phi " + type + " [" + start + ", %" + label + ".before], [" + next + ", %" + label
                + ".latch]");
        String stepping = next + " = " + advance.replace("COUNTER", counter);
        line(stepsFirst ? stepping : "");
        if (testsFirst) {
            line("br i1 " + emit(test.replace("TESTED", counter))
                    + ", label %L.body, label %L.end\nL.body:".replace("L", label));
        }
        for (int i = random.nextInt(3); i >= 0; i--) {
            statement(type, counter, indexes, label, depth);
        }
        line("br label %L.latch\nL.latch:".replace("L", label));
        line(stepsFirst ? "" : stepping);
        line(
                testsFirst
                        ? "br label %" + label + ".head" + hint
                        : "br i1 " + emit(test.replace("TESTED", next))
                                + ", label %L.head, label %L.end".replace("L", label) + hint);
        line(label + ".end:");
        if (!type.equals("ptr") && random.nextBoolean()) {
            line("store i64 " + resize(counter, type, "i64") + ", ptr %last");
        }
    }

    private void statement(String type, String counter, boolean indexes, String label, int depth) {
        String place = type.equals("ptr") ? counter : indexes ? element(type, counter) : any("%x", "%y");
        String value = type.equals("ptr") ? emit("load i32, ptr " + place) : resize(counter, type, "i32");
        switch (random.nextInt(9)) {
            case 0 -> line("store i32 " + resize(emit("load i64, ptr %hash"), "i64", "i32") + ", ptr " + place);
            case 1 -> sums(value);
            case 2 -> {
                String other = emit("load i32, ptr " + place);
                String less = emit("icmp " + any("slt", "ugt") + " i32 " + other + ", " + value);
                hash("i32", emit("load i32, ptr " + emit("select i1 " + less + ", ptr %x, ptr " + place)));
                line("store i32 " + value + ", ptr %x");
            }
            case 3 -> {
                String stop = emit("icmp eq i64 " + emit("and i64 " + emit("load i64, ptr %hash") + ", 15") + ", 3");
                String rest = "l" + names++;
                line("br i1 " + stop + ", label %" + label + any(".end", ".latch") + ", label %" + rest + "\n" + rest
                        + ":");
            }
            case 4 -> {
                if (depth < 2) {
                    loop(depth + 1);
                }
            }
            case 5 -> {
                String moved = emit(any("add", "or", "mul") + " i32 " + value + ", " + (random.nextInt(9) - 3));
                String scaled =
                        emit(any("shl", "mul", "udiv", "sdiv") + " i32 " + moved + ", " + (1 + random.nextInt(4)));
                String test = "icmp " + any("slt", "ult", "sge", "eq") + " i32 " + any(moved, scaled);
                hash("i32", emit("zext i1 " + emit(test + ", " + any("0", "120", "124", "-3", "480")) + " to i32"));
                hash("i32", scaled);
            }
            case 6 ->
                line("store i32 " + value + ", ptr "
                        + emit("select i1 " + isOdd(value) + ", ptr %x, ptr " + any("%y", "%x", place)));
            case 7 -> arms(value, place);
            default -> hash("i32", emit("load i32, ptr " + any(place, "%y")));
        }
        hash("i32", value);
    }

    private String isOdd(String value) {
        return emit("trunc i32 " + value + " to i1");
    }

    /** Two arms that store, mostly to one place, and then a load through the pointer of the arm that ran. */
    private void arms(String value, String place) {
        String label = "l" + names++;
        line("br i1 " + isOdd(value) + ", label %L.a, label %L.b".replace("L", label));
        for (String arm : List.of(".a", ".b")) {
            line(label + arm + ":");
            String target = emit("getelementptr i32, ptr %words, i32 "
                    + emit(any("and", "and", "urem") + " i32 " + value + ", 127"));
            line("store i32 " + any(value, "3", emit("load i32, ptr " + any(target, place))) + ", ptr " + target
                    + "\nbr label %" + label);
        }
        line(label + ":");
        String pointer = emit("phi ptr [%y, %L.a], [".replace("L", label) + any("%x", place) + ", %" + label + ".b]");
        hash("i32", emit("load i32, ptr " + pointer));
    }

    /** A word near the one that a small counter numbers. */
    private String element(String type, String counter) {
        String index =
                emit(any("add nsw ", "add ", "add nuw ", "or ") + type + " " + counter + ", " + random.nextInt(4));
        if (random.nextBoolean()) {
            index = emit(any("add nsw ", "sub nsw ", "add ") + type + " " + index + ", " + unknown(type, 7));
        }
        if (type.equals("i32") && random.nextBoolean()) {
            return emit("getelementptr inbounds i32, ptr %words, i64 "
                    + emit(any("sext", "zext") + " i32 " + index + " to i64"));
        }
        return emit("getelementptr i32, ptr %words, " + type + " " + index);
    }

    /** Like operations on four sums, which may feed each other. */
    private void sums(String value) {
        String input = emit("uitofp i32 " + emit("and i32 " + value + ", 63") + " to float");
        String operation = any("fadd", "fsub");
        for (int i = 0; i < 4; i++) {
            String place = emit("getelementptr float, ptr %sums, i32 " + i);
            String from =
                    random.nextInt(5) == 0 ? emit("getelementptr float, ptr %sums, i32 " + random.nextInt(4)) : place;
            String half = emit("fmul float " + emit("load float, ptr " + from) + ", 0.5");
            String twice = emit(operation + " float " + emit("fadd float " + half + ", " + input) + ", " + i + ".0");
            line("store float " + emit("fadd float " + twice + ", " + input) + ", ptr " + place);
        }
    }
}
