package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.graph.Symbol;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.Map;

/**
 * Hands each node to the selector for its family. Needs divergence, addressing modes and use counts. It leaves the
 * instructions of nodes that all their users have absorbed, for {@link UnusedCode} to remove.
 */
public final class Selector {

    private final Selection selection;
    private final Machine machine;
    private final FunctionModes modes;
    private final ScalarAlu scalar;
    private final VectorAlu vector;
    private final Flags flags;
    private final MemorySelector memory;
    private final CallSelector calls;
    private final TemplateSelector templates;
    private final AssemblySelector assembly;
    private final LaneModes laneModes;

    private Selector(Graph graph, Machine machine, FunctionModes modes, Map<String, BitSet> knownClobbers) {
        this.machine = machine;
        this.modes = modes;
        selection = new Selection(machine, graph);
        scalar = new ScalarAlu(selection);
        vector = new VectorAlu(selection);
        templates = new TemplateSelector(selection);
        assembly = new AssemblySelector(selection);
        laneModes = new LaneModes(selection);
        flags = new Flags(selection, scalar, vector);
        memory = new MemorySelector(selection);
        calls = new CallSelector(selection, knownClobbers);
    }

    /** {@code knownClobbers} has, for the functions compiled so far, the registers that a call to each may change. */
    public static Procedure run(
            Graph graph, Machine machine, FunctionModes modes, Map<String, BitSet> knownClobbers, Source source) {
        Selector selector = new Selector(graph, machine, modes, knownClobbers);
        Selection selection = selector.selection;
        for (Block block : graph.blocks) {
            selection.appendTo(block, selection.bodies[block.index].code);
            if (block == graph.entry) {
                selector.calls.enter();
            }
            for (Node node : block.nodes) {
                try {
                    selection.line = graph.lineOf(node.origin);
                    selector.select(node);
                } catch (UnsupportedException refusal) {
                    throw source.error(graph.positionOf(node.origin), String.valueOf(refusal.getMessage()));
                }
            }
            selector.laneModes.switchTo(Lanes.ACTIVE);
        }
        new WaveFlow(selection, selector.scalar, selector.flags).run();
        return selection.procedure;
    }

    /** Emits nothing, and lets no access to memory move across it. */
    static MachineInstruction orderingMark() {
        MachineInstruction mark =
                MachineInstruction.copy(MachineInstruction.NONE, MachineInstruction.NONE, MachineInstruction.NONE);
        mark.isBarrier = true;
        return mark;
    }

    private void select(Node node) {
        if (node.op != Op.PACK && node.op != Op.PART) {
            laneModes.switchTo(node.lanes());
        }
        switch (node.op) {
            case SET_INACTIVE -> laneModes.setInactive(node);
            case WIDER_LANES -> laneModes.receive(node);
            case PACK, PART, BRANCH -> {}
            case INPUT -> calls.readTrapRegister(node);
            case TRAP -> calls.trap(node);
            case PER_LANE -> perLane(node);
            case FLOAT_NEGATE, FLOAT_ABSOLUTE -> changeSign(node);
            case SECOND_RESULT -> vector.secondResult(node);
            case ORDERED_VECTOR -> vector.select(node);
            case VECTOR -> {
                if (node.vector) {
                    vector.select(node);
                } else {
                    scalar.floatOperation(node);
                }
            }
            case SHARED -> selection.bind(node, selection.in(node.vector ? Bank.VECTOR : Bank.SCALAR, node.a()));
            case LOAD, STORE, ATOMIC, FENCE -> memory.select(node);
            case NAMED_ACCESS -> templates.selectAccess(node, memory);
            case CALL -> calls.call(node);
            case RETURN -> calls.leave(node);
            case BALLOT -> flags.ballot(node);
            case READ_LANE -> readLane(node);
            case CROSS_LANE, SIDE_EFFECT -> named(node);
            case SET_STACK_TOP -> setStackTop(node.a());
            case TAIL_CALL -> calls.tailCall(node);
            case FRAME_BASE, STACK_TOP, APERTURE, SYMBOL -> address(node);
            case DENORMAL_MODE ->
                setDenormalMode(node.immediate == 1 ? FunctionModes.FLUSH_NOTHING : modes.singleDenormalMode());
            default -> arithmetic(node);
        }
    }

    /** What the source asks for by name: an intrinsic's instruction, or inline assembly. */
    private void named(Node node) {
        if (node.detail instanceof Template) {
            templates.select(node);
        } else if (node.detail instanceof AssemblyStatement) {
            assembly.statement(node);
        } else if (node.detail instanceof AssemblyStatement.Operand) {
            assembly.output(node);
        } else if (node.detail instanceof SchedulingHint hint) {
            MachineInstruction mark =
                    new MachineInstruction(Kind.HINT, null, MachineInstruction.NONE, MachineInstruction.NONE);
            mark.hint = hint;
            mark.isBarrier = true;
            selection.procedure.hasSchedulingHints = true;
            selection.emit(mark);
        } else {
            selection.emit(orderingMark());
        }
    }

    private void arithmetic(Node node) {
        if (node.isFlag()) {
            flags.select(node);
        } else if (node.vector) {
            vector.select(node);
        } else if (node.op == Op.SELECT) {
            flags.choose(node);
        } else if (!flags.addsCarry(node)) {
            scalar.select(node);
        }
    }

    /** A VGPR is each lane's own already. */
    private void perLane(Node node) {
        int[] holders = new int[node.dwords];
        for (int i = 0; i < holders.length; i++) {
            holders[i] = selection.register(node.a(), i);
            if (!selection.registers.isIn(Bank.VECTOR, holders[i])) {
                holders[i] = selection.registers.create(Bank.VECTOR);
                selection.copy(new int[] {holders[i]}, node.dwords == 1 ? node.a() : selection.part(node.a(), i));
            }
        }
        selection.bind(node, holders);
    }

    private void changeSign(Node node) {
        int[] result = selection.result(node);
        Node top = node.dwords == 1 ? node.a() : selection.part(node.a(), 1);
        if (node.dwords == 2) {
            selection.copy(new int[] {result[0]}, selection.part(node.a(), 0));
        }
        boolean negates = node.op == Op.FLOAT_NEGATE;
        int signBit = node.immediate == 16 ? 0x8000 : Integer.MIN_VALUE;
        if (node.vector) {
            vector.bitwise(negates, result[node.dwords - 1], top, negates ? signBit : signBit - 1);
        } else {
            scalar.bitwise(negates, result[node.dwords - 1], top, negates ? signBit : signBit - 1);
        }
    }

    private void readLane(Node node) {
        if (!selection.isInVectorRegisters(node.a()) || node.inputs.length == 1) {
            selection.bind(node, selection.in(Bank.SCALAR, node.a()));
            return;
        }
        Draft read = new Draft(machine.opcode(Key.V_READLANE_B32)).use(Role.SRC0, selection.in(Bank.VECTOR, node.a()));
        Node lane = node.b().isConstant()
                ? selection.graph.constant(
                        1, node.b().immediate & machine.target().waveSize() - 1)
                : node.b();
        selection.emit(scalar.source(read, Role.SRC1, lane).def(Role.DST, selection.result(node)));
    }

    private void address(Node node) {
        if (node.op == Op.SYMBOL) {
            int[] result = selection.result(node).clone();
            MachineInstruction address = new Draft(machine.opcode(Key.S_GETPC_B64)).def(Role.DST, result).instruction;
            address.kind = Kind.SYMBOL_ADDRESS;
            address.symbol = node.detail(Symbol.class);
            selection.emit(address);
        } else if (node.op != Op.APERTURE) {
            int shift = Integer.numberOfTrailingZeros(machine.memory().stackScale());
            Draft base = shift == 0
                    ? new Draft(machine.opcode(Key.S_MOV_B32))
                    : new Draft(machine.opcode(Key.S_LSHR_B32)).set(Role.SRC1, Operands.integer(shift));
            base.instruction.isBarrier = node.op == Op.STACK_TOP;
            int pointer = node.op == Op.STACK_TOP ? CallConvention.STACK_POINTER : selection.procedure.frameRegister();
            selection.emit(base.set(Role.SRC0, pointer).def(Role.DST, selection.result(node)));
        } else if (node.dwords == 2) {
            selection.emit(new Draft(machine.opcode(Key.S_MOV_B64))
                    .set(Role.SRC0, Operands.FLAT_SCRATCH_BASE)
                    .def(Role.DST, selection.result(node)));
        } else {
            // Read as one dword, the aperture gives its low half, which is zero.
            int[] base = selection.registers.create(Bank.SCALAR, 2);
            int aperture = node.immediate == 0 ? Operands.SHARED_BASE : Operands.PRIVATE_BASE;
            selection.emit(new Draft(machine.opcode(Key.S_MOV_B64))
                    .set(Role.SRC0, aperture)
                    .def(Role.DST, base));
            selection.bind(node, base[1]);
        }
    }

    private void setStackTop(Node top) {
        Node shift = selection.graph.constant(
                1, Integer.numberOfTrailingZeros(machine.memory().stackScale()));
        selection.emit(scalar.draft(machine.opcode(Key.S_LSHL_B32), top, shift)
                .set(Role.DST, CallConvention.STACK_POINTER)
                .barrier());
    }

    private void setDenormalMode(int single) {
        Opcode direct = machine.find(Key.S_DENORM_MODE);
        Draft draft;
        if (direct != null) {
            draft = new Draft(direct).set(Modifier.IMMEDIATE, single | modes.otherDenormalMode() << 2);
        } else {
            draft = new Draft(machine.opcode(Key.S_SETREG_IMM32_B32))
                    .set(Modifier.IMMEDIATE, FunctionModes.SINGLE_DENORMAL_FIELD);
            draft.hardware.setLiteral(single);
        }
        selection.emit(draft.barrier());
    }
}
