package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.graph.CallSite;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Moves values to and from the registers that the calling convention fixes: on entry, around calls and on return. */
final class CallSelector {
    private static final int HSA_TRAP = 2;

    /** A pair that takes no argument, and that the epilogue does not restore. */
    private static final int TAIL_CALL_TARGET = Operands.sgpr(40);

    private final Selection selection;
    private final Map<String, BitSet> knownClobbers;

    CallSelector(Selection selection, Map<String, BitSet> knownClobbers) {
        this.selection = selection;
        this.knownClobbers = knownClobbers;
    }

    private int fixed(int operand) {
        return selection.registers.createFixed(
                Operands.isVector(operand) ? Bank.VECTOR : Bank.SCALAR, Operands.number(operand));
    }

    private int[] fixed(int firstOperand, int count) {
        int[] registers = new int[count];
        for (int i = 0; i < count; i++) {
            registers[i] = fixed(firstOperand + i);
        }
        return registers;
    }

    void enter() {
        List<Node> inputs = new ArrayList<>();
        int count = 0;
        for (Node node : selection.graph.entry.nodes) {
            if (node.op == Op.INPUT && !Operands.isTtmp((int) node.immediate)) {
                inputs.add(node);
                count += node.dwords;
            }
        }
        int[] incoming = new int[count];
        int[] own = new int[count];
        int at = 0;
        for (Node input : inputs) {
            System.arraycopy(fixed((int) input.immediate, input.dwords), 0, incoming, at, input.dwords);
            System.arraycopy(selection.result(input), 0, own, at, input.dwords);
            at += input.dwords;
        }
        MachineInstruction entry = new MachineInstruction(Kind.ENTRY, null, incoming, MachineInstruction.NONE);
        entry.isBarrier = true;
        selection.emit(entry);
        receive(own, incoming);
    }

    /** No function overwrites these, so they need not be copied on entry. */
    void readTrapRegister(Node input) {
        if (Operands.isTtmp((int) input.immediate)) {
            Draft read = new Draft(selection.machine.opcode(Key.S_MOV_B32)).set(Role.SRC0, (int) input.immediate);
            selection.emit(read.def(Role.DST, selection.result(input)));
        }
    }

    void trap(Node node) {
        Draft trap = new Draft(selection.machine.opcode(Key.S_TRAP))
                .set(Modifier.IMMEDIATE, HSA_TRAP)
                .barrier();
        if (node.inputs.length > 0) {
            // This overwrites the scratch descriptor, but the handler does not return.
            int[] queue = fixed(Operands.sgpr(0), 2);
            Draft move = new Draft(selection.machine.opcode(Key.S_MOV_B64))
                    .use(Role.SRC0, selection.in(Bank.SCALAR, node.a()));
            selection.emit(move.def(Role.DST, queue).barrier());
            trap.useImplicitly(queue);
        }
        selection.emit(trap);
    }

    private void receive(int[] own, int[] fixed) {
        MachineInstruction copy = MachineInstruction.copy(own.clone(), fixed.clone(), new int[own.length]);
        copy.isBarrier = true;
        selection.emit(copy);
    }

    private BitSet clobbersOf(CallSite site) {
        BitSet known = site.callee() == null ? null : knownClobbers.get(site.callee());
        BitSet clobbers = known != null
                ? (BitSet) known.clone()
                : site.isGraphics() ? CallConvention.clobberedByGraphicsCall() : CallConvention.clobberedByAnyCall();
        // CDNA 1 preserves none of them, and elsewhere they are seldom worth keeping.
        clobbers.set(Operands.AGPR0, Operands.LIMIT);
        return clobbers;
    }

    void tailCall(Node node) {
        CallSite site = node.detail(CallSite.class);
        int[] outgoing = Arrays.copyOf(fixed(TAIL_CALL_TARGET, 2), 2 + site.registers().length);
        for (int i = 2; i < outgoing.length; i++) {
            outgoing[i] = fixed(site.registers()[i - 2]);
        }
        selection.copy(outgoing, node.inputs).isBarrier = true;
        Draft jump = new Draft(selection.machine.opcode(Key.S_SETPC_B64))
                .set(Role.SRC0, TAIL_CALL_TARGET)
                .useImplicitly(outgoing)
                .barrier();
        jump.instruction.kind = Kind.RETURN;
        jump.instruction.clobbers = clobbersOf(site);
        selection.emit(jump);
    }

    void call(Node node) {
        if (node.a().divergent) {
            throw new UnsupportedException("a call through a pointer that may differ between lanes");
        }
        CallSite site = node.detail(CallSite.class);
        int inRegisters = site.registers().length;
        for (int i = 1 + inRegisters; i < node.inputs.length; i++) {
            Draft store = new Draft(selection.machine.opcode(
                            Transfer.STORE_B32.key(selection.machine.memory().route(Space.SCRATCH))))
                    .barrier();
            store.use(Role.DATA0, selection.in(Bank.VECTOR, node.inputs[i]));
            store.instruction.kind = Kind.STACK_ARGUMENT;
            store.instruction.constants = new int[] {4 * (i - 1 - inRegisters)};
            selection.emit(store);
        }
        Draft call = new Draft(selection.machine.opcode(Key.S_SWAPPC_B64))
                .set(Role.DST, CallConvention.RETURN_ADDRESS)
                .barrier();
        call.use(Role.SRC0, selection.in(Bank.SCALAR, node.a()));
        int[] arguments = new int[inRegisters];
        for (int i = 0; i < inRegisters; i++) {
            arguments[i] = fixed(site.registers()[i]);
        }
        selection.copy(arguments, Arrays.copyOfRange(node.inputs, 1, 1 + inRegisters)).isBarrier = true;
        call.useImplicitly(arguments);
        call.instruction.kind = Kind.CALL;
        call.instruction.defs = fixed(Operands.vgpr(0), node.dwords);
        keepForResult(node.dwords);
        call.instruction.clobbers = clobbersOf(site);
        if (site.changesConvention()) {
            selection.procedure.namedRegisters.or(
                    call.instruction.clobbers.get(0, selection.machine.target().addressableSgprs()));
            selection.procedure.namedRegisters.clear(
                    CallConvention.SCRATCH_DESCRIPTOR, CallConvention.SCRATCH_DESCRIPTOR + 4);
        }
        selection.emit(call);
        receive(selection.result(node), call.instruction.defs);
        selection.procedure.makesCalls = true;
    }

    /** A graphics function's result can reach the VGPRs that would otherwise hold spilled SGPRs. */
    private void keepForResult(int dwords) {
        if (dwords > CallConvention.RESULT_REGISTERS) {
            selection.procedure.namedRegisters.set(Operands.VGPR0, Operands.VGPR0 + dwords);
        }
    }

    /** A value in VGPRs that is passed in an SGPR is read from the first active lane. */
    private void pass(int[] targets, Node[] dwords) {
        MachineInstruction copy =
                MachineInstruction.copy(targets.clone(), new int[targets.length], new int[targets.length]);
        for (int i = 0; i < targets.length; i++) {
            selection.setCopySources(copy, i, dwords[i]);
            if (selection.registers.bank(targets[i]) == Bank.SCALAR && selection.isInVectorRegisters(dwords[i])) {
                copy.uses[i] = selection.in(Bank.SCALAR, dwords[i])[0];
            }
        }
        copy.isBarrier = true;
        selection.emit(copy);
    }

    private void leaveShader(Node node, int[] places) {
        int[] results = new int[places.length];
        for (int i = 0; i < places.length; i++) {
            results[i] = fixed(places[i]);
            selection.procedure.namedRegisters.set(places[i]);
        }
        pass(results, node.inputs);
        MachineInstruction ending = new MachineInstruction(Kind.RUN_ON, null, MachineInstruction.NONE, results);
        ending.isBarrier = true;
        selection.emit(ending);
    }

    void leave(Node node) {
        if (node.detail instanceof int[] places) {
            leaveShader(node, places);
            return;
        }
        boolean isKernel = node.inputs.length == 0;
        Draft ending = new Draft(selection.machine.opcode(isKernel ? Key.S_ENDPGM : Key.S_SETPC_B64)).barrier();
        ending.instruction.kind = Kind.RETURN;
        if (!isKernel) {
            int[] outgoing = Arrays.copyOf(fixed(CallConvention.RETURN_ADDRESS, 2), node.inputs.length + 1);
            for (int i = 2; i < outgoing.length; i++) {
                outgoing[i] = fixed(Operands.vgpr(i - 2));
            }
            selection.procedure.resultVgprs = outgoing.length - 2;
            keepForResult(outgoing.length - 2);
            selection.copy(outgoing, node.inputs).isBarrier = true;
            ending.set(Role.SRC0, CallConvention.RETURN_ADDRESS).useImplicitly(outgoing);
        }
        selection.emit(ending);
    }
}
