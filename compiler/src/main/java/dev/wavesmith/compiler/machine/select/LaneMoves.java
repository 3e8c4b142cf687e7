package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets a vector instruction read another lane itself, in the DPP encoding, instead of through a move. */
final class LaneMoves {
    private static final int ALL_ROWS_OR_BANKS = 15;
    private static final List<Modifier> CONTROLS =
            List.of(Modifier.DPP_CTRL, Modifier.ROW_MASK, Modifier.BANK_MASK, Modifier.BOUND_CTRL);

    private final Selection selection;

    LaneMoves(Selection selection) {
        this.selection = selection;
    }

    /** The instruction with its sources, or null if none of them is a move that it can absorb. */
    @Nullable
    Draft draft(Opcode wide, int[] result, Node[] sources) {
        if (sources.length != 2 || result.length != 1 || !isMove(sources[0]) && !isMove(sources[1])) {
            return null;
        }
        boolean swaps = !isMove(sources[0]);
        Node move = sources[swaps ? 1 : 0];
        Node other = sources[swaps ? 0 : 1];
        Opcode ordered = swaps ? selection.machine.swapped(wide) : wide;
        Opcode opcode = ordered == null ? null : ordered.in(Encoding.VOP2_DPP);
        Instruction given = move.detail(Template.class).prototype;
        // A move without an old value has one input. An old value of zero is what the bound control gives anyway.
        boolean fillsWithZero = move.inputs.length > 1
                && move.b().is(0)
                && given.get(Modifier.ROW_MASK) == ALL_ROWS_OR_BANKS
                && given.get(Modifier.BANK_MASK) == ALL_ROWS_OR_BANKS;
        boolean writesAll = fillsWithZero || move.inputs.length == 1 || move.b().op == Op.UNDEFINED;
        if (opcode == null
                || !isSafe(opcode)
                || !selection.isInVectorRegisters(other)
                || !writesAll && !isIdentity(move.b(), wide) && !(move.b() == other && isIdempotent(wide))) {
            return null;
        }
        Draft draft = new Draft(opcode)
                .use(Role.SRC0, selection.in(Bank.VECTOR, move.a()))
                .use(Role.SRC1, selection.in(Bank.VECTOR, other));
        for (Modifier control : CONTROLS) {
            draft.set(control, given.get(control));
        }
        if (fillsWithZero) {
            draft.set(Modifier.BOUND_CTRL, 1);
        } else if (!writesAll) {
            // The lanes that are not written would have got the other source as it is.
            selection.copy(result, other);
            draft.useImplicitly(result);
        }
        return draft;
    }

    /** Halves cannot name every register here, and the manuals do not say which source a reversed opcode moves. */
    private boolean isSafe(Opcode opcode) {
        boolean namesHalves = selection.machine.has(Feature.HALF_REGISTERS)
                && (opcode.operand(Role.SRC0).type().isHalf()
                        || opcode.operand(Role.DST).type().isHalf());
        return !namesHalves && !opcode.is(Trait.REVERSED);
    }

    private boolean isMove(Node node) {
        return node.op == Op.CROSS_LANE
                && node.uses == 1
                && node.block == selection.block()
                && node.detail instanceof Template template
                && template.prototype.opcode().encoding() == Encoding.VOP1_DPP
                && template.prototype.opcode().is(Key.V_MOV_B32);
    }

    /** An extreme of floats need neither quiet nor flush what it returns. */
    private static boolean isIdempotent(Opcode opcode) {
        return switch (opcode.key()) {
            case V_AND_B32, V_OR_B32, V_MIN_I32, V_MAX_I32, V_MIN_U32, V_MAX_U32, V_MIN_F32, V_MAX_F32 -> true;
            default -> false;
        };
    }

    private static boolean isIdentity(Node value, Opcode opcode) {
        return switch (opcode.key()) {
            case V_ADD_NC_U32, V_ADD_CO_U32, V_OR_B32, V_XOR_B32, V_MAX_U32 -> value.is(0);
            case V_AND_B32, V_MIN_U32 -> value.is(-1);
            case V_MAX_I32 -> value.is(Integer.MIN_VALUE);
            case V_MIN_I32 -> value.is(Integer.MAX_VALUE);
            default -> false;
        };
    }
}
