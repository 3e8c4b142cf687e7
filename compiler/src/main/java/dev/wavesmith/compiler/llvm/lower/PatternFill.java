package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;

/** Rewrites {@code llvm.experimental.memset.pattern} as a loop that stores the pattern. */
final class PatternFill {
    static final String NAME = "llvm.experimental.memset.pattern";

    private PatternFill() {}

    /** A call with an unexpected signature stays, to be refused. */
    static void expand(IrInstruction call) {
        if (call.argumentCount() != 4
                || !call.type().isVoid()
                || !call.operand(0).type().isPointer()
                || !call.operand(1).type().isSized()
                || !call.operand(2).type().isInteger()
                || !(call.operand(3) instanceof IntConstant isVolatile)) {
            return;
        }
        IrValue pattern = call.operand(1);
        IrValue count = call.operand(2);
        IrValue zero = Constant.zero(count.type());
        long stride = pattern.type().size();
        long alignment = Math.max(1, call.attributeList().parameter(0).integer("align", 1));

        IrBuilder build = new IrBuilder(call);
        IrBlock head = call.parent();
        IrBlock body = head.function().addBlock();
        head.moveTail(call, head.function().addBlock());
        build.atEnd(head).branch(build.compare(ComparePredicate.NE, count, zero), body, call.parent());

        IrInstruction left = build.atEnd(body).phi(count.type());
        IrInstruction place = build.phi(call.operand(0).type());
        build.store(pattern, place, Long.lowestOneBit(alignment | stride))
                .setFlags(isVolatile.isZero() ? 0 : IrFlags.VOLATILE);
        IrValue leftAfter = build.binary(IrOpcode.SUB, left, 1);
        left.addIncoming(count, head);
        left.addIncoming(leftAfter, body);
        place.addIncoming(call.operand(0), head);
        place.addIncoming(build.offset(place, stride, 0), body);
        build.branch(build.compare(ComparePredicate.NE, leftAfter, zero), body, call.parent());
        call.remove();
    }
}
