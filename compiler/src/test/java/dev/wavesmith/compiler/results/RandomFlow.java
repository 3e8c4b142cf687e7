package dev.wavesmith.compiler.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A random graph of blocks, often irreducible, as IR and as a Java evaluation. Variable 0 starts alike in all lanes and
 * is only updated from itself, so that only control flow can make it differ.
 */
final class RandomFlow {
    private static final int VARIABLES = 4;
    private static final int FUEL = 25;

    /** Sets {@code target = target * factor + source}, then tests a bit of a variable or the remembered flag. */
    private record Step(
            int target, int factor, int source, int tested, int bit, boolean remembers, int ifSet, int ifClear) {
        boolean testsFlag() {
            return tested == VARIABLES;
        }
    }

    private final List<Step> steps = new ArrayList<>();

    RandomFlow(long seed) {
        Random random = new Random(seed);
        int count = 3 + random.nextInt(12);
        for (int i = 0; i < count; i++) {
            int target = random.nextInt(VARIABLES);
            int source = target == 0 ? 0 : random.nextInt(VARIABLES);
            int tested = random.nextInt(3) == 0 ? 0 : random.nextInt(VARIABLES + 1);
            int other = random.nextInt(4) == 0 ? random.nextInt(count) : Math.min(count, i + 1 + random.nextInt(4));
            steps.add(new Step(
                    target,
                    2 * random.nextInt(99) + 2,
                    source,
                    tested,
                    random.nextInt(6),
                    random.nextBoolean(),
                    i + 1,
                    other));
        }
    }

    long evaluate(int item) {
        int[] variables = {7, item, item * 5, item ^ 9};
        boolean flag = false;
        int fuel = FUEL;
        for (int at = 0; at < steps.size(); ) {
            Step step = steps.get(at);
            variables[step.target] = variables[step.target] * step.factor + variables[step.source];
            boolean isSet = step.testsFlag() ? flag : (variables[step.tested] >> step.bit & 1) != 0;
            flag = step.remembers ? isSet : flag;
            boolean outOfFuel = step.ifClear <= at && --fuel <= 0;
            at = isSet || outOfFuel ? step.ifSet : step.ifClear;
        }
        long hash = flag ? 1 : 0;
        for (int variable : variables) {
            hash = hash * 1000003 + variable;
        }
        return hash;
    }

    @SuppressWarnings("OrphanedFormatString") // The percent signs are IR's.
    String body() {
        StringBuilder text = new StringBuilder("%flag = alloca i1, addrspace(5)\n%fuel = alloca i32, addrspace(5)\n");
        text.append(
                "%first0 = add i32 %group, 7\n%first1 = add i32 %item, 0\n%first2 = mul i32 %item, 5\n%first3 = xor i32 %item, 9\n");
        for (int i = 0; i < VARIABLES; i++) {
            text.append(
                    "%v# = alloca i32, addrspace(5)\nstore i32 %first#, ptr addrspace(5) %v#\n".replace("#", "" + i));
        }
        text.append("store i1 false, ptr addrspace(5) %flag\nstore i32 " + FUEL
                + ", ptr addrspace(5) %fuel\nbr label %b0\n");
        for (int i = 0; i < steps.size(); i++) {
            text.append(block(steps.get(i), i).replace("#", "" + i));
        }
        text.append("b" + steps.size() + ":\n%last = load i1, ptr addrspace(5) %flag\n%hash0 = zext i1 %last to i64\n");
        for (int i = 0; i < VARIABLES; i++) {
            String sum = i == VARIABLES - 1 ? "%out" : "%hash" + (i + 1);
            text.append(
                    ("%end# = load i32, ptr addrspace(5) %v#\n%wide# = sext i32 %end# to i64\n%scaled# = mul i64 %hash#, 1000003\n"
                                    + sum + " = add i64 %scaled#, %wide#\n")
                            .replace("#", "" + i));
        }
        return text.toString();
    }

    private static String block(Step step, int index) {
        List<String> lines = new ArrayList<>(List.of(
                "b#:",
                "%old# = load i32, ptr addrspace(5) %v" + step.target,
                "%source# = load i32, ptr addrspace(5) %v" + step.source,
                "%product# = mul i32 %old#, " + step.factor,
                "%new# = add i32 %product#, %source#",
                "store i32 %new#, ptr addrspace(5) %v" + step.target));
        if (step.testsFlag()) {
            lines.add("%set# = load i1, ptr addrspace(5) %flag");
        } else {
            lines.add("%tested# = load i32, ptr addrspace(5) %v" + step.tested);
            lines.add("%bit# = and i32 %tested#, " + (1 << step.bit));
            lines.add("%set# = icmp ne i32 %bit#, 0");
        }
        if (step.remembers) {
            lines.add("store i1 %set#, ptr addrspace(5) %flag");
        }
        boolean loops = step.ifClear <= index;
        if (loops) {
            lines.addAll(List.of(
                    "%fuel# = load i32, ptr addrspace(5) %fuel",
                    "%less# = sub i32 %fuel#, 1",
                    "store i32 %less#, ptr addrspace(5) %fuel",
                    "%empty# = icmp sle i32 %less#, 0",
                    "%leaves# = or i1 %set#, %empty#"));
        }
        lines.add("br i1 " + (loops ? "%leaves#" : "%set#") + ", label %b" + step.ifSet + ", label %b" + step.ifClear
                + "\n");
        return String.join("\n", lines);
    }
}
