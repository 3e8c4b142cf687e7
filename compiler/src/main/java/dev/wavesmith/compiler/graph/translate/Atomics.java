package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Scope;
import dev.wavesmith.compiler.llvm.lower.AtomicExpansion;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Uses;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import org.jspecify.annotations.Nullable;

/** Which {@code atomicrmw} operations the hardware can be trusted with, and what it calls them. */
public final class Atomics implements AtomicExpansion.Target {
    private final Machine machine;
    private @Nullable Uses uses;

    /** For one function. */
    public Atomics(Machine machine) {
        this.machine = machine;
    }

    /** Whether one instruction does the job; the others become compare-and-swap loops. */
    @Override
    public boolean hasInstructionFor(IrInstruction atomic) {
        int space = atomic.pointer().type().addressSpace();
        AtomicOperation operation = atomic.atomicOperation();
        if (space == AddressSpace.LOCAL && operation == AtomicOperation.XCHG) {
            return true;
        }
        Opcode opcode = opcode(atomic, space);
        if (opcode == null || opcode.is(Trait.NEVER_RETURNS) && isUsed(atomic)) {
            return false;
        }
        // PCIe carries only addition, exchange and compare-and-swap.
        return space == AddressSpace.LOCAL
                || operation == AtomicOperation.ADD
                || operation == AtomicOperation.XCHG
                || staysOnDevice(atomic) && !losesDenormals(atomic);
    }

    @Override
    public boolean needsKnownSpace(IrInstruction atomic) {
        Opcode global = opcode(atomic, AddressSpace.GLOBAL);
        return atomic.atomicOperation() == AtomicOperation.FADD
                && atomic.type() == IrType.FLOAT
                && global != null
                && !global.is(Trait.NEVER_RETURNS)
                && opcode(atomic, AddressSpace.FLAT) == null
                && staysOnDevice(atomic)
                && !losesDenormals(atomic);
    }

    /** Without the registers they are among the implicit arguments, which graphics code does not get. */
    @Override
    public boolean knowsApertures(IrFunction function) {
        CallingConvention convention = function.convention();

        return machine.has(Feature.APERTURE_REGISTERS)
                || !convention.isShader() && convention != CallingConvention.AMDGPU_GFX;
    }

    private @Nullable Opcode opcode(IrInstruction atomic, int space) {
        String operation = operationKey(atomic, space);
        if (operation.isEmpty()) {
            return null;
        }
        return machine.find(
                switch (space) {
                    case AddressSpace.LOCAL -> "ds_" + operation;
                    case AddressSpace.BUFFER_FAT_POINTER -> "buffer_atomic_" + operation;
                    default ->
                        machine.memory()
                                        .route(space == AddressSpace.FLAT ? Access.Space.FLAT : Access.Space.GLOBAL)
                                        .prefix
                                + "atomic_" + operation;
                });
    }

    private boolean isUsed(IrInstruction atomic) {
        Uses known = uses != null ? uses : new Uses(atomic.parent().function());
        uses = known;
        return !known.covers(atomic) || known.count(atomic) > 0;
    }

    /** Older IR says for a whole function what metadata now says of each float operation. */
    private static boolean takesRisks(IrInstruction atomic) {
        return atomic.type().scalar().isFloatingPoint()
                && "true".equals(atomic.parent().function().attributes().value("amdgpu-unsafe-fp-atomics"));
    }

    /** The first two CDNAs flush them when they add floats in memory. */
    private boolean losesDenormals(IrInstruction atomic) {
        return atomic.atomicOperation() == AtomicOperation.FADD
                && atomic.type() == IrType.FLOAT
                && machine.has(Feature.MAI)
                && !machine.has(Feature.GFX940_INSTS)
                && !takesRisks(atomic)
                && atomic.metadata("amdgpu.ignore.denormal.mode") == null
                && new FunctionModes(atomic.parent().function()).keepsSingleDenormals();
    }

    /** Float operations fail silently on fine-grained memory, until the newest caches; integer ones only on remote memory. */
    private boolean staysOnDevice(IrInstruction atomic) {
        boolean handlesFineGrained = machine.has(Feature.GFX940_INSTS) || machine.isAtLeast(Generation.GFX12);
        return atomic.metadata("amdgpu.no.fine.grained.memory") != null
                || takesRisks(atomic)
                || (handlesFineGrained || !atomic.type().scalar().isFloatingPoint())
                        && atomic.metadata("amdgpu.no.remote.memory") != null
                || handlesFineGrained && scope(atomic) != Scope.SYSTEM;
    }

    /** The end of the instruction's key, such as {@code add_u32}. */
    static String operationKey(IrInstruction atomic) {
        return operationKey(atomic, atomic.pointer().type().addressSpace());
    }

    /** Empty if no processor has the operation. */
    private static String operationKey(IrInstruction atomic, int space) {
        IrType type = atomic.type();
        AtomicOperation operation = atomic.atomicOperation();
        if (type.isVector() && operation != AtomicOperation.XCHG) {
            boolean addsPair = operation == AtomicOperation.FADD && type.count() == 2 && type.scalarBits() == 16;
            return !addsPair ? "" : type.scalar() == IrType.HALF ? "pk_add_f16" : "pk_add_bf16";
        }
        String stem = operation != AtomicOperation.USUB_SAT
                ? stem(operation)
                : space == AddressSpace.LOCAL || space == AddressSpace.FLAT ? "sub_clamp_u" : "csub_u";
        return stem.isEmpty() ? "" : stem + type.bits();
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
            case USUB_COND -> "cond_sub_u";
            case FADD -> "add_f";
            case FMIN -> "min_f";
            case FMAX -> "max_f";
            default -> "";
        };
    }

    /** A scope that orders one address space only is treated as ordering all, which is stronger. */
    static Scope scope(IrInstruction instruction) {
        return switch (instruction.syncScope()) {
            case "singlethread", "singlethread-one-as", "wavefront", "wavefront-one-as" -> Scope.WAVE;
            case "workgroup", "workgroup-one-as" ->
                FunctionModes.splitsWorkgroups(instruction.parent().function()) ? Scope.AGENT : Scope.WORKGROUP;
            case "agent", "agent-one-as", "cluster", "cluster-one-as" -> Scope.AGENT;
            case "", "one-as" -> Scope.SYSTEM;
            default -> throw new UnsupportedException("the synchronisation scope \"" + instruction.syncScope() + "\"");
        };
    }
}
