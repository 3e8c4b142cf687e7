package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.analysis.LatePasses;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.emit.CompiledFunction;
import dev.wavesmith.compiler.code.finish.Branches;
import dev.wavesmith.compiler.code.finish.DualIssue;
import dev.wavesmith.compiler.code.finish.Errata;
import dev.wavesmith.compiler.code.finish.Listing;
import dev.wavesmith.compiler.code.finish.Lowering;
import dev.wavesmith.compiler.code.finish.RegisterPlan;
import dev.wavesmith.compiler.code.finish.RestrictedCode;
import dev.wavesmith.compiler.code.finish.Shrinking;
import dev.wavesmith.compiler.code.finish.Usage;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.GraphPrinter;
import dev.wavesmith.compiler.graph.GraphVerifier;
import dev.wavesmith.compiler.graph.IndexedElements;
import dev.wavesmith.compiler.graph.ScalarUnit;
import dev.wavesmith.compiler.graph.address.AccessMerging;
import dev.wavesmith.compiler.graph.address.Addressing;
import dev.wavesmith.compiler.graph.address.StrengthReduction;
import dev.wavesmith.compiler.graph.flow.Divergence;
import dev.wavesmith.compiler.graph.flow.DivergenceVerifier;
import dev.wavesmith.compiler.graph.flow.IrreducibleCycles;
import dev.wavesmith.compiler.graph.flow.Layout;
import dev.wavesmith.compiler.graph.flow.WiderLanes;
import dev.wavesmith.compiler.graph.fuse.DeadCode;
import dev.wavesmith.compiler.graph.fuse.Fusion;
import dev.wavesmith.compiler.graph.fuse.HalfPairs;
import dev.wavesmith.compiler.graph.fuse.Hoisting;
import dev.wavesmith.compiler.graph.fuse.IndexScaling;
import dev.wavesmith.compiler.graph.fuse.LoopTests;
import dev.wavesmith.compiler.graph.fuse.Narrowing;
import dev.wavesmith.compiler.graph.fuse.SinglePairs;
import dev.wavesmith.compiler.graph.fuse.WideProducts;
import dev.wavesmith.compiler.graph.translate.Atomics;
import dev.wavesmith.compiler.graph.translate.LaneWrites;
import dev.wavesmith.compiler.graph.translate.Translator;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.compiler.llvm.allocas.LaneStacks;
import dev.wavesmith.compiler.llvm.allocas.LdsPromotion;
import dev.wavesmith.compiler.llvm.allocas.SlotSharing;
import dev.wavesmith.compiler.llvm.lower.AddressSpaceInference;
import dev.wavesmith.compiler.llvm.lower.AtomicExpansion;
import dev.wavesmith.compiler.llvm.lower.BufferPointers;
import dev.wavesmith.compiler.llvm.lower.DivisionBypass;
import dev.wavesmith.compiler.llvm.lower.FreezeSources;
import dev.wavesmith.compiler.llvm.lower.IndirectCalls;
import dev.wavesmith.compiler.llvm.lower.MemoryIntrinsics;
import dev.wavesmith.compiler.llvm.lower.PixelLanes;
import dev.wavesmith.compiler.llvm.lower.SwitchLowering;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.ProcedurePrinter;
import dev.wavesmith.compiler.machine.ProcedureVerifier;
import dev.wavesmith.compiler.machine.allocate.FarValues;
import dev.wavesmith.compiler.machine.select.Selector;
import dev.wavesmith.compiler.machine.select.UnusedCode;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrVerifier;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One function on its way through the passes: what each pass does, and how its result is printed and verified. */
final class FunctionPipeline {
    /** The longest array that is kept in registers although its index is only known at run time. */
    private static final int LONGEST_PROMOTED_ARRAY = 16;

    final IrFunction function;

    private final Machine machine;
    private final Source source;

    private final Map<String, BitSet> knownClobbers;
    private final Listing listing = new Listing();
    private final Usage usage = new Usage();
    private @Nullable Signature signature;
    private @Nullable LatePasses latePasses;
    private @Nullable Graph graph;
    private @Nullable Procedure procedure;
    private @Nullable RegisterPlan plan;
    private @Nullable RegisterPasses registers;
    private @Nullable MachineFunction analysed;

    private int localBytes;

    FunctionPipeline(IrFunction function, Machine machine, Source source, Map<String, BitSet> knownClobbers) {
        this.function = function;
        this.machine = machine;
        this.source = source;

        this.knownClobbers = knownClobbers;
    }

    /** Needed from {@link Pass#TRANSLATE} on. */
    void startBackEnd(Signature signature, LatePasses latePasses) {
        this.latePasses = latePasses;
        this.signature = signature;
    }

    void run(Pass pass) {
        switch (pass) {
            case UNREACHABLE_BLOCKS -> UnreachableBlocks.run(function);
            case LOWER_PIXEL_LANES -> PixelLanes.run(function, machine);
            case SPLIT_STACK_BY_LANE -> LaneStacks.run(function);
            case PROMOTE_ALLOCAS -> AllocaPromotion.run(function, LONGEST_PROMOTED_ARRAY);
            case SHARE_SLOTS -> SlotSharing.run(function);
            case EXPAND_MEMORY_INTRINSICS -> MemoryIntrinsics.run(function);
            case PROMOTE_TO_LDS -> LdsPromotion.run(function, machine.target());
            case INFER_ADDRESS_SPACES -> AddressSpaceInference.run(function);
            case EXPAND_ATOMICS -> AtomicExpansion.run(function, new Atomics(machine));

            case EXPAND_INDIRECT_CALLS -> IndirectCalls.run(function);
            case LOWER_BUFFER_POINTERS -> BufferPointers.run(function, machine);
            case BYPASS_DIVISIONS -> DivisionBypass.run(function);
            case LOWER_SWITCHES -> SwitchLowering.run(function);
            case SETTLE_FREEZES -> FreezeSources.run(function);
            case TRANSLATE -> {
                graph = new Graph(ScalarUnit.of(machine));
                localBytes = Translator.translate(graph, machine, signature(), source);
            }
            case NARROW -> {
                Narrowing.run(graph());
                DeadCode.run(graph());
            }
            case MAKE_REDUCIBLE -> IrreducibleCycles.run(graph());
            case LAY_OUT -> Layout.run(graph());
            case HOIST -> Hoisting.run(graph());
            case FIND_DIVERGENCE -> Divergence.run(graph());
            case GUARD_LANE_WRITES -> LaneWrites.run(graph(), machine, signature());
            case REDUCE_STRENGTH -> StrengthReduction.run(graph(), machine);
            case MERGE_ACCESSES -> AccessMerging.run(graph(), machine);
            case CHOOSE_ADDRESSING -> {
                Addressing.run(graph(), machine);
                DeadCode.run(graph());
            }
            case LOWER_INDEXED_ELEMENTS -> {
                if (IndexedElements.lower(graph(), machine)) {
                    DeadCode.run(graph());
                }
            }
            case SHARE_PRODUCTS -> WideProducts.run(graph(), machine);
            case TEST_STEPPED_COUNTERS -> LoopTests.run(graph());
            case SCALE_INDICES -> IndexScaling.run(graph());
            case PAIR_HALVES -> HalfPairs.run(graph(), machine);
            case FUSE -> {
                Fusion.run(graph(), machine, signature().modes().dx10Clamp());
                DeadCode.run(graph());
            }
            case PAIR_SINGLES -> SinglePairs.run(graph(), machine);
            case WIDEN_LANES -> {
                if (graph().usesInactiveLanes) {
                    WiderLanes.run(graph());
                    DeadCode.run(graph());
                }
            }
            case SELECT -> {
                procedure = Selector.run(graph(), machine, signature().modes(), knownClobbers, source);
                listing.lines.addAll(graph().lines);
                // Each form is dropped once the next is there, or the collector would keep copying it.
                graph = null;
                UnusedCode.remove(procedure);
                plan = new RegisterPlan(machine, signature(), procedure);
                registers = new RegisterPasses(machine, procedure, plan, localBytes);
            }
            case SPILL_FAR_VALUES ->
                FarValues.spill(procedure(), plan().limits().vectorBudget());
            case RELIEVE_PRESSURE -> registers().relievePressure();
            case PLACE_ACCUMULATORS -> registers().placeAccumulators();
            case FIT_REGISTERS -> registers().fitRegisters();
            case SCHEDULE -> registers().schedule();
            case ALLOCATE_SGPRS -> registers().allocateSgprs();
            case ALLOCATE_AGPRS -> registers().allocateAgprs();
            case ALLOCATE_VGPRS -> registers().allocateVgprs();
            case LEAVE_SSA -> {
                Lowering.run(machine, procedure(), plan(), localBytes, listing, usage);
                procedure = null;
                plan = null;
                registers = null;
                if (machine.restrictions().awaitsAccesses()) {
                    RestrictedCode.awaitAccesses(listing, machine);
                }
            }
            case SHRINK -> Shrinking.run(listing, machine);
            case AVOID_ERRATA -> Errata.run(listing, machine);
            case PAIR -> {
                if (!machine.restrictions().issuesSingly()) {
                    DualIssue.run(listing, machine);
                }
            }
            case WRITE_BRANCHES -> analysed = Branches.run(listing, machine, signature());
            case INSERT_WAITS -> Objects.requireNonNull(latePasses).run(Objects.requireNonNull(analysed));
            case CHECK_INSTRUCTIONS -> {
                listing.check();
                if (!machine.restrictions().withheld().isEmpty()) {
                    RestrictedCode.check(listing, machine.restrictions());
                }
            }
        }
    }

    private RegisterPasses registers() {
        return Objects.requireNonNull(registers);
    }

    CompiledFunction finish() {
        usage.measure(listing, machine);
        return new CompiledFunction(signature(), listing, usage);
    }

    void verifyAfter(Pass pass) {
        switch (pass.form) {
            case IR -> IrVerifier.verify(function);
            case GRAPH -> {
                GraphVerifier.verify(graph());
                if (pass.compareTo(Pass.FIND_DIVERGENCE) >= 0) {
                    DivergenceVerifier.verify(graph());
                }
            }
            case PROCEDURE -> {
                ProcedureVerifier.verify(procedure(), pass.compareTo(Pass.PLACE_ACCUMULATORS) >= 0);
                registers().checkAllocation();
            }
            case LISTING -> {
                // Until then, an instruction may have a literal that only its short encoding allows.
                if (pass.compareTo(Pass.SHRINK) >= 0) {
                    listing.check();
                }
            }
        }
    }

    String printAfter(Pass pass) {
        return switch (pass.form) {
            case IR -> {
                ByteSink text = new ByteSink();
                IrPrinter.print(function, text);
                yield text.toString();
            }
            case GRAPH -> GraphPrinter.print(graph());
            case PROCEDURE -> ProcedurePrinter.print(procedure());
            case LISTING -> listing.toString();
        };
    }

    private Signature signature() {
        return Objects.requireNonNull(signature);
    }

    private Graph graph() {
        return Objects.requireNonNull(graph);
    }

    private Procedure procedure() {
        return Objects.requireNonNull(procedure);
    }

    private RegisterPlan plan() {
        return Objects.requireNonNull(plan);
    }
}
