package dev.wavesmith.api.ir;

import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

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
        body.addAttribute(Attribute.string("amdgpu-flat-work-group-size", "1," + workItems));
    }

    /** Returns an integer constant, cut to the type's width. A vector has it in every lane. */
    public IntValue constant(Type<IntValue> type, long value) {
        return body.wrap(type, Constant.integer(type.in(body.types), value));
    }

    /** Returns a float constant, rounded to the type. A vector has it in every lane. */
    public FloatValue floatConstant(Type<FloatValue> type, double value) {
        IrType whole = type.in(body.types);
        return body.wrap(type, Constant.splat(whole, FloatConstant.of(whole.scalar(), value)));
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
        Pointer<IntValue> hidden = call(Type.U16.pointer(Space.CONSTANT), "llvm.amdgcn.implicitarg.ptr");
        int index = WORKGROUP_SIZE_INDEX + axis.ordinal();
        return hidden.at(index).aligned(index % 2 == 0 ? 4 : 2).load().to(Type.I32);
    }

    /** Returns the work-item's position in the grid, as an {@code i32}. */
    public IntValue globalId(Axis axis) {
        return workgroupId(axis).mul(workgroupSize(axis)).add(workItemId(axis));
    }

    /** Waits for all work-items of the workgroup, and makes what each wrote visible to the others. */
    public void barrier() {
        body.append(IrOpcode.FENCE, IrType.VOID).setAtomic(AtomicOrdering.RELEASE, "workgroup");
        call("llvm.amdgcn.s.barrier");
        body.append(IrOpcode.FENCE, IrType.VOID).setAtomic(AtomicOrdering.ACQUIRE, "workgroup");
    }

    /** Orders the accesses before it and after it for the whole device, as HIP's {@code __threadfence} does. */
    public void fence() {
        body.append(IrOpcode.FENCE, IrType.VOID).setAtomic(AtomicOrdering.SEQ_CST, "agent");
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

    private <V extends Value<V>> Pointer<V> named(String name, Space space, Type<V> element, int count) {
        return body.wrap(element.pointer(space), symbols.variable(name, space, element.in(body.types), count));
    }

    private static int positive(int count) {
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
        return body.wrap(result, body.call(function, result.in(body.types), operands(arguments)));
    }

    /** Calls a function that returns nothing, as {@link #call(Type, String, Value[])} does. */
    public void call(String function, Value<?>... arguments) {
        body.call(function, IrType.VOID, operands(arguments));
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
        Block test = newBlock();
        Block inside = newBlock();
        Block after = newBlock();
        jump(test);
        moveTo(test);
        branch(condition.get(), inside, after);
        fill(inside, round, test);
        moveTo(after);
    }

    /** Builds a loop whose index starts at {@code from} and grows by {@code step} while it is less than {@code to}. */
    public void forLoop(IntValue from, IntValue to, IntValue step, Consumer<IntValue> round) {
        Pointer<IntValue> index = variable(from);
        whileLoop(() -> index.load().lt(to), () -> {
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
        IrBlock next = target.in(body);
        body.append(IrOpcode.BR, IrType.VOID).setBlocks(next);
    }

    /** Ends the current block with a branch. */
    public void branch(BoolValue condition, Block ifTrue, Block ifFalse) {
        IrBlock[] targets = {ifTrue.in(body), ifFalse.in(body)};
        body.append(IrOpcode.BR, IrType.VOID, body.scalar(condition)).setBlocks(targets);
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
