package dev.wavesmith.compiler.translate;

import dev.wavesmith.compiler.prepare.AtomicExpansion;
import dev.wavesmith.compiler.ssa.Access.Scope;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;

/** Which {@code atomicrmw} operations the hardware can be trusted with, and what it calls them. */
public final class Atomics implements AtomicExpansion.Target {
    private final Machine machine;

    public Atomics(Machine machine) {
        this.machine = machine;
    }

    /** Whether one instruction does the job; the others become compare-and-swap loops. */
    @Override
    public boolean hasInstructionFor(IrInstruction atomic) {
        int space = atomic.pointer().type().addressSpace();
        AtomicOperation operation = atomic.atomicOperation();
        if (stem(operation).isEmpty()) {
            return false;
        }
        if (operation == AtomicOperation.FADD) {
            // Outside LDS it fails silently on fine-grained memory, and RDNA's flushes denormals.
            boolean keepsDenormals =
                    machine.has(Feature.GFX940_INSTS) || atomic.metadata("amdgpu.ignore.denormal.mode") != null;
            boolean worksGlobally = space == AddressSpace.GLOBAL && keepsDenormals && staysOnDevice(atomic, false);
            boolean worksLocally = space == AddressSpace.LOCAL && machine.has("ds_add_rtn_f32");
            return atomic.type() == IrType.FLOAT && (worksLocally || worksGlobally && hasReturningGlobalFloatAdd());
        }
        // PCIe carries only addition, exchange and compare-and-swap.
        return space == AddressSpace.LOCAL
                || operation == AtomicOperation.ADD
                || operation == AtomicOperation.XCHG
                || staysOnDevice(atomic, true);
    }

    /** The first CDNA has the instruction, but cannot return the old value. */
    private boolean hasReturningGlobalFloatAdd() {
        return machine.has("global_atomic_add_f32") && (machine.has(Feature.GFX90A_INSTS) || !machine.has(Feature.MAI));
    }

    private boolean staysOnDevice(IrInstruction atomic, boolean isInteger) {
        return atomic.metadata("amdgpu.no.fine.grained.memory") != null
                || isInteger && atomic.metadata("amdgpu.no.remote.memory") != null
                || machine.has(Feature.GFX940_INSTS) && scope(atomic) != Scope.SYSTEM;
    }

    /** The end of the instruction's key, such as {@code add_u32}. */
    static String operationKey(IrInstruction atomic) {
        return stem(atomic.atomicOperation()) + atomic.type().bits();
    }

    private static String stem(AtomicOperation operation) {
        return switch (operation) {
            case XCHG -> "swap_b";
            case ADD -> "add_u";
            case SUB -> "sub_u";
            case AND -> "and_b";
            case OR -> "or_b";
            case XOR -> "xor_b";
            case MAX -> "max_i";
            case MIN -> "min_i";
            case UMAX -> "max_u";
            case UMIN -> "min_u";
            case UINC_WRAP -> "inc_u";
            case UDEC_WRAP -> "dec_u";
            case FADD -> "add_f";
            default -> "";
        };
    }

    /** A scope that orders one address space only is treated as ordering all, which is stronger. */
    static Scope scope(IrInstruction instruction) {
        return switch (instruction.syncScope()) {
            case "singlethread", "singlethread-one-as", "wavefront", "wavefront-one-as" -> Scope.WAVE;
            case "workgroup", "workgroup-one-as" -> Scope.WORKGROUP;
            case "agent", "agent-one-as", "cluster", "cluster-one-as" -> Scope.AGENT;
            case "", "one-as" -> Scope.SYSTEM;
            default -> throw new UnsupportedException("the synchronisation scope \"" + instruction.syncScope() + "\"");
        };
    }
}
