package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Uses;

/** Takes the channels that nothing reads out of the mask of an image load or sample. Those that remain move together. */
final class ImageChannels {
    private static final int CHANNELS = 4;

    private ImageChannels() {}

    /** A gather, and a load of several samples, gives four texels of one channel. */
    static boolean appliesTo(IrInstruction call, String intrinsic) {
        return intrinsic.startsWith("llvm.amdgcn.image.")
                && !intrinsic.contains(".gather4")
                && !intrinsic.contains(".msaa.load")
                && !intrinsic.contains(".atomic.")
                && !intrinsic.contains(".bvh")
                && call.type().isVector()
                && call.type().count() <= CHANNELS
                && call.argumentCount() > 0
                && call.operand(0) instanceof IntConstant;
    }

    static void narrow(IrInstruction call, Uses uses) {
        int read = 0;
        for (int i = 0; i < uses.count(call); i++) {
            int[] picks = picks(uses.user(call, i), call);
            if (picks.length == 0) {
                return;
            }
            for (int pick : picks) {
                read |= pick >= 0 && pick < call.type().count() ? 1 << pick : 0;
            }
        }
        int given = (int) ((IntConstant) call.operand(0)).value() & (1 << CHANNELS) - 1;
        int kept = 0;
        for (int rest = given, element = 0; rest != 0; rest &= rest - 1, element++) {
            kept |= (read >> element & 1) * Integer.lowestOneBit(rest);
        }
        if (kept == 0 || kept == given) {
            return;
        }
        call.setOperand(0, IntConstant.of(IrType.I32, kept));
        for (int i = 0; i < uses.count(call); i++) {
            IrInstruction user = uses.user(call, i);
            int[] picks = picks(user, call);
            for (int j = 0; j < picks.length; j++) {
                picks[j] = picks[j] >= 0 && picks[j] < call.type().count()
                        ? Integer.bitCount(read & (1 << picks[j]) - 1)
                        : picks[j];
            }
            if (user.opcode() == IrOpcode.SHUFFLEVECTOR) {
                user.setIndices(picks);
            } else {
                user.setOperand(1, IntConstant.of(IrType.I32, picks[0]));
            }
        }
    }

    /** The elements that a user reads, or none if that is not known. */
    private static int[] picks(IrInstruction user, IrInstruction call) {
        if (user.opcode() == IrOpcode.SHUFFLEVECTOR && user.operand(1) != call) {
            return user.indices().clone();
        }
        return user.opcode() == IrOpcode.EXTRACTELEMENT && user.operand(1) instanceof IntConstant index
                ? new int[] {(int) index.value()}
                : new int[0];
    }
}
