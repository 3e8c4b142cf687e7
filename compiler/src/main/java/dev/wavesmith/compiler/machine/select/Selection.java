package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the selectors share: where code goes, and which registers hold each node. */
final class Selection {
    /** In a {@link Moved} key, sizes from this on stand for a place in a tuple. */
    private static final int FILLER_KINDS = 64;

    private static final int CONSTANT_LIFETIME = 256;

    final Machine machine;
    final Graph graph;
    final Procedure procedure = new Procedure();
    final Registers registers = procedure.registers;

    /** The code of each block of the graph, by index. */
    final MachineBlock[] bodies;

    private final int[] @Nullable [] held;

    /** Constants and scalars that have been moved to a register, by the block that did it and by value. */
    private final Map<Moved, int[]> moved = new HashMap<>();

    /** The {@link Node#line} being selected. Instructions carry it, negated, as their tag. */
    int line;

    /** Whether a move may serve several users, or leave a loop. It may not while {@code exec} is widened. */
    boolean sharesMoves = true;

    private Block block;
    private ArrayList<MachineInstruction> code = new ArrayList<>();

    /** A plain class, since a record's generated methods are slow to start. */
    private static final class Moved {
        final long placeAndKind;
        final long value;

        Moved(Block place, int stretch, Bank bank, int dwords, boolean isConstant, long value) {
            this.placeAndKind = (long) place.index << 36
                    | (long) stretch << 16
                    | (long) dwords << 2
                    | (long) bank.ordinal() << 1
                    | (isConstant ? 1 : 0);
            this.value = value;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Moved that && placeAndKind == that.placeAndKind && value == that.value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(placeAndKind * 0x9e3779b1L + value);
        }
    }

    Selection(Machine machine, Graph graph) {
        this.machine = machine;
        this.graph = graph;
        procedure.movesStackTop = graph.movesStackTop;
        held = new int[graph.nodeCount()][];
        block = graph.entry;
        bodies = new MachineBlock[graph.blocks.size()];
        for (Block each : graph.blocks) {
            Loop loop = each.loop;
            int depth = loop == null ? 0 : bodies[loop.preheader.index].loopDepth + 1;
            bodies[each.index] = new MachineBlock(depth);
        }
    }

    void appendTo(Block block, ArrayList<MachineInstruction> code) {
        this.block = block;
        this.code = code;
    }

    ArrayList<MachineInstruction> code() {
        return code;
    }

    Block block() {
        return block;
    }

    void emit(Draft draft) {
        draft.hardware.setTag(-line);
        code.add(draft.instruction);
    }

    void emit(MachineInstruction instruction) {
        code.add(instruction);
    }

    @Nullable
    MachineInstruction lastEmitted() {
        return code.isEmpty() ? null : code.get(code.size() - 1);
    }

    int dwords(Node node) {
        return node.isFlag() ? machine.maskDwords() : node.dwords;
    }

    int[] newMask() {
        return registers.create(Bank.SCALAR, machine.maskDwords());
    }

    /** The node's own registers. */
    int[] result(Node node) {
        int[] own = held[node.id];
        if (own == null) {
            own = registers.create(node.vector && !node.isFlag() ? Bank.VECTOR : Bank.SCALAR, dwords(node));
            held[node.id] = own;
        }
        return own;
    }

    /** Says that these registers hold the node already. */
    void bind(Node node, int... holders) {
        held[node.id] = holders;
    }

    /** One dword of a wider node, as a node that needs no instruction. */
    Node part(Node node, int index) {
        if (node.op == Op.PACK) {
            return node.inputs[index];
        }
        if (node.isConstant()) {
            return graph.constant(1, constant(node, index));
        }
        Node part = graph.newNode(Op.PART, 1, new Node[] {node}, node.block);
        part.immediate = index;
        part.vector = node.vector;
        return part;
    }

    /** The register of one dword, or {@link MachineInstruction#CONSTANT} or {@link MachineInstruction#UNDEFINED}. */
    int register(Node node, int dword) {
        return switch (node.op) {
            case CONSTANT -> MachineInstruction.CONSTANT;
            case UNDEFINED -> MachineInstruction.UNDEFINED;
            case PACK -> register(node.inputs[dword], 0);
            case PART -> register(node.a(), (int) node.immediate);
            default -> result(node)[dword];
        };
    }

    /** The value of a dword that is a constant; 0 for any other. */
    static int constant(Node node, int dword) {
        return switch (node.op) {
            case CONSTANT -> (int) (node.immediate >> 32 * dword);
            case PACK -> constant(node.inputs[dword], 0);
            case PART -> constant(node.a(), (int) node.immediate);
            default -> 0;
        };
    }

    /** Such an input keeps its value, and can be named wherever an SGPR can. */
    static boolean isTrapRegister(Node node) {
        return node.op == Op.INPUT && node.dwords == 1 && Operands.isTtmp((int) node.immediate);
    }

    boolean isInVectorRegisters(Node node) {
        for (int i = 0; i < dwords(node); i++) {
            if (registers.isIn(Bank.VECTOR, register(node, i))) {
                return true;
            }
        }
        return false;
    }

    private boolean isWhollyIn(Bank bank, Node node) {
        for (int i = 0; i < dwords(node); i++) {
            if (!registers.isIn(bank, register(node, i))) {
                return false;
            }
        }
        return true;
    }

    /** The node in one bank. A vector value that is wanted in SGPRs is read from the first active lane. */
    int[] in(Bank bank, Node node) {
        int dwords = dwords(node);
        if (!sharesMoves && bank == Bank.VECTOR && !isWhollyIn(bank, node)) {
            int[] own = registers.create(bank, dwords);
            copy(own, node);
            return own;
        }
        if (node.isConstant()) {
            return constantIn(bank, node, dwords);
        }
        if (bank == Bank.VECTOR && sharesMoves && node.uses > 1 && isShuffledPair(node)) {
            return assembled(node, block, bank);
        }
        int[] result = new int[dwords];
        for (int i = 0; i < dwords; i++) {
            int source = register(node, i);
            if (registers.isIn(bank, source)) {
                result[i] = source;
            } else if (source >= 0 && bank == Bank.SCALAR) {
                result[i] = registers.create(bank);
                emit(new Draft(machine.opcode(Key.V_READFIRSTLANE_B32))
                        .def(Role.DST, new int[] {result[i]})
                        .use(Role.SRC0, new int[] {source}));
            } else if (source >= 0) {
                result[i] = vectorCopy(source, node.op == Op.PACK ? node.inputs[i].block : node.block);
            } else {
                result[i] = filler(bank, node, i);
            }
        }
        return result;
    }

    /** A constant or undefined dword of a tuple. It is shared only where it stands beside the same first dword. */
    private int filler(Bank bank, Node tuple, int index) {
        int source = register(tuple, index);
        int first = register(tuple, 0);
        long beside = first >= 0 ? first : ~(long) tuple.id;
        int value = source == MachineInstruction.CONSTANT ? constant(tuple, index) : 0;
        Moved key = new Moved(
                block, 0, bank, FILLER_KINDS + 2 * index + (source & 1), true, beside << 32 | value & 0xffffffffL);
        int[] filler = moved.get(key);
        if (filler == null) {
            filler = registers.create(bank, 1);
            emit(MachineInstruction.copy(filler.clone(), new int[] {source}, new int[] {value}));
            moved.put(key, filler);
        }
        return filler[0];
    }

    private int[] constantIn(Bank bank, Node constant, int dwords) {
        Block place = outsideLoops(graph.entry);
        Moved key = new Moved(place, stretch(place), bank, dwords, true, constant.immediate);
        int[] result = moved.get(key);
        if (result == null) {
            result = registers.create(bank, dwords);
            for (int i = 0; i < dwords; i++) {
                registers.setConstant(result[i], constant(constant, i));
                codeOf(place).add(MachineInstruction.copyConstant(result[i], constant(constant, i)));
            }
            moved.put(key, result);
        }
        return result;
    }

    /** In a long block a constant is made again now and then, since keeping them all would use up the registers. */
    private int stretch(Block place) {
        return place == block ? code.size() / CONSTANT_LIFETIME : 0;
    }

    /** A buffer descriptor, put together once for a whole block or loop. */
    int[] descriptor(Node pack) {
        Block home = graph.entry;
        for (Node part : pack.inputs) {
            home = part.block.index > home.index ? part.block : home;
        }
        return assembled(pack, outsideLoops(home), Bank.SCALAR);
    }

    /** Whether both dwords are bound to other neighbours, so that each use would copy them again. */
    private static boolean isShuffledPair(Node node) {
        return node.op == Op.PACK
                && node.dwords == 2
                && node.a().op == Op.PART
                && node.b().op == Op.PART
                && (node.a().a() != node.b().a()
                        || node.a().immediate + 1 != node.b().immediate
                        || node.a().immediate % 2 != 0);
    }

    private int[] assembled(Node pack, Block place, Bank bank) {
        Moved key = new Moved(place, 0, bank, pack.dwords, false, pack.id);
        int[] result = moved.get(key);
        if (result == null) {
            result = registers.create(bank, pack.dwords);
            MachineInstruction copy =
                    MachineInstruction.copy(result.clone(), new int[result.length], new int[result.length]);
            setCopySources(copy, 0, pack);
            codeOf(place).add(copy);
            moved.put(key, result);
        }
        return result;
    }

    private int vectorCopy(int scalar, Block home) {
        Block place = outsideLoops(home);
        Moved key = new Moved(place, 0, Bank.VECTOR, 1, false, scalar);
        int[] copy = moved.get(key);
        if (copy == null) {
            copy = registers.create(Bank.VECTOR, 1);
            codeOf(place).add(MachineInstruction.copy(copy[0], scalar));
            moved.put(key, copy);
        }
        return copy[0];
    }

    /** This block, or the preheader of the outermost loop around it that does not contain {@code home}. */
    private Block outsideLoops(Block home) {
        Block place = block;
        while (place.loop != null && !place.loop.contains(home)) {
            place = place.loop.preheader;
        }
        return place;
    }

    private ArrayList<MachineInstruction> codeOf(Block place) {
        return place == block ? code : bodies[place.index].code;
    }

    /** Makes the dwords of {@code source} the sources of a copy, from index {@code at} on. */
    void setCopySources(MachineInstruction copy, int at, Node source) {
        for (int i = 0; i < dwords(source); i++) {
            copy.uses[at + i] = register(source, i);
            copy.constants[at + i] = constant(source, i);
        }
    }

    /** Copies the sources' dwords, in order, to these registers. */
    MachineInstruction copy(int[] targets, Node... sources) {
        MachineInstruction copy =
                MachineInstruction.copy(targets.clone(), new int[targets.length], new int[targets.length]);
        int at = 0;
        for (Node source : sources) {
            setCopySources(copy, at, source);
            at += dwords(source);
        }
        emit(copy);
        return copy;
    }
}
