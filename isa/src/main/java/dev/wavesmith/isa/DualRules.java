package dev.wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** The rules for pairing two instructions. Both halves read the register file in one cycle, through different banks. */
final class DualRules {
    private DualRules() {}

    static @Nullable String check(Instruction x) {
        Instruction y = x.dualY;
        boolean extended = x.opcode.encoding() == Encoding.VOPD3_X;
        if (y == null
                || (!extended && x.opcode.encoding() != Encoding.VOPD_X)
                || y.opcode.encoding() != (extended ? Encoding.VOPD3_Y : Encoding.VOPD_Y)) {
            return "a dual instruction needs an X half and a Y half";
        }
        String reason = Legality.checkFields(y);
        if (reason != null) {
            return reason;
        }
        if (x.opcode.set.target.waveSize() != 32 && x.opcode.set.target.has(Feature.WAVE64)) {
            return "dual instructions need wave32";
        }
        if (x.ownLiteralBytes() > 0 && y.ownLiteralBytes() > 0 && x.literal() != y.literal()) {
            return "the halves of a dual instruction share one literal";
        }
        if (VectorRules.scalarValues(x, null) + VectorRules.scalarValues(y, x) > 2) {
            return "the constant bus carries two scalar values for both halves; SGPRs, VCC and the literal all count";
        }
        int xResult = x.get(Role.DST);
        int yResult = y.get(Role.DST);
        if (extended ? yResult >= xResult && yResult < xResult + x.dwords(Role.DST) : ((xResult ^ yResult) & 1) == 0) {
            return extended ? "the two destinations must differ" : "one destination must be even and the other odd";
        }
        return checkBanks(x, y, extended);
    }

    private static @Nullable String checkBanks(Instruction x, Instruction y, boolean extended) {
        Generation generation = x.opcode.set.generation;
        // From gfx12 on, the second of two moves reads through the port of the third source.
        if (generation.atLeast(Generation.GFX12) && !x.opcode.has(Role.SRC1) && !y.opcode.has(Role.SRC1)) {
            return null;
        }
        for (int index = 0; index < 3; index++) {
            Role role = Role.source(index);
            int first = x.get(role);
            int second = y.get(role);
            if (!Operands.isVgpr(first) || !Operands.isVgpr(second)) {
                continue;
            }
            boolean shared = generation == Generation.GFX12_5 && first == second && x.dwords(role) == 1;
            int banks = index == 2 && !extended ? 1 : 3;
            int last = first + x.dwords(role) - 1;
            if (!shared && (((first ^ second) & banks) == 0 || ((last ^ second) & banks) == 0)) {
                return "the two src" + index + " operands must be in different VGPR banks (the number modulo "
                        + (banks + 1) + ")";
            }
        }
        return null;
    }
}
