package dev.wavesmith.compiler.abi;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Lays out LDS. A variable that called functions name has one address in all kernels, so that they need no table to find it,
 * and shares its bytes with variables that no kernel has together with it. A kernel's own variables fill the gaps.
 * Dynamic LDS follows, so kernels that reach it through the same function are padded to one size.
 */
public final class LdsPlanner {
    private final int guardBytes;
    private final LdsLayout shared = new LdsLayout();
    private final Map<FunctionUse, Kernel> kernels = new LinkedHashMap<>();

    /** The kernels that use each variable that needs one address. */
    private final Map<GlobalVariable, Set<Kernel>> users = new LinkedHashMap<>();

    /** The kernels that reach each function which asks where dynamic LDS starts. */
    private final Map<IrFunction, Set<Kernel>> askers = new LinkedHashMap<>();

    private record Shape(long bytes, long alignment) {}

    /** One kernel's memory as it fills. */
    private static final class Kernel {
        final LdsLayout layout = new LdsLayout();
        final Set<GlobalVariable> variables = new LinkedHashSet<>();

        /** The end of each run of bytes that is in use, by its start. The runs do not overlap. */
        final TreeMap<Long, Long> taken = new TreeMap<>();

        /** For each shape of variable: no lower address has room for another. */
        final Map<Shape, Long> searched = new HashMap<>();

        /** The first address from {@code start} on that is not known to be too close to a variable for this many bytes. */
        long pastObstacle(long start, long bytes) {
            Map.Entry<Long, Long> last = taken.lowerEntry(start + bytes);
            return last == null ? start : Math.max(start, last.getValue());
        }

        void take(long start, long bytes) {
            // A gap too small for this alignment may still serve a later variable, so only runs that touch are joined.
            Map.Entry<Long, Long> before = taken.floorEntry(start);
            if (bytes > 0) {
                taken.put(before != null && before.getValue() == start ? before.getKey() : start, start + bytes);
            }
            layout.size = Math.max(layout.size, start + bytes);
        }
    }

    public LdsPlanner(CallGraph calls, Map<FunctionUse, FunctionModes> modes, boolean isHsa, PassObserver observer) {
        this.guardBytes = observer.guardBytes();
        boolean calleesUseLds = false;
        boolean hasBarriers = false;
        for (FunctionUse use : calls.calleesFirst()) {
            boolean isEntry = use.function.convention().isEntryPoint();
            if (isEntry || !isHsa && isCalledByDriver(use.function)) {
                kernels.put(use, new Kernel());
            }
            calleesUseLds |=
                    !isEntry && (use.readsStaticLdsSize || !use.ldsVariables.isEmpty() || !use.namedBarriers.isEmpty());
            hasBarriers |= !use.namedBarriers.isEmpty();
            for (GlobalVariable variable : isEntry && !use.tabledLds ? Set.<GlobalVariable>of() : use.ldsVariables) {
                users.putIfAbsent(variable, new LinkedHashSet<>());
            }
        }
        for (Map.Entry<FunctionUse, Kernel> kernel : kernels.entrySet()) {
            gather(kernel.getValue(), calleesUseLds ? calls.reachableFrom(kernel.getKey()) : List.of(kernel.getKey()));
            reserveFixedPart(kernel.getValue(), Objects.requireNonNull(modes.get(kernel.getKey())));
        }
        for (GlobalVariable variable : widestFirst(users.keySet())) {
            shared.offsets.put(variable, place(variable, Objects.requireNonNull(users.get(variable))));
        }
        for (Kernel kernel : kernels.values()) {
            for (GlobalVariable variable : widestFirst(kernel.variables)) {
                if (!users.containsKey(variable)) {
                    place(variable, Set.of(kernel));
                }
            }
        }
        placeDynamicParts();
        if (hasBarriers) {
            Map<FunctionUse, LdsLayout> layouts = new LinkedHashMap<>();
            kernels.forEach((use, kernel) -> layouts.put(use, kernel.layout));
            NamedBarriers.number(calls, layouts, shared);
        }
        for (Map.Entry<FunctionUse, Kernel> root : kernels.entrySet()) {
            shared.neededSizes.put(root.getKey().function, root.getValue().layout.size);
            for (GlobalVariable variable :
                    guardBytes == 0 ? List.<GlobalVariable>of() : widestFirst(root.getValue().variables)) {
                observer.guardedLds(
                        root.getKey().function.name(),
                        variable.name(),
                        root.getValue().layout.offsets.getOrDefault(variable, 0L),
                        variable.valueType().size());
            }
        }
    }

    /** A graphics driver links such a function to its shaders, and allocates the LDS that it states. It counts as a kernel here. */
    private static boolean isCalledByDriver(IrFunction function) {
        return function.convention() == CallingConvention.AMDGPU_GFX
                        && !function.linkage().isLocal()
                || CallConvention.isChained(function.convention());
    }

    public LdsLayout layoutOf(FunctionUse function) {
        Kernel kernel = kernels.get(function);
        return kernel == null || !function.function.convention().isEntryPoint() ? shared : kernel.layout;
    }

    /** The addresses that are the same for all kernels. */
    public LdsLayout shared() {
        return shared;
    }

    private void gather(Kernel kernel, List<FunctionUse> reached) {
        for (FunctionUse use : reached) {
            shared.reached.add(use.function);
            kernel.variables.addAll(use.ldsVariables);
            if (use.readsStaticLdsSize && !use.function.convention().isEntryPoint()) {
                askers.computeIfAbsent(use.function, unused -> new LinkedHashSet<>())
                        .add(kernel);
            }
        }
        for (GlobalVariable variable : kernel.variables) {
            kernel.layout.hasDynamicPart |= isDynamic(variable);
            Set<Kernel> others = users.get(variable);
            if (others != null) {
                others.add(kernel);
            }
        }
    }

    /** IR that LLVM has lowered already gives addresses, and the bytes that they take. */
    private static void reserveFixedPart(Kernel kernel, FunctionModes modes) {
        long end = modes.reservedLdsBytes();
        for (GlobalVariable variable : kernel.variables) {
            long address = LdsLayout.fixedAddress(variable);
            end = address < 0
                    ? end
                    : Math.max(end, address + variable.valueType().size());
        }
        kernel.take(0, end);
    }

    /** Those that await an address. */
    private static List<GlobalVariable> widestFirst(Set<GlobalVariable> variables) {
        List<GlobalVariable> sorted = new ArrayList<>();
        for (GlobalVariable variable : variables) {
            if (!isDynamic(variable) && LdsLayout.fixedAddress(variable) < 0) {
                sorted.add(variable);
            }
        }
        if (sorted.size() > 1) {
            sorted.sort(Comparator.comparingLong(variable -> -alignment(variable)));
        }
        return sorted;
    }

    /** Gives it the lowest address that is free in all these kernels. */
    private long place(GlobalVariable variable, Set<Kernel> holders) {
        Interruption.check();
        long bytes = variable.valueType().size() + guardBytes;
        long address = 0;
        Shape shape = new Shape(bytes, alignment(variable));
        for (Kernel kernel : holders) {
            address = Math.max(address, kernel.searched.getOrDefault(shape, 0L));
        }
        for (long tried = -1; tried != address; ) {
            tried = address;
            for (Kernel kernel : holders) {
                address = alignUp(kernel.pastObstacle(address, bytes), alignment(variable));
            }
        }
        for (Kernel kernel : holders) {
            if (holders.size() == 1) {
                kernel.searched.put(shape, address);
            }
            kernel.take(address, bytes);
            kernel.layout.offsets.put(variable, address);
        }
        return address;
    }

    private void placeDynamicParts() {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Kernel kernel : kernels.values()) {
                for (GlobalVariable variable : kernel.variables) {
                    if (isDynamic(variable) && LdsLayout.fixedAddress(variable) < 0) {
                        grew |= padAlike(users.getOrDefault(variable, Set.of(kernel)), alignment(variable));
                        kernel.layout.offsets.put(variable, kernel.layout.size);
                        shared.offsets.put(variable, kernel.layout.size);
                    }
                }
            }
            for (Map.Entry<IrFunction, Set<Kernel>> asker : askers.entrySet()) {
                grew |= padAlike(asker.getValue(), 1);
                shared.staticSizes.put(
                        asker.getKey(), asker.getValue().iterator().next().layout.size);
            }
        }
    }

    /** Returns whether any of them grew. */
    private static boolean padAlike(Set<Kernel> group, long alignment) {
        long size = 0;
        for (Kernel kernel : group) {
            size = Math.max(size, alignUp(kernel.layout.size, alignment));
        }
        boolean grew = false;
        for (Kernel kernel : group) {
            grew |= kernel.layout.size != size;
            kernel.layout.size = size;
        }
        return grew;
    }

    private static boolean isDynamic(GlobalVariable variable) {
        return variable.valueType().size() == 0;
    }

    /** Arrays are aligned beyond what they ask for, so that accesses to them can be merged. */
    private static long alignment(GlobalVariable variable) {
        long stated = variable.alignment() != 0
                ? variable.alignment()
                : variable.valueType().alignment();
        return Math.max(
                stated, Math.min(16, Long.lowestOneBit(variable.valueType().size())));
    }

    private static long alignUp(long offset, long alignment) {
        return offset + alignment - 1 & -alignment;
    }
}
