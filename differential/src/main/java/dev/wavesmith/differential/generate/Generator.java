package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.generate.Scope.Company;
import dev.wavesmith.differential.generate.Scope.Region;
import dev.wavesmith.differential.model.Accesses;
import dev.wavesmith.differential.model.Area;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Matrix;
import dev.wavesmith.differential.model.Pointers;
import dev.wavesmith.differential.model.Reals;
import dev.wavesmith.differential.model.Shapes;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Makes the kernel that a seed stands for. It loads its variables, works on them, and stores them all. */
public final class Generator {
    /** What a kernel mostly tests. */
    public enum Theme {
        ARITHMETIC,
        CONTROL_FLOW,
        MEMORY,
        WAVES,
        CALLS,
        /** More live values than there are registers, many of them wide, around a loop. */
        PRESSURE,
        /** The same with matrix products, where the processor has them. */
        MATRICES
    }

    private static final List<Theme> THEMES = List.of(
            Theme.ARITHMETIC,
            Theme.ARITHMETIC,
            Theme.CONTROL_FLOW,
            Theme.CONTROL_FLOW,
            Theme.CONTROL_FLOW,
            Theme.MEMORY,
            Theme.MEMORY,
            Theme.MEMORY,
            Theme.WAVES,
            Theme.WAVES,
            Theme.WAVES,
            Theme.CALLS,
            Theme.PRESSURE,
            Theme.MATRICES);
    private static final int SCRATCH_BYTES = 64;
    private static final int POINTED_BYTES = 32;

    private final Dice dice;
    private final Theme theme;
    private final Kernel kernel;
    private final Scope scope;
    private final List<Matrix> matrices;
    private final boolean isCrowded;

    /** Whether it is to need VGPRs beyond the first 256. */
    private final boolean fillsBanks;

    private final boolean makesCalls;
    private final List<Variable> pointers = new ArrayList<>();
    private final List<Runnable> epilogue = new ArrayList<>();
    private int factors;

    private Generator(long seed, int attempt, Target target, List<Theme> themes) {
        dice = new Dice(new SplittableRandom(seed ^ (long) attempt << 56).split());
        theme = dice.pick(themes.isEmpty() ? THEMES : themes);
        matrices = theme == Theme.MATRICES ? WaveUses.matrices(target) : List.of();
        isCrowded = theme == Theme.PRESSURE || !matrices.isEmpty();
        fillsBanks = isCrowded && target.has(Feature.VGPR_BANKS) && dice.nextBoolean();
        makesCalls = theme == Theme.CALLS || dice.oneIn(isCrowded ? 4 : 12);
        int items = matrices.isEmpty() ? dice.any(1, 5, 11, 20, 37, 45, 64, 70) : target.waveSize();
        int tableSpace = dice.any(Type.CONSTANT, Type.GLOBAL);
        kernel = new Kernel("k" + seed, items, target.waveSize(), tableSpace, dice.nextInt(), dice.nextLong());
        boolean isOrderly = theme == Theme.WAVES || theme == Theme.MATRICES || dice.oneIn(5);
        scope = new Scope(dice, target, kernel, kernel.body(), isOrderly ? Company.WHOLE_WORKGROUP : Company.UNKNOWN);
    }

    /** Each attempt gives another kernel. With no themes given, any may come. */
    public static Kernel generate(long seed, int attempt, Target target, List<Theme> themes) {
        Generator generator = new Generator(seed, attempt, target, themes);
        generator.write();
        return generator.kernel;
    }

    private void write() {
        if (dice.nextBoolean() || fillsBanks) {
            kernel.body().addAttribute("\"amdgpu-flat-work-group-size\"=\"1,128\"");
        }
        if (theme == Theme.PRESSURE && !makesCalls && !dice.oneIn(3)) {
            kernel.body()
                    .addAttribute(
                            "\"amdgpu-waves-per-eu\"=\"" + (fillsBanks ? dice.any(1, 2, 3) : dice.any(6, 8)) + "\"");
        }
        addVariables();
        addRegions();
        int flatness = switch (theme) {
            case ARITHMETIC -> 12;
            case CONTROL_FLOW -> 2;
            case WAVES -> 3;
            default -> 5;
        };
        new Flow(scope, this::statement)
                .write(dice.nextInt(4, isCrowded ? 24 : 16), flatness, isCrowded || dice.oneIn(8));
        epilogue.forEach(Runnable::run);
    }

    private Type anyType() {
        boolean isPlain = theme == Theme.CONTROL_FLOW || theme == Theme.WAVES;
        if (dice.oneIn(isPlain ? 30 : 12)) {
            return dice.nextBoolean() ? dice.aggregate(0) : dice.pick(Dice.WIDE);
        }
        return dice.pick(dice.oneIn(isPlain ? 8 : 2) ? Dice.RARE : Dice.COMMON);
    }

    private void addVariables() {
        List<Type> wide = List.of(dice.pick(Dice.WIDE), dice.pick(Dice.WIDE), Type.I32.times(4));
        int uniformWords = isCrowded ? dice.any(4, 4, 40, 120) : 0;
        int divergentWords = fillsBanks
                ? dice.any(270, 400, 600, 1050)
                : theme == Theme.PRESSURE ? dice.any(30, 50, 70, 70, 140, 270) : 0;
        for (int count = dice.nextInt(1, 4); count > 0 || uniformWords > 0; count--) {
            Type type = isCrowded && !dice.oneIn(3) ? dice.pick(wide) : anyType();
            uniformWords -= (type.size() + 3) / 4;
            addVariable(scope.uniform, scope.hidden(type, dice.value(type)));
        }
        for (int count = dice.nextInt(2, 5); count > 0 || divergentWords > 0; count--) {
            Type type = divergentWords > 0 && !dice.oneIn(3) ? dice.pick(wide) : anyType();
            divergentWords -= (type.size() + 3) / 4;
            addVariable(scope.divergent, input(type));
        }
        for (Matrix matrix : matrices) {
            for (int count = dice.nextInt(1, matrices.size() > 1 ? 4 : 16); count > 0; count--) {
                addVariable(
                        scope.divergent,
                        dice.oneIn(3) ? dice.constant(matrix.accumulator(), 0) : input(matrix.accumulator()));
            }
        }
        if (!matrices.isEmpty()) {
            Type table = Type.array(
                    32, Type.I32.times(Math.max(4, matrices.get(0).factor().size() / 4)));
            factors = kernel.addToTable(table, dice.value(table));
        }
    }

    private Expression input(Type type) {
        return Accesses.load(type, inRecord(type).get(), false);
    }

    /** New room in each work-item's record, with random contents. */
    private Supplier<Expression> inRecord(Type type) {
        long[][] values = new long[kernel.items()][];
        for (int item = 0; item < values.length; item++) {
            values[item] = dice.value(type);
        }
        int offset = kernel.addToRecord(type, item -> values[item]);
        return () -> dice.promising(Pointers.step(kernel.record().address(), offset));
    }

    private Expression output(Type type) {
        return Pointers.step(kernel.record().address(), kernel.addToRecord(type, item -> new long[type.words()]));
    }

    private void addVariable(List<Variable> kind, Expression first) {
        Variable variable = scope.hold(first);
        kind.add(variable);
        epilogue.add(() -> save(variable::read));
    }

    /** Stores a value so that every bit of it is compared. */
    private void save(Supplier<Expression> source) {
        Expression value = source.get();
        Type type = value.type();
        for (int i = 0; type.isAggregate() && i < type.members().size(); i++) {
            int index = i;
            save(() -> Shapes.extractValue(source.get(), index));
        }
        if (!type.isAggregate()) {
            Expression whole = type.isFloat()
                    ? Reals.withoutNaN(value)
                    : Integers.resize(value, type.asIntegers((type.bits() + 7) & -8), false);
            scope.block.perform(Accesses.store(whole, output(whole.type()), false));
        }
    }

    private void addRegions() {
        Type bytes = Type.array(SCRATCH_BYTES / 4, Type.I32);
        scope.regions.add(new Region(inRecord(bytes), SCRATCH_BYTES, 16, null, false));
        for (int count = theme == Theme.MEMORY ? dice.nextInt(1, 4) : dice.nextInt(2); count > 0; count--) {
            Type layout = dice.oneIn(3) ? Type.array(dice.nextInt(2, 9), dice.pick(Dice.COMMON)) : dice.aggregate(1);
            switch (dice.nextInt(9)) {
                case 0, 1 -> addCopy(kernel.addLds(SCRATCH_BYTES)::address, bytes, true);
                case 2, 3 -> {
                    // Beyond the reach of an instruction's offset field.
                    int before = dice.oneIn(5) ? 4096 + 16 * dice.nextInt(-3, 3) : 0;
                    Area area = kernel.addAlloca(
                            kernel.body(), before == 0 ? bytes : Type.array(before + SCRATCH_BYTES, Type.I8));
                    addCopy(() -> Pointers.step(area.address(), before), bytes, true);
                }
                case 4, 5 -> addCopy(kernel.addAlloca(kernel.body(), layout)::address, layout, false);
                case 6 -> scope.regions.add(new Region(inRecord(layout), layout.size(), 16, layout, false));
                case 7 -> {
                    Area area = kernel.addConstant(dice.constant(layout), dice.any(Type.CONSTANT, Type.GLOBAL));
                    scope.regions.add(new Region(area::address, layout.size(), 16, layout, true));
                }
                default -> {
                    int offset = kernel.addToTable(bytes, dice.value(bytes));
                    scope.regions.add(new Region(
                            () -> Pointers.step(kernel.table().address(), offset), SCRATCH_BYTES, 16, null, true));
                }
            }
        }
        int space = dice.any(Type.FLAT, Type.FLAT, Type.GLOBAL, Type.LOCAL, Type.PRIVATE);
        Addresses addresses = new Addresses(scope);
        if (dice.oneIn(theme == Theme.MEMORY ? 2 : 8)
                && !addresses.writable(space, POINTED_BYTES).isEmpty()) {
            Variable pointer = scope.hold(addresses.choice(space, POINTED_BYTES));
            pointers.add(pointer);
            scope.regions.add(new Region(pointer::read, POINTED_BYTES, 16, null, false));
        }
    }

    /** Memory that is filled from the record at first, and written back in the end. */
    private void addCopy(Supplier<Expression> start, Type type, boolean isUntyped) {
        Supplier<Expression> home = inRecord(type);
        scope.regions.add(new Region(start, type.size(), 16, isUntyped ? null : type, false));
        if (isUntyped || dice.nextBoolean()) {
            scope.block.perform(Accesses.copy(start.get(), home.get(), dice.constant(Type.I32, type.size())));
            epilogue.add(() ->
                    scope.block.perform(Accesses.copy(home.get(), start.get(), dice.constant(Type.I64, type.size()))));
        } else {
            scope.block.perform(Accesses.store(Accesses.load(type, home.get(), false), start.get(), false));
            epilogue.add(() -> save(scope.hold(Accesses.load(type, start.get(), false))::read));
        }
    }

    private void statement() {
        if (!matrices.isEmpty() && scope.company == Company.WHOLE_WORKGROUP && !dice.oneIn(3)) {
            for (int count = dice.nextInt(1, 4); count > 0; count--) {
                new WaveUses(scope).multiply(dice.pick(matrices), factors);
            }
        } else if (makesCalls && dice.oneIn(theme == Theme.CALLS ? 3 : 8)) {
            new Calls(scope, this::anyType).statement(0);
        } else if (!pointers.isEmpty() && dice.oneIn(8)) {
            Variable pointer = dice.pick(pointers);
            scope.block.assign(
                    pointer, new Addresses(scope).choice(pointer.type().space(), POINTED_BYTES));
        } else {
            plainStatement(scope, theme == Theme.MEMORY ? 8 : 2, theme == Theme.ARITHMETIC ? 4 : 3);
        }
    }

    /** Of ten, about so many use memory. */
    static void plainStatement(Scope scope, int memoryUses, int depth) {
        Dice dice = scope.dice;
        if (scope.company != Company.UNKNOWN && dice.nextInt(5) < 2) {
            new WaveUses(scope).statement();
        } else if (!scope.regions.isEmpty() && dice.nextInt(10) < memoryUses) {
            new MemoryUses(scope).statement();
        } else {
            Variable target = dice.pick(scope.variables());
            Computations computations = new Computations(scope, scope.uniform.contains(target));
            Expression value =
                    computations.make(target.type(), dice.nextInt(target.type().elements() > 4 ? 2 : depth));
            scope.block.assign(target, computations.update(target.read(), value));
        }
    }
}
