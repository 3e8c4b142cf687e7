package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rewrites the intrinsics that rearrange vectors, or reach memory under a mask, element by element. */
final class VectorIntrinsics {
    private final IrInstruction call;
    private final IrBuilder build;
    private final IrType type;

    private VectorIntrinsics(IrInstruction call) {
        this.call = call;
        build = new IrBuilder(call);
        type = call.type();
    }

    /** The value that replaces a call, or null. A call with an unexpected signature stays, to be refused. */
    static @Nullable IrValue rearrange(IrInstruction call, String name) {
        return switch (name) {
            case "llvm.vector.reverse",
                    "llvm.vector.interleave2",
                    "llvm.vector.splice",
                    "llvm.vector.splice.left",
                    "llvm.vector.splice.right" ->
                new VectorIntrinsics(call).shuffle(name.substring("llvm.vector.".length()));
            case "llvm.vector.deinterleave2" -> new VectorIntrinsics(call).deinterleave();
            case "llvm.vector.partial.reduce.add" -> new VectorIntrinsics(call).partialSums(IrOpcode.ADD);
            case "llvm.vector.partial.reduce.fadd" -> new VectorIntrinsics(call).partialSums(IrOpcode.FADD);
            case "llvm.get.active.lane.mask" -> new VectorIntrinsics(call).laneMask();
            default -> null;
        };
    }

    private @Nullable IrValue shuffle(String kind) {
        int sources = kind.equals("reverse") ? 1 : 2;
        boolean splices = kind.startsWith("splice");
        if (call.argumentCount() != sources + (splices ? 1 : 0)
                || !call.operand(0).type().isVector()
                || call.operand(0).type() != call.operand(sources - 1).type()) {
            return null;
        }
        int count = call.operand(0).type().count();
        int[] mask = new int[kind.equals("interleave2") ? 2 * count : count];
        long offset = !splices ? 0 : call.operand(2) instanceof IntConstant given ? given.value() : Long.MAX_VALUE;
        long start = kind.equals("splice.right") ? count - offset : offset < 0 ? count + offset : offset;
        if (start < 0
                || start > count
                || type != build.types().vector(call.operand(0).type().element(), mask.length)) {
            return null;
        }
        for (int i = 0; i < mask.length; i++) {
            mask[i] = splices ? (int) start + i : sources == 1 ? count - 1 - i : i / 2 + i % 2 * count;
        }
        return build.shuffle(call.operand(0), call.operand(sources - 1), mask);
    }

    private @Nullable IrValue deinterleave() {
        IrType whole = call.argumentCount() == 1 ? call.operand(0).type() : IrType.VOID;
        if (!whole.isVector() || whole.count() % 2 != 0) {
            return null;
        }
        IrType half = build.types().vector(whole.element(), whole.count() / 2);
        if (type != build.types().struct(false, half, half)) {
            return null;
        }
        IrValue pair = Constant.poison(type);
        for (int member = 0; member < 2; member++) {
            int[] mask = new int[half.count()];
            for (int i = 0; i < mask.length; i++) {
                mask[i] = 2 * i + member;
            }
            pair = build.insertValue(pair, build.shuffle(call.operand(0), call.operand(0), mask), member);
        }
        return pair;
    }

    /** Adds each slice of the second vector to the first. Which element goes into which sum is left open. */
    private @Nullable IrValue partialSums(IrOpcode addition) {
        IrType whole = call.argumentCount() == 2 ? call.operand(1).type() : IrType.VOID;
        if (!whole.isVector()
                || !type.isVector()
                || call.operand(0).type() != type
                || whole.element() != type.element()
                || !(addition == IrOpcode.ADD
                        ? type.element().isInteger()
                        : type.element().isFloatingPoint())
                || whole.count() % type.count() != 0) {
            return null;
        }
        IrValue sums = call.operand(0);
        for (int start = 0; start < whole.count(); start += type.count()) {
            int[] slice = IntStream.range(start, start + type.count()).toArray();
            sums = build.binary(addition, sums, build.shuffle(call.operand(1), call.operand(1), slice));
        }
        return sums;
    }

    private @Nullable IrValue laneMask() {
        if (call.argumentCount() != 2
                || !type.isVector()
                || type.element() != IrType.I1
                || !call.operand(0).type().isInteger()
                || call.operand(0).type() != call.operand(1).type()) {
            return null;
        }
        IrValue left =
                build.resize(build.overloaded("llvm.usub.sat", call.operand(1), call.operand(0)), IrType.I64, false);
        IrValue mask = Constant.poison(type);
        for (int i = 0; i < type.count(); i++) {
            mask = build.insertElement(
                    mask, build.compare(ComparePredicate.UGT, left, IntConstant.of(IrType.I64, i)), i);
        }
        return mask;
    }

    /**
     * Replaces an access under a mask by a branch around each element's. Its arguments are the data if it stores, the address, in
     * older IR the alignment, the mask, and if it loads the elements to keep.
     */
    static void expandMasked(IrInstruction call) {
        String kind = Objects.requireNonNull(call.intrinsic()).substring("llvm.masked.".length());
        boolean stores = kind.endsWith("store") || kind.equals("scatter");
        if (call.argumentCount() == 3 || call.argumentCount() == 4) {
            new VectorIntrinsics(call).expandMasked(kind, stores);
        }
    }

    private void expandMasked(String kind, boolean stores) {
        int addressIndex = stores ? 1 : 0;
        int last = call.argumentCount() - 1;
        IrValue address = call.operand(addressIndex);
        IrValue mask = call.operand(stores ? last : last - 1);
        IrValue data = call.operand(stores ? 0 : last);
        IrType vector = data.type();
        boolean scatters = kind.equals("gather") || kind.equals("scatter");
        boolean packs = kind.equals("expandload") || kind.equals("compressstore");
        if (!vector.isVector()
                || type != (stores ? IrType.VOID : vector)
                || mask.type() != build.types().withScalar(vector, IrType.I1)
                || vector.scalarBits() != 8 * vector.element().size()
                || !address.type().scalar().isPointer()
                || address.type()
                        != (scatters
                                ? build.types()
                                        .withScalar(vector, address.type().scalar())
                                : address.type().scalar())
                || !scatters && !packs && !kind.equals(stores ? "store" : "load")) {
            return;
        }
        long stated = last == 3 && call.operand(addressIndex + 1) instanceof IntConstant older
                ? older.value()
                : call.attributeList().parameter(addressIndex).integer("align", 1);
        long size = vector.element().size();
        for (int i = 0; i < vector.count(); i++) {
            IrValue isOn = build.extractElement(mask, i);
            IrValue place =
                    scatters ? build.extractElement(address, i) : packs ? address : build.offset(address, i * size, 0);
            long alignment = Long.lowestOneBit(Math.max(1, stated) | (scatters ? 0 : packs ? size : i * size));
            IrValue element = accessIf(isOn, place, alignment, build.extractElement(data, i), stores);
            data = stores ? data : build.insertElement(data, element, i);
            address = packs
                    ? build.offset(
                            address, build.select(isOn, IntConstant.of(IrType.I32, size), Constant.zero(IrType.I32)), 0)
                    : address;
        }
        call.replaceAndRemove(stores ? call : data);
    }

    /** Stores the element, or gives what is loaded in its place. */
    private IrValue accessIf(IrValue condition, IrValue place, long alignment, IrValue element, boolean stores) {
        IrBlock head = call.parent();
        IrBlock accessing = head.function().addBlock();
        head.moveTail(call, head.function().addBlock());
        build.atEnd(head).branch(condition, accessing, call.parent());
        build.atEnd(accessing);
        IrInstruction access =
                stores ? build.store(element, place, alignment) : build.load(element.type(), place, alignment);
        build.jump(call.parent());
        build.before(call);
        if (stores) {
            return element;
        }
        IrInstruction merged = build.phi(element.type());
        merged.addIncoming(access, accessing);
        merged.addIncoming(element, head);
        return merged;
    }
}
