package dev.wavesmith.differential;

import dev.wavesmith.differential.RandomExpressions.Form;
import dev.wavesmith.differential.RandomExpressions.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/**
 * Writes a function or kernel with any control flow, in which uniform and divergent variables live throughout. Each
 * work-item has memory of its own, so nothing races, and every backward branch uses up fuel, so it ends.
 */
final class RandomFunction {
    private static final int FUNCTIONS_PER_FILE = 12;
    /** A work-item's first bytes are for random accesses, and the rest for the final values. */
    private static final int WORKING_BYTES = 64;

    private static final int OWN_BYTES = 256;
    private static final List<String> SLOTS = List.of("%stack", "%neighbour");
    private static final Form I32 = RandomExpressions.I32;
    private static final List<Form> COMMON =
            List.of(I32, I32, I32, integer(1, 1), integer(1, 1), integer(64, 1), integer(8, 1), integer(16, 1));
    private static final List<Form> RARE = List.of(
            integer(24, 1),
            integer(48, 1),
            integer(128, 1),
            integer(7, 1),
            integer(16, 2),
            integer(8, 4),
            integer(16, 3),
            integer(32, 2),
            integer(64, 2),
            new Form(32, true, 1),
            new Form(32, true, 1),
            new Form(16, true, 1),
            new Form(64, true, 1),
            new Form(16, true, 2),
            new Form(32, true, 2));
    private static final List<Form> WIDE =
            List.of(integer(32, 4), integer(32, 8), integer(32, 16), integer(32, 3), integer(64, 4));

    private final SplittableRandom random;
    private final String name;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder callees = new StringBuilder();
    private final RandomExpressions expressions;
    /** The current value of each variable: the fuel, the uniform ones, then the others. */
    private final List<Value> variables = new ArrayList<>();

    /** By block: the variables at its end, and what its branch tests. */
    private final List<List<Value>> finalValues = new ArrayList<>();

    private final Map<Integer, Value> conditions = new HashMap<>();

    private final boolean isKernel;
    private final boolean isCrowded;
    private final boolean makesCalls;
    private int uniformCount;
    private int calleeCount;

    private record Edge(int from, List<Value> values) {}

    private RandomFunction(SplittableRandom random, String name) {
        this.random = random;
        this.name = name;
        expressions = new RandomExpressions(random, text);
        isKernel = random.nextBoolean();
        isCrowded = random.nextInt(8) == 0;
        makesCalls = random.nextInt(isCrowded ? 2 : 5) == 0;
    }

    private static Form integer(int bits, int lanes) {
        return new Form(bits, false, lanes);
    }

    static String file(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder file = new StringBuilder();
        for (int i = 0; i < FUNCTIONS_PER_FILE; i++) {
            file.append(new RandomFunction(random.split(), "f" + i).write());
        }
        return file.toString();
    }

    private String write() {
        int blocks = expressions.pick(isCrowded ? List.of(1, 3, 6) : List.of(1, 2, 4, 6, 9, 14));
        List<List<Edge>> incoming = new ArrayList<>();
        for (int block = 0; block <= blocks; block++) {
            incoming.add(new ArrayList<>());
        }
        RandomFlow flow = new RandomFlow(random, blocks);
        enter();
        incoming.get(0).add(new Edge(-1, List.copyOf(variables)));
        text.append("  br label %b0\n");
        for (int block = 0; block <= blocks; block++) {
            text.append("b").append(block).append(":\n").append(phiPlace(block));
            for (int i = 0; i < variables.size(); i++) {
                variables.set(i, new Value(variables.get(i).type(), "%v" + i + "." + block));
            }
            List<Integer> dominators = flow.earlierDominators(block);
            recallValues(dominators);
            if (block == blocks) {
                leave();
                break;
            }
            for (int count = random.nextInt(blocks < 3 ? 14 : 4); count > 0; count--) {
                statement();
            }
            branch(block, flow.successors(block), dominators);
            finalValues.add(List.copyOf(variables));
            for (int successor : flow.successors(block)) {
                incoming.get(successor).add(new Edge(block, finalValues.get(block)));
            }
        }
        for (int block = 0; block <= blocks; block++) {
            int place = text.indexOf(phiPlace(block));
            text.replace(place, place + phiPlace(block).length(), phis(block, incoming.get(block)));
        }
        return callees.toString() + text;
    }

    /** Without this, every value that leaves a loop would do so through a phi. */
    private void recallValues(List<Integer> dominators) {
        for (int i = 1; i < variables.size() && !dominators.isEmpty(); i++) {
            if (random.nextInt(8) == 0) {
                variables.set(i, finalValues.get(expressions.pick(dominators)).get(i));
            }
        }
    }

    private static String phiPlace(int block) {
        return "; phis of " + block + "\n";
    }

    private String phis(int block, List<Edge> edges) {
        StringBuilder phis = new StringBuilder();
        for (int i = 0; i < variables.size(); i++) {
            StringJoiner entries = new StringJoiner(
                    ", ",
                    "  %v" + i + "." + block + " = phi " + variables.get(i).type() + " ",
                    "\n");
            for (Edge edge : edges) {
                entries.add("[ " + edge.values().get(i).name() + ", "
                        + (edge.from() < 0 ? "%entry" : "%b" + edge.from()) + " ]");
            }
            phis.append(
                    edges.isEmpty()
                            ? "  %v" + i + "." + block + " = freeze "
                                    + variables.get(i).type() + " zeroinitializer\n"
                            : entries);
        }
        return phis.toString();
    }

    private void enter() {
        String parameters = "(ptr addrspace(1) %memory, ptr addrspace(4) %tables, ptr addrspace(3) %shared)";
        String budget = isKernel && isCrowded && !makesCalls ? " \"amdgpu-waves-per-eu\"=\"8\"" : "";
        text.append("define " + (isKernel ? "amdgpu_kernel " : "") + "void @" + name + parameters + budget
                + " {\nentry:\n");
        text.append("  %stack = alloca [" + expressions.pick(List.of(64, 64, 64, 5000))
                + " x i8], align 16, addrspace(5)\n");
        text.append("  %neighbour = alloca [64 x i8], align 16, addrspace(5)\n");
        text.append(isKernel ? "  %item = call i32 @llvm.amdgcn.workitem.id.x()\n" : "  %item = add i32 0, 0\n");
        text.append("  %table = call ptr addrspace(4) @llvm.amdgcn.readfirstlane.p4(ptr addrspace(4) %tables)\n");
        text.append("  %own = getelementptr [" + OWN_BYTES + " x i8], ptr addrspace(1) %memory, i32 %item\n");
        text.append("  %lds = getelementptr [" + Wrapper.LDS_BYTES_PER_ITEM
                + " x i8], ptr addrspace(3) %shared, i32 %item\n");
        text.append("  %flat = addrspacecast ptr addrspace(1) %own to ptr\n");
        for (String slot : SLOTS) {
            text.append("  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) align 16 " + slot
                    + ", ptr addrspace(1) align 16 %own, i32 64, i1 false)\n");
        }
        variables.add(expressions.constant(I32, random.nextInt(3, 12)));
        uniformCount = 1 + random.nextInt(1, isCrowded ? 24 : 5);
        int count = uniformCount + random.nextInt(1, isCrowded ? 24 : 6);
        boolean isPlain = random.nextBoolean();
        for (int i = 1; i < count; i++) {
            Form type = expressions.pick(
                    isCrowded && random.nextInt(3) > 0 ? WIDE : isPlain || random.nextBoolean() ? COMMON : RARE);
            String place = i < uniformCount
                    ? at("ptr addrspace(4)", "%table", "" + 64 * i)
                    : at("ptr addrspace(1)", "%own", "" + 16 * (i % 12));
            variables.add(load(type, place, 16));
        }
    }

    private String at(String pointerType, String base, String offset) {
        return pointerType + " "
                + expressions
                        .emit(I32, "getelementptr i8, " + pointerType + " " + base + ", i32 " + offset)
                        .name();
    }

    /** Memory holds whole bytes of integers. */
    private static Form stored(Form type) {
        return type.integer((type.bits() + 7) & -8);
    }

    private Value load(Form type, String place, int alignment) {
        return expressions.convert(
                expressions.emit(stored(type), "load " + stored(type) + ", " + place + ", align " + alignment), type);
    }

    private Value storable(Value value) {
        return expressions.convert(expressions.bitsOf(value), stored(value.type()));
    }

    private List<Value> sources(boolean isUniform) {
        return variables.subList(0, isUniform ? uniformCount : variables.size());
    }

    private void statement() {
        int target = random.nextInt(1, variables.size());
        Form type = variables.get(target).type();
        int kind = random.nextInt(10);
        if (kind < 3 && type.bytes() <= Wrapper.LDS_BYTES_PER_ITEM) {
            accessMemory(target);
        } else if (kind < 5 && makesCalls && target >= uniformCount) {
            variables.set(target, call(type));
        } else if (kind == 5 && type.lanes() > 1) {
            List<Value> sources = sources(target < uniformCount);
            Value element = expressions.make(new Form(type.bits(), type.isFloat(), 1), sources, 0);
            variables.set(
                    target,
                    expressions.emit(
                            type,
                            "insertelement " + variables.get(target) + ", " + element + ", "
                                    + expressions.make(I32, sources, 0)));
        } else {
            variables.set(
                    target,
                    expressions.make(
                            type,
                            sources(target < uniformCount),
                            type.lanes() > 4 ? random.nextInt(2) : random.nextInt(4)));
        }
    }

    /** A few accesses near one another, which invites merging them. */
    private void accessMemory(int target) {
        int space = expressions.pick(List.of(0, 1, 1, 3, 5));
        String pointerType = "ptr addrspace(" + space + ")";
        String base = space == 0 ? "%flat" : space == 1 ? "%own" : space == 3 ? "%lds" : expressions.pick(SLOTS);
        int room = space == 3 ? Wrapper.LDS_BYTES_PER_ITEM : WORKING_BYTES;
        if (space != 3 && random.nextInt(3) == 0) {
            Value step = expressions.binary(
                    "and", expressions.make(I32, sources(random.nextBoolean()), 0), expressions.constant(I32, 16));
            base = at(pointerType, base, step.name()).substring(pointerType.length() + 1);
            room -= 16;
        }
        for (int count = random.nextInt(1, 6), variable = target;
                count > 0;
                count--, variable = random.nextInt(1, variables.size())) {
            Form type = variables.get(variable).type();
            if (type.bytes() > room) {
                continue;
            }
            int step = random.nextInt(5) == 0 ? 1 : Integer.lowestOneBit(type.bytes() | 4);
            int offset = random.nextInt(Math.min(16, room - type.bytes()) / step + 1) * step;
            String place = at(pointerType, base, "" + offset);
            int alignment = Integer.lowestOneBit(offset | 16);
            if (variable >= uniformCount && random.nextBoolean()) {
                variables.set(variable, load(type, place, alignment));
            } else {
                Value value = storable(variables.get(variable));
                text.append("  store " + value + ", " + place + ", align " + alignment + "\n");
            }
        }
    }

    private Value call(Form type) {
        String callee = "@" + name + ".callee" + calleeCount++;
        List<Value> parameters = new ArrayList<>();
        StringJoiner arguments = new StringJoiner(", ");
        for (int count = random.nextInt(1, random.nextInt(4) == 0 ? 40 : 6); count > 0; count--) {
            Value argument = expressions.pick(variables);
            arguments.add(argument.toString());
            parameters.add(new Value(argument.type(), "%p" + count));
        }
        callees.append("define internal " + type + " " + callee + "("
                + String.join(", ", parameters.stream().map(Value::toString).toList()) + ") noinline {\n");
        Value result = new RandomExpressions(random, callees).make(type, parameters, type.lanes() > 4 ? 1 : 3);
        callees.append("  ret " + result + "\n}\n");
        return expressions.emit(type, "call " + type + " " + callee + "(" + arguments + ")");
    }

    private void branch(int block, List<Integer> successors, List<Integer> dominators) {
        int next = successors.get(successors.size() - 1);
        int other = successors.get(0);
        if (other == next) {
            text.append("  br label %b" + next + "\n");
            return;
        }
        List<Value> tested = dominators.stream()
                .filter(conditions::containsKey)
                .map(conditions::get)
                .toList();
        Value condition = !tested.isEmpty() && random.nextInt(4) == 0
                ? expressions.pick(tested)
                : expressions.make(RandomExpressions.I1, sources(random.nextInt(5) < 2), random.nextInt(2));
        if (other <= block) {
            variables.set(0, expressions.binary("sub", variables.get(0), expressions.constant(I32, 1)));
            Value hasFuel = expressions.emit(RandomExpressions.I1, "icmp sgt " + variables.get(0) + ", 0");
            condition = random.nextInt(4) == 0 ? hasFuel : expressions.binary("and", condition, hasFuel);
        }
        text.append("  br " + condition + ", label %b" + other + ", label %b" + next + "\n");
        conditions.put(block, condition);
    }

    /** Writes every variable out; when the room is used up, over earlier ones by exclusive or. */
    private void leave() {
        int offset = WORKING_BYTES;
        boolean overlays = false;
        for (Value variable : variables) {
            Value value = storable(variable);
            if (offset + value.type().bytes() > OWN_BYTES) {
                offset = WORKING_BYTES;
                overlays = true;
            }
            String place = at("ptr addrspace(1)", "%own", "" + offset);
            Value result = overlays ? expressions.binary("xor", value, load(value.type(), place, 4)) : value;
            text.append("  store " + result + ", " + place + ", align 4\n");
            offset += (value.type().bytes() + 3) & -4;
        }
        text.append("  ret void\n}\n");
    }
}
