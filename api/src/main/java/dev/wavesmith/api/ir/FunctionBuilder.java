package dev.wavesmith.api.ir;

import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds one kernel or function: first its parameters, then its instructions, which go at the end of the current block.
 * Control flow is written either with {@link #ifThen}, {@link #whileLoop} and {@link #variable}, or with blocks and phis,
 * and the two ways mix.
 */
public final class FunctionBuilder {
    /** Where the workgroup's size lies among the hidden arguments, in halfwords. */
    private static final int WORKGROUP_SIZE_INDEX = 6;

    private static final int LARGEST_WORKGROUP = 1024;

    private final Symbols symbols;
    private final Body body;

    FunctionBuilder(Symbols symbols, Body body) {
        this.symbols = symbols;
        this.body = body;
    }

    /**
     * Adds the next parameter.
     *
     * @throws IllegalStateException if the function already has an instruction
     */
    public <V extends Value<V>> V parameter(String name, Type<V> type) {
        return body.addParameter(name, type);
    }

    /** Promises that a kernel's workgroups have no more work-items than this. Fewer than 1,024 leave each more registers. */
    public void limitWorkgroupSize(int workItems) {
        symbols.requireUnbuilt();
        if (workItems < 1 || workItems > LARGEST_WORKGROUP) {
            throw new IllegalArgumentException("a workgroup cannot have " + workItems + " work-items");
        }
        if (body.requiredSize() != null) {
            throw new IllegalStateException("the kernel already requires a workgroup size");
        }
        body.addAttribute(Attribute.string("amdgpu-flat-work-group-size", "1," + workItems));
    }

    /** Fixes the size of a kernel's workgroups, in place of any limit. {@link #workgroupSize} is then a constant. */
    public void requireWorkgroupSize(int x, int y, int z) {
        symbols.requireUnbuilt();
        if (x < 1 || y < 1 || z < 1 || (double) x * y * z > LARGEST_WORKGROUP) {
            throw new IllegalArgumentException(
                    "a workgroup cannot have " + x + " by " + y + " by " + z + " work-items");
        }
        body.requireSize(x, y, z);
        body.addAttribute(Attribute.string("amdgpu-flat-work-group-size", x * y * z + "," + x * y * z));
    }

    /** Allows these liberties, and no others, in the float operations that are built from now on. At first there are none. */
    public void setFastMath(FastMath... liberties) {
        body.fastMath =
                Arrays.stream(liberties).mapToInt(liberty -> liberty.flag).reduce(0, (a, b) -> a | b);
    }

    /** Returns the zero of any type: a value whose bits are all clear. */
    public <V extends Value<V>> V zero(Type<V> type) {
        return body.wrap(type, Constant.zero(type.in(body.types)));
    }

    /** Returns an integer constant, cut to the type's width. A vector has it in every lane. */
    public IntValue constant(Type<IntValue> type, long value) {
        return body.wrap(type, Constant.integer(type.in(body.types), value));
    }

    /** Returns a float constant, rounded to the type. A vector has it in every lane. */
    public FloatValue floatConstant(Type<FloatValue> type, double value) {
        return body.floating(type, value);
    }

    /** Returns a constant of the type {@link Type#I32}. */
    public IntValue i32(int value) {
        return constant(Type.I32, value);
    }

    /** Returns a constant of the type {@link Type#F32}. */
    public FloatValue f32(float value) {
        return floatConstant(Type.F32, value);
    }

    /** Returns a boolean constant. */
    public BoolValue bool(boolean value) {
        return body.wrap(Type.BOOL, IntConstant.of(value));
    }

    /** Returns the work-item's position in its workgroup, as an {@code i32}: HIP's {@code threadIdx}. */
    public IntValue workItemId(Axis axis) {
        return call(Type.I32, "llvm.amdgcn.workitem.id." + axis.name().toLowerCase(Locale.ROOT));
    }

    /** Returns the workgroup's position in the grid, as an {@code i32}: HIP's {@code blockIdx}. */
    public IntValue workgroupId(Axis axis) {
        return call(Type.I32, "llvm.amdgcn.workgroup.id." + axis.name().toLowerCase(Locale.ROOT));
    }

    /** Returns the size of a full workgroup, as an {@code i32}: HIP's {@code blockDim}. */
    public IntValue workgroupSize(Axis axis) {
        int[] required = body.requiredSize();
        if (required != null) {
            return i32(required[axis.ordinal()]);
        }
        Pointer<IntValue> hidden = call(Type.U16.pointer(Space.CONSTANT), "llvm.amdgcn.implicitarg.ptr");
        int index = WORKGROUP_SIZE_INDEX + axis.ordinal();
        return hidden.at(index).aligned(index % 2 == 0 ? 4 : 2).load().to(Type.I32);
    }

    /** Returns the work-item's position in the grid, as an {@code i32}. */
    public IntValue globalId(Axis axis) {
        return workgroupId(axis).mul(workgroupSize(axis)).add(workItemId(axis));
    }

    /** Returns the operations across a wave: shuffles, votes and reductions. */
    public Wave wave() {
        return new Wave(this, body, symbols.target);
    }

    /** Picks the matrix instruction for tiles of 16 by 16, as {@link #matrixCore(Type, Type, int)} does. */
    public <V extends NumberValue<V>> MatrixCore<V> matrixCore(Type<V> source, Type<V> result) {
        return matrixCore(source, result, 16);
    }

    /**
     * Picks the target's deepest matrix instruction for these types, whose result has 16 or 32 rows and columns.
     *
     * @throws IllegalArgumentException if the target has none; the message lists what it has
     * @throws IllegalStateException if the module has no target
     */
    public <V extends NumberValue<V>> MatrixCore<V> matrixCore(Type<V> source, Type<V> result, int size) {
        if (symbols.target == null) {
            throw new IllegalStateException(
                    "matrix instructions differ between processors; give the ModuleBuilder a target");
        }
        return new MatrixCore<>(this, body, symbols.target, source, result, size);
    }

    /** Waits for all work-items of the workgroup, and makes what each wrote visible to the others. */
    public void barrier() {
        fence(MemoryScope.WORKGROUP, MemoryOrder.RELEASE);
        call("llvm.amdgcn.s.barrier");
        fence(MemoryScope.WORKGROUP, MemoryOrder.ACQUIRE);
    }

    /** Orders the accesses before it and after it for the whole device, as HIP's {@code __threadfence} does. */
    public void fence() {
        fence(MemoryScope.DEVICE, MemoryOrder.SEQUENTIAL);
    }

    /** Orders the accesses before it and after it for the work-items of a scope. */
    public void fence(MemoryScope scope, MemoryOrder order) {
        order.requireNoneOf("a fence", MemoryOrder.RELAXED);
        body.append(IrOpcode.FENCE, IrType.VOID).setAtomic(order.ordering, scope.spelling);
    }

    /** Returns a work-item's own variable, set to a value here. The compiler keeps it in registers. */
    public <V extends Value<V>> Pointer<V> variable(V initial) {
        Pointer<V> variable = privateArray(initial.type(), 1);
        variable.store(initial);
        return variable;
    }

    /** Returns a work-item's own array, which is not initialised. */
    public <V extends Value<V>> Pointer<V> privateArray(Type<V> element, int count) {
        Type<Pointer<V>> type = element.pointer(Space.PRIVATE);
        IrType one = element.in(body.types);
        IrType whole = positive(count) == 1 ? one : body.types.array(one, count);
        IrInstruction memory = new IrInstruction(IrOpcode.ALLOCA, type.in(body.types), IntConstant.of(IrType.I32, 1));
        memory.setElementType(whole).setAlignment(whole.alignment());
        return body.wrap(type, body.prepend(body.function().entry(), memory));
    }

    /** Returns a workgroup's array in LDS, which is not initialised. A name means the same array throughout the module. */
    public <V extends Value<V>> Pointer<V> ldsArray(String name, Type<V> element, int count) {
        return named(name, Space.LDS, element, positive(count));
    }

    /** Returns the LDS whose size the launch gives, as HIP's {@code extern __shared__} does. */
    public <V extends Value<V>> Pointer<V> dynamicLds(Type<V> element) {
        return named("dynamic.lds", Space.LDS, Type.I8, 0).to(element);
    }

    /** Returns an array in global memory that starts as zeros and lasts as long as the code is loaded. The host finds it by name. */
    public <V extends Value<V>> Pointer<V> globalArray(String name, Type<V> element, int count) {
        return named(name, Space.GLOBAL, element, positive(count));
    }

    /** Returns a table of scalars in constant memory. The type must hold each value. */
    public Pointer<IntValue> table(String name, Type<IntValue> element, long... values) {
        return table(
                name,
                element,
                Arrays.stream(values)
                        .mapToObj(value -> body.constant(element, value, false))
                        .toList());
    }

    /** Returns a table of scalars in constant memory, rounded to the type. */
    public Pointer<FloatValue> floatTable(String name, Type<FloatValue> element, double... values) {
        return table(
                name,
                element,
                Arrays.stream(values)
                        .mapToObj(value -> body.floating(element, value))
                        .toList());
    }

    private <V extends Value<V>> Pointer<V> table(String name, Type<V> element, List<V> values) {
        IrValue[] contents = new IrValue[positive(values.size())];
        Arrays.setAll(contents, i -> body.scalar(values.get(i)));
        return body.wrap(element.pointer(Space.CONSTANT), symbols.table(name, element.in(body.types), contents));
    }

    private <V extends Value<V>> Pointer<V> named(String name, Space space, Type<V> element, int count) {
        return body.wrap(element.pointer(space), symbols.variable(name, space, element.in(body.types), count));
    }

    static int positive(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("an array cannot have " + count + " elements");
        }
        return count;
    }

    /**
     * Calls a function by name: one of this module, whether added yet or not; one of a library; or an intrinsic, with its
     * type suffixes, such as {@code llvm.exp2.f32}. All calls of one function must have the same types.
     */
    public <V extends Value<V>> V call(Type<V> result, String function, Value<?>... arguments) {
        return body.wrap(result, checkedCall(result, function, arguments));
    }

    /** Calls a function that returns nothing, as {@link #call(Type, String, Value[])} does. */
    public void call(String function, Value<?>... arguments) {
        checkedCall(null, function, arguments);
    }

    private IrValue checkedCall(@Nullable Type<?> result, String function, Value<?>[] arguments) {
        IrType returned = result == null ? IrType.VOID : result.in(body.types);
        IrValue[] operands = operands(arguments);
        if (function.startsWith("llvm.")) {
            Trial.intrinsic(function, result, arguments, body.signature(returned, operands));
        }
        return body.call(function, returned, operands);
    }

    /**
     * Adds inline assembly in LLVM's notation, such as {@code assembly(I32, "v_add_u32 $0, $1, $2", "=v,v,s", a, b)}. Several
     * outputs make a struct. The statement is never dropped or moved, and needs the clobber {@code ~{memory}} if it writes
     * memory that the kernel reads.
     */
    public <V extends Value<V>> V assembly(Type<V> result, String text, String constraints, Value<?>... inputs) {
        return body.wrap(result, checkedAssembly(result, text, constraints, inputs));
    }

    /** Adds inline assembly that has no output, as {@link #assembly(Type, String, String, Value[])} does. */
    public void assembly(String text, String constraints, Value<?>... inputs) {
        checkedAssembly(null, text, constraints, inputs);
    }

    private IrValue checkedAssembly(@Nullable Type<?> result, String text, String constraints, Value<?>[] inputs) {
        InlineAssembly code =
                new InlineAssembly(Symbols.bytesOf(text), Symbols.bytesOf(constraints), InlineAssembly.SIDE_EFFECT);
        IrValue[] operands = operands(inputs);
        Trial.assembly(code, result, inputs, symbols.target);
        return body.assemble(code, result == null ? IrType.VOID : result.in(body.types), operands);
    }

    private IrValue[] operands(Value<?>[] values) {
        return Arrays.stream(values).map(body::operand).toArray(IrValue[]::new);
    }

    /** Builds code that runs only where a condition holds. */
    public void ifThen(BoolValue condition, Runnable then) {
        Block taken = newBlock();
        Block after = newBlock();
        branch(condition, taken, after);
        fill(taken, then, after);
        moveTo(after);
    }

    /** Builds two pieces of code, of which a condition picks one. */
    public void ifThenElse(BoolValue condition, Runnable then, Runnable otherwise) {
        Block taken = newBlock();
        Block notTaken = newBlock();
        Block after = newBlock();
        branch(condition, taken, notTaken);
        fill(taken, then, after);
        fill(notTaken, otherwise, after);
        moveTo(after);
    }

    /** Builds a loop that tests a condition before each round. */
    public void whileLoop(Supplier<BoolValue> condition, Runnable round) {
        whileLoop(condition, Unroll.AUTOMATIC, round);
    }

    /** Builds a loop that tests a condition before each round, with a hint for unrolling it. */
    public void whileLoop(Supplier<BoolValue> condition, Unroll unroll, Runnable round) {
        Block test = newBlock();
        Block inside = newBlock();
        Block after = newBlock();
        jump(test);
        moveTo(test);
        branch(condition.get(), inside, after);
        moveTo(inside);
        round.run();
        if (body.isOpen()) {
            unroll.attachTo(body.branch(new IrValue[0], test.in(body)));
        }
        moveTo(after);
    }

    /** Builds a loop whose index starts at {@code from} and grows by {@code step} while it is less than {@code to}. */
    public void forLoop(IntValue from, IntValue to, IntValue step, Consumer<IntValue> round) {
        forLoop(from, to, step, Unroll.AUTOMATIC, round);
    }

    /** Builds a counted loop with a constant start and a constant, positive step. The index has the type of {@code to}. */
    public void forLoop(long from, IntValue to, long step, Consumer<IntValue> round) {
        forLoop(from, to, step, Unroll.AUTOMATIC, round);
    }

    /** Builds a counted loop with a constant start and step, and a hint for unrolling it. */
    public void forLoop(long from, IntValue to, long step, Unroll unroll, Consumer<IntValue> round) {
        if (step < 1) {
            throw new IllegalArgumentException("a loop's step must be positive, not " + step);
        }
        forLoop(body.constant(to.type(), from, true), to, body.constant(to.type(), step, true), unroll, round);
    }

    /** Builds a counted loop, with a hint for unrolling it. */
    public void forLoop(IntValue from, IntValue to, IntValue step, Unroll unroll, Consumer<IntValue> round) {
        Pointer<IntValue> index = variable(from);
        whileLoop(() -> index.load().lt(to), unroll, () -> {
            IntValue current = index.load();
            round.accept(current);
            if (body.isOpen()) {
                index.store(current.add(step));
            }
        });
    }

    private void fill(Block block, Runnable contents, Block next) {
        moveTo(block);
        contents.run();
        if (body.isOpen()) {
            jump(next);
        }
    }

    /** Adds an empty block. The current block stays the same. */
    public Block newBlock() {
        symbols.requireUnbuilt();
        return new Block(body, body.function().addBlock());
    }

    /** Returns the block that instructions go to. */
    public Block currentBlock() {
        return new Block(body, body.current());
    }

    /** Makes a block the current one. */
    public void moveTo(Block block) {
        body.moveTo(block.in(body));
    }

    /** Adds a phi, with no entries yet, at the start of the current block. */
    public <V extends Value<V>> Phi<V> phi(Type<V> type) {
        IrInstruction phi = body.prepend(body.current(), new IrInstruction(IrOpcode.PHI, type.in(body.types)));
        return new Phi<>(phi, body.wrap(type, phi));
    }

    /** Ends the current block with a jump. */
    public void jump(Block target) {
        body.branch(new IrValue[0], target.in(body));
    }

    /** Ends the current block with a branch. */
    public void branch(BoolValue condition, Block ifTrue, Block ifFalse) {
        body.branch(new IrValue[] {body.scalar(condition)}, ifTrue.in(body), ifFalse.in(body));
    }

    /** Ends the current block by returning from a kernel, or from a function that has no result. */
    public void ret() {
        body.leave(null);
    }

    /** Ends the current block by returning a value. */
    public void ret(Value<?> value) {
        body.leave(Objects.requireNonNull(value));
    }
}
