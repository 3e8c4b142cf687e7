package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/** Rewrites the intrinsics that find or collect the elements that a mask selects, as chains of selects. */
final class ActiveElements {
    /** Any element may end up in any place, so the code grows with the square of their number. */
    private static final int MOST_COMPRESSED = 64;

    private final IrInstruction call;
    private final IrBuilder build;
    private final IrValue vector;

    private ActiveElements(IrInstruction call) {
        this.call = call;
        build = new IrBuilder(call);
        vector = call.operand(0);
    }

    /** The value that replaces a call, or null. A call with an unexpected signature stays, to be refused. */
    static @Nullable IrValue expand(IrInstruction call, String name) {
        if (call.argumentCount() < 2 || !call.operand(0).type().isVector()) {
            return null;
        }
        ActiveElements elements = new ActiveElements(call);
        return switch (name) {
            case "llvm.experimental.cttz.elts" -> elements.firstIndex();
            case "llvm.experimental.vector.extract.last.active" -> elements.last();
            case "llvm.experimental.vector.compress" -> elements.compressed();
            default -> null;
        };
    }

    private boolean takesMaskAndDefault(IrType result) {
        return call.argumentCount() == 3
                && call.type() == result
                && call.operand(1).type() == build.types().withScalar(vector.type(), IrType.I1)
                && call.operand(2).type() == result;
    }

    private @Nullable IrValue firstIndex() {
        if (call.argumentCount() != 2
                || !call.type().isInteger()
                || !vector.type().element().isInteger()) {
            return null;
        }
        IrValue zero = IntConstant.of(vector.type().element(), 0);
        IrValue index = IntConstant.of(call.type(), vector.type().count());
        for (int i = vector.type().count() - 1; i >= 0; i--) {
            IrValue isSet = build.compare(ComparePredicate.NE, build.extractElement(vector, i), zero);
            index = build.select(isSet, IntConstant.of(call.type(), i), index);
        }
        return index;
    }

    private @Nullable IrValue last() {
        if (!takesMaskAndDefault(vector.type().element())) {
            return null;
        }
        IrValue result = call.operand(2);
        for (int i = 0; i < vector.type().count(); i++) {
            result = build.select(build.extractElement(call.operand(1), i), build.extractElement(vector, i), result);
        }
        return result;
    }

    private @Nullable IrValue compressed() {
        if (!takesMaskAndDefault(vector.type()) || vector.type().count() > MOST_COMPRESSED) {
            return null;
        }
        IrValue result = call.operand(2);
        IrValue place = IntConstant.of(IrType.I32, 0);
        for (int i = 0; i < vector.type().count(); i++) {
            IrValue isOn = build.extractElement(call.operand(1), i);
            result = build.select(isOn, build.insertElement(result, build.extractElement(vector, i), place), result);
            place = build.binary(IrOpcode.ADD, place, build.resize(isOn, IrType.I32, false));
        }
        return result;
    }
}
