package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Scope;
import dev.wavesmith.compiler.llvm.lower.AtomicExpansion;
import dev.wavesmith.compiler.target.AtomicOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.compiler.target.NamedFeature;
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

    @Override
    public boolean sharesPrivateMemory() {
        return machine.has(Feature.GLOBALLY_ADDRESSABLE_SCRATCH);
    }

    private @Nullable Opcode opcode(IrInstruction atomic, int space) {
        AtomicOp operation = operation(atomic);
        Route route = switch (space) {
            case AddressSpace.LOCAL -> Route.LDS;
            case AddressSpace.BUFFER_FAT_POINTER -> Route.BUFFER;
            default -> machine.memory().route(space == AddressSpace.FLAT ? Access.Space.FLAT : Access.Space.GLOBAL);
        };
        return operation == null
                ? null
                : machine.find(operation.find(route, atomic.type().bits(), false));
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
                || NamedFeature.holds("emulated-system-scope-atomics", machine.target())
                || takesRisks(atomic)
                || (handlesFineGrained || !atomic.type().scalar().isFloatingPoint())
                        && atomic.metadata("amdgpu.no.remote.memory") != null
                || handlesFineGrained
                        && scope(atomic.syncScope(), atomic.parent().function(), machine) != Scope.SYSTEM;
    }

    /** Null if no processor has the operation. */
    static @Nullable AtomicOp operation(IrInstruction atomic) {
        IrType type = atomic.type();
        AtomicOperation operation = atomic.atomicOperation();
        if (type.isVector() && operation != AtomicOperation.XCHG) {
            boolean addsPair = operation == AtomicOperation.FADD && type.count() == 2 && type.scalarBits() == 16;
            return !addsPair ? null : type.scalar() == IrType.HALF ? AtomicOp.ADD_HALVES : AtomicOp.ADD_BFLOATS;
        }

        return switch (operation) {
            case XCHG -> AtomicOp.SWAP;
            case ADD -> AtomicOp.ADD;
            case SUB -> AtomicOp.SUBTRACT;
            case AND -> AtomicOp.AND;
            case OR -> AtomicOp.OR;
            case XOR -> AtomicOp.XOR;
            case MAX -> AtomicOp.SMAX;
            case MIN -> AtomicOp.SMIN;
            case UMAX -> AtomicOp.UMAX;
            case UMIN -> AtomicOp.UMIN;
            case UINC_WRAP -> AtomicOp.INCREMENT;
            case UDEC_WRAP -> AtomicOp.DECREMENT;
            case USUB_COND -> AtomicOp.SUBTRACT_IF_ENOUGH;
            case FADD -> AtomicOp.FLOAT_ADD;
            case FMIN -> AtomicOp.FLOAT_MIN;
            case FMAX -> AtomicOp.FLOAT_MAX;
            case USUB_SAT -> AtomicOp.SUBTRACT_TO_ZERO;
            default -> null;
        };
    }

    /** A scope that orders one address space only is treated as ordering all, which is stronger. */
    static Scope scope(String name, IrFunction function, Machine machine) {
        return switch (name) {
            case "singlethread", "singlethread-one-as", "wavefront", "wavefront-one-as" -> Scope.WAVE;
            case "workgroup", "workgroup-one-as" ->
                FunctionModes.splitsWorkgroups(function) ? Scope.AGENT : Scope.WORKGROUP;
            case "cluster", "cluster-one-as" -> machine.has(Feature.CLUSTERS) ? Scope.CLUSTER : Scope.AGENT;
            case "agent", "agent-one-as" -> Scope.AGENT;
            case "", "one-as" -> Scope.SYSTEM;
            default -> throw new UnsupportedException("the synchronisation scope \"" + name + "\"");
        };
    }
}
