package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.target.AtomicOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;

/** Loads, stores and atomics, whose addressing modes have been chosen. */
final class MemorySelector {
    /** Where the unit of a scaled offset goes in {@link Access#base}: above the id of any node. */
    private static final int SCALE_SHIFT = 27;

    private final Selection selection;
    private final Machine machine;
    private final MemoryModel model;

    MemorySelector(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        model = new MemoryModel(selection);
    }

    void select(Node node) {
        Access access = node.access();
        if (node.op == Op.FENCE) {
            model.fence(access);
        } else if (!node.vector) {
            scalarLoad(node, access);
        } else {
            Draft draft = access.space == Space.LDS ? lds(node, access) : vectorMemory(node, access);
            if ((node.op == Op.LOAD || returnsValue(node)) && draft.instruction.defs.length == 0) {
                draft.def(Role.DST, selection.result(node));
            }
            draft.instruction.access = access;
            if (access.half != Access.Half.NONE && node.a().op != Op.UNDEFINED) {
                selection.copy(selection.result(node), node.a());
                draft.useImplicitly(selection.result(node));
            }
            int first = firstOfAddress(node);
            access.base = node.inputs[first].id + 1L << 32
                    | (node.inputs.length > first + 1 ? node.inputs[first + 1].id + 1 : 0);
            access.base ^= access.scalesOffset ? (long) access.bytes << SCALE_SHIFT : 0;
            access.offset = node.immediate;
            draft.instruction.isBarrier = !access.isPlain();
            model.emit(node.op, access, draft);
        }
    }

    private static int firstOfAddress(Node node) {
        return node.op == Op.LOAD && node.access().half == Access.Half.NONE ? 0 : 1;
    }

    private boolean storesHighHalf(Node node) {
        Node data = node.a();
        return node.op == Op.STORE
                && node.access().bytes <= 2
                && data.op == Op.LSHR
                && data.b().is(16)
                && machine.has(Key.DS_STORE_B16_D16_HI);
    }

    private int[] data(Node node) {
        return selection.in(Bank.VECTOR, storesHighHalf(node) ? node.a().a() : node.a());
    }

    private static boolean returnsValue(Node node) {
        return node.op == Op.ATOMIC && node.uses > 0;
    }

    private void scalarLoad(Node node, Access access) {
        Draft draft =
                new Draft(machine.opcode(Transfer.scalarLoad(access.bytes))).set(Modifier.OFFSET, (int) node.immediate);
        draft.use(Role.SBASE, selection.in(Bank.SCALAR, node.a())).def(Role.DST, selection.result(node));
        draft.instruction.access = access;
        // A replay after part of the data has arrived would find its address overwritten.
        draft.instruction.writesEarly = machine.mayReplayLoads() && access.bytes > 4;
        selection.emit(draft);
    }

    private Key key(Node node, Access access, Route route) {
        if (node.op == Op.ATOMIC) {
            return access.operation.key(route, 32L * node.dwords, returnsValue(node));
        }
        if (access.transposition != null) {
            return access.transposition;
        }
        if (access.half != Access.Half.NONE) {
            return (access.half == Access.Half.LOW ? Transfer.LOAD_LOW_HALF : Transfer.LOAD_HIGH_HALF).key(route);
        }
        if (storesHighHalf(node)) {
            return Transfer.storeHigh(access.bytes).key(route);
        }
        boolean isLoad = node.op == Op.LOAD;
        if (access.pairDistance != 0) {
            return Transfer.ldsPair(isLoad, access.bytes == 16, access.pairStride > 1);
        }
        return (isLoad ? Transfer.load(access.bytes, access.signed) : Transfer.store(access.bytes)).key(route);
    }

    private Draft vectorMemory(Node node, Access access) {
        Route route = machine.memory().route(access.space);

        Draft draft = new Draft(machine.opcode(key(node, access, route))).set(Modifier.OFFSET, (int) node.immediate);
        if (returnsValue(node)) {
            draft.set(draft.hardware.opcode().has(Modifier.TH) ? Modifier.TH : Modifier.GLC, 1);
        }
        Node[] address = Arrays.copyOfRange(node.inputs, firstOfAddress(node), node.inputs.length);
        if (route == Route.BUFFER && returnsValue(node)) {
            // The old value replaces the data.
            int[] data = selection.registers.create(Bank.VECTOR, node.a().dwords);
            selection.copy(data, node.a());
            selection.bind(node, Arrays.copyOf(data, node.dwords));
            draft.useImplicitly(data).def(Role.DATA0, data);
        } else if (node.op != Op.LOAD) {
            draft.use(Role.DATA0, data(node));
        }
        if (route == Route.BUFFER) {
            return access.space == Space.SCRATCH ? scratchBuffer(draft, address[0]) : globalBuffer(draft, address);
        }
        return flatAddress(draft, access, address);
    }

    /** For a NAMED_ACCESS, whose inputs from {@code first} on are its address. */
    void giveAddress(Draft draft, Node node, int first) {
        Route route = machine.memory().route(node.access().space);
        Node[] address = Arrays.copyOfRange(node.inputs, first, node.inputs.length);
        if (route == Route.LDS) {
            draft.use(Role.ADDR, selection.in(Bank.VECTOR, address[0]));
        } else {
            flatAddress(draft, node.access(), address);
        }
    }

    private Draft flatAddress(Draft draft, Access access, Node[] address) {
        Route route = machine.memory().route(access.space);
        if (access.scalesOffset) {
            draft.set(Modifier.SCALE_OFFSET, 1);
        }
        boolean needsVgprs = route == Route.FLAT
                ? !machine.memory().takesScalarBase(Space.FLAT)
                : route == Route.SCRATCH && access.scalesOffset;
        if (needsVgprs || selection.isInVectorRegisters(address[0])) {
            return draft.use(Role.ADDR, selection.in(Bank.VECTOR, address[0]));
        }
        return route == Route.SCRATCH ? scalarScratchAddress(draft, address[0]) : scalarBase(draft, address);
    }

    private Draft scalarBase(Draft draft, Node[] address) {
        Node laneOffset = address.length > 1 ? address[1] : selection.graph.constant(1, 0);
        return draft.use(Role.ADDR, selection.in(Bank.VECTOR, laneOffset))
                .use(Role.SADDR, selection.in(Bank.SCALAR, address[0]));
    }

    private Draft scalarScratchAddress(Draft draft, Node address) {
        if (address.op == Op.FRAME_BASE) {
            return draft.set(Role.SADDR, selection.procedure.frameRegister());
        }
        return address.is(0) ? draft : draft.use(Role.SADDR, selection.in(Bank.SCALAR, address));
    }

    private Draft globalBuffer(Draft draft, Node[] address) {
        draft.use(Role.RESOURCE, selection.descriptor(address[0])).set(Role.SOFFSET, Operands.ZERO);
        return address.length == 1
                ? draft
                : draft.set(Modifier.ADDR64, 1).use(Role.ADDR, selection.in(Bank.VECTOR, address[1]));
    }

    /** The scalar offset counts the whole wave's bytes, so only the stack pointer can go there. */
    private Draft scratchBuffer(Draft draft, Node address) {
        boolean isFrame = address.op == Op.FRAME_BASE;
        draft.set(Role.RESOURCE, CallConvention.SCRATCH_DESCRIPTOR)
                .set(Role.SOFFSET, isFrame ? selection.procedure.frameRegister() : Operands.ZERO);
        return isFrame || address.is(0)
                ? draft
                : draft.set(Modifier.OFFEN, 1).use(Role.ADDR, selection.in(Bank.VECTOR, address));
    }

    private Draft lds(Node node, Access access) {
        Key key = key(node, access, Route.LDS);
        boolean expectedComesFirst =
                node.op == Op.ATOMIC && access.operation == AtomicOp.COMPARE_AND_SWAP && !machine.has(key);
        Opcode opcode = machine.opcode(expectedComesFirst ? olderCompareAndSwap(node) : key);
        Draft draft = new Draft(opcode).use(Role.ADDR, selection.in(Bank.VECTOR, node.inputs[node.inputs.length - 1]));
        if (access.pairDistance == 0) {
            draft.set(Modifier.OFFSET, (int) node.immediate);
        } else {
            int element = access.pairStride * access.bytes / 2;
            draft.set(Modifier.OFFSET0, (int) node.immediate / element);
            draft.set(Modifier.OFFSET1, (int) (node.immediate + access.pairDistance) / element);
        }
        if (node.op == Op.LOAD) {
            return draft;
        }
        int[] data = data(node);
        if (!opcode.has(Role.DATA1)) {
            return draft.use(Role.DATA0, data);
        }

        draft.use(expectedComesFirst ? Role.DATA1 : Role.DATA0, Arrays.copyOf(data, data.length / 2));
        return draft.use(
                expectedComesFirst ? Role.DATA0 : Role.DATA1, Arrays.copyOfRange(data, data.length / 2, data.length));
    }

    private static Key olderCompareAndSwap(Node node) {
        if (returnsValue(node)) {
            return node.dwords == 2 ? Key.DS_CMPST_RTN_B64 : Key.DS_CMPST_RTN_B32;
        }
        return node.dwords == 2 ? Key.DS_CMPST_B64 : Key.DS_CMPST_B32;
    }
}
