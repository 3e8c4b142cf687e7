package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.analysis.DualInterlock;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins vector instructions in VOPD pairs, moving the later one up or the earlier one down past what is between. */
public final class DualIssue {
    private static final int LOOK_BACK = 24;

    /** One instruction of the result. */
    private static final class Slot {
        Instruction instruction;
        final Footprint footprint = new Footprint();
        /** Whether it may still become a half of VOPD, and of VOPD3. */
        boolean isShortHalf;

        boolean isLongHalf;

        Slot(Instruction instruction) {
            this.instruction = instruction;
        }
    }

    private final Machine machine;
    private final boolean mindsParity;
    private final boolean mindsDpp;
    private final boolean keepsOrder;
    private final boolean writesInTurn;
    private final @Nullable DualHalves longHalves;
    private final RegisterList registers = new RegisterList();
    private final List<Slot> slots = new ArrayList<>();
    private final Footprint between = new Footprint();

    /** Its writes are the results of loads that nothing has used yet, and that so have to be waited for. */
    private final Footprint awaited = new Footprint();

    /** Whether other code can have run just before the part in hand. */
    private boolean hasPredecessors;

    private DualIssue(Machine machine, boolean keepsOrder) {
        this.keepsOrder = keepsOrder;
        this.machine = machine;
        mindsParity = machine.has(Feature.VOPD_PARITY_HAZARD);
        mindsDpp = machine.has(Feature.VOPD_DPP_HAZARD);
        writesInTurn = machine.isAtLeast(Generation.GFX12);
        longHalves = machine.has(Feature.VOPD3) ? new DualHalves(machine) : null;
    }

    /** Needs short encodings. */
    public static void run(Listing listing, Machine machine) {
        if (machine.has(Feature.VOPD) && machine.target().waveSize() == 32) {
            DualIssue pass = new DualIssue(machine, listing.accesses.keepsOrder());
            for (Listing.Part part : listing.parts) {
                if (pass.longHalves != null || hasTwoCandidates(part.code)) {
                    pass.pairAll(part.code);
                }
                pass.hasPredecessors = true;
            }
        }
    }

    private static boolean hasTwoCandidates(List<Instruction> code) {
        int count = 0;
        for (int i = 0; i < code.size() && count < 2; i++) {
            count += isCandidate(code.get(i)) ? 1 : 0;
        }
        return count == 2;
    }

    private static boolean isCandidate(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return (opcode.encoding() == Encoding.VOP1 || opcode.encoding() == Encoding.VOP2)
                && opcode.in(Encoding.VOPD_Y) != null
                && instruction.tag() != Listing.VERBATIM;
    }

    private void pairAll(List<Instruction> code) {
        slots.clear();
        awaited.clear();
        for (Instruction instruction : code) {
            Slot slot = new Slot(instruction);
            instruction.listRegisters(registers);
            slot.footprint.add(registers);
            slot.isShortHalf = isCandidate(instruction);
            slot.isLongHalf =
                    longHalves != null && instruction.tag() != Listing.VERBATIM && longHalves.suits(instruction);
            if (!slot.isShortHalf && !slot.isLongHalf || !join(slot)) {
                slots.add(slot);
            }
            awaited.forgetWritesOf(slot.footprint);
            if (instruction.opcode().is(Trait.LOAD)) {
                awaited.add(slot.footprint);
            }
        }
        code.clear();
        for (Slot slot : slots) {
            code.add(slot.instruction);
        }
    }

    /** Pairs an instruction with an earlier one, if it can. */
    private boolean join(Slot second) {
        between.clear();
        // Its wait would hold up the accesses and the matrix work that it passed.
        boolean waits = second.footprint.touchesResultOf(awaited);
        boolean mayRise = true;
        for (int at = slots.size() - 1; at >= Math.max(0, slots.size() - LOOK_BACK); at--) {
            Slot first = slots.get(at);
            if ((mayBeShort(first, second) || first.isLongHalf && second.isLongHalf)
                    && !second.footprint.touchesResultOf(first.footprint)) {
                if ((mayRise && second.footprint.commutesWith(between) && pairAt(at, at, second))
                        || (first.footprint.commutesWith(between) && pairAt(at, slots.size(), second))) {
                    return true;
                }
            }
            if (!mayBePassed(first.instruction)) {
                return false;
            }
            Opcode passed = first.instruction.opcode();
            boolean isArithmetic =
                    passed.unit() == Unit.SALU || (passed.unit() == Unit.VALU && !passed.is(Trait.MATRIX));
            if (keepsOrder && !isArithmetic) {
                return false;
            }
            mayRise &= !waits || isArithmetic;
            between.add(first.footprint);
        }
        return false;
    }

    private static boolean mayBeShort(Slot first, Slot second) {
        return first.isShortHalf
                && second.isShortHalf
                && ((first.instruction.get(Role.DST) ^ second.instruction.get(Role.DST)) & 1) != 0;
    }

    /** Whether all that it has to do with vector arithmetic shows in its registers. */
    private static boolean mayBePassed(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return instruction.tag() != Listing.VERBATIM
                && switch (opcode.key()) {
                    case S_SWAPPC_B64,
                            S_GETREG_B32,
                            S_MOVRELS_B32,
                            S_MOVRELS_B64,
                            S_MOVRELD_B32,
                            S_MOVRELD_B64,
                            S_MOVRELSD_2_B32,
                            V_MOVRELS_B32,
                            V_MOVRELD_B32,
                            V_MOVRELSD_B32,
                            V_MOVRELSD_2_B32,
                            V_SWAPREL_B32 -> false;
                    default ->
                        opcode.unit() == Unit.VALU
                                || opcode.is(Trait.LOAD)
                                || opcode.is(Trait.STORE)
                                || (opcode.unit() == Unit.SALU
                                        && (opcode.has(Role.DST) || opcode.writesImplicitly(Operands.SCC)));
                };
    }

    /** Puts the pair in the place of its first half, or at the end. */
    private boolean pairAt(int at, int place, Slot second) {
        Slot first = slots.get(at);
        // From gfx12 on, a half that overwrites a source of the other must be Y.
        boolean mayReverse = !writesInTurn || !first.footprint.touchesResultOf(second.footprint);
        Instruction pair = null;
        if (mayBeShort(first, second)) {
            pair = pair(first.instruction, second.instruction, place);
            pair = pair == null && mayReverse ? pair(second.instruction, first.instruction, place) : pair;
        }
        if (pair == null && longHalves != null && first.isLongHalf && second.isLongHalf) {
            pair = longHalves.pair(first.instruction, second.instruction);
            pair = pair == null && mayReverse ? longHalves.pair(second.instruction, first.instruction) : pair;
        }
        if (pair == null) {
            return false;
        }
        first.instruction = pair;
        first.isShortHalf = false;
        first.isLongHalf = false;
        first.footprint.add(second.footprint);
        if (place != at) {
            slots.add(slots.remove(at));
        }
        return true;
    }

    /** Tries each half with its sources either way round. */
    private @Nullable Instruction pair(Instruction x, Instruction y, int place) {
        if (x.opcode().in(Encoding.VOPD_X) == null) {
            return null;
        }
        // Swapping both halves puts the same sources side by side as swapping neither.
        boolean sharesAlike = canShare(x, y, false, place);
        boolean sharesCrossed = canShare(x, y, true, place);
        for (int swaps = 0; swaps < 4; swaps++) {
            boolean swapsX = swaps >= 2;
            boolean swapsY = swaps % 2 != 0;
            if (!(swapsX == swapsY ? sharesAlike : sharesCrossed)) {
                continue;
            }
            Opcode opcodeX = half(x, swapsX, Encoding.VOPD_X);
            Opcode opcodeY = half(y, swapsY, Encoding.VOPD_Y);
            if (opcodeX != null && opcodeY != null) {
                Instruction pair = as(x, opcodeX, swapsX).pairWith(as(y, opcodeY, swapsY));
                return pair.check() == null && !(mindsDpp && readsDppResult(pair, place)) ? pair : null;
            }
        }
        return null;
    }

    private @Nullable Opcode half(Instruction instruction, boolean swaps, Encoding encoding) {
        if (!swaps) {
            return instruction.opcode().in(encoding);
        }
        boolean hasTwoVgprs =
                Operands.isVgpr(instruction.get(Role.SRC0)) && Operands.isVgpr(instruction.get(Role.SRC1));
        Opcode swapped = hasTwoVgprs ? machine.swapped(instruction.opcode()) : null;
        return swapped == null ? null : swapped.in(encoding);
    }

    private static int source(Instruction instruction, boolean second) {
        return instruction.get(second ? Role.SRC1 : Role.SRC0);
    }

    private static Instruction as(Instruction instruction, Opcode half, boolean swaps) {
        Instruction copy = instruction.copy().setOpcode(half);
        return swaps ? copy.set(Role.SRC0, source(instruction, true)).set(Role.SRC1, source(instruction, false)) : copy;
    }

    private boolean canShare(Instruction x, Instruction y, boolean isCrossed, int place) {
        return canShare(source(x, false), source(y, isCrossed), place)
                && canShare(source(x, true), source(y, !isCrossed), place);
    }

    /** Whether two operands can have the same source position. Each of the four banks has one port for it. */
    private boolean canShare(int ofX, int ofY, int place) {
        // The processors with VOPD3 let both halves read one register, which the check of the pair knows.
        if (!DualInterlock.sharesParity(ofX, ofY) || longHalves != null && !mindsParity) {
            return true;
        }
        return (ofX - ofY) % 4 != 0 && !(mindsParity && (isRecent(ofX, place, false) || isRecent(ofY, place, false)));
    }

    private boolean readsDppResult(Instruction pair, int place) {
        pair.listRegisters(registers);
        for (int i = 0; i < registers.size(); i++) {
            if (registers.isRead(i)
                    && Operands.isVgpr(registers.first(i))
                    && isRecent(registers.first(i), place, true)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a pair at this place might not wait for a VGPR. The hazard pass adds a wait where this misses one. */
    private boolean isRecent(int vgpr, int place, boolean fromDpp) {
        // Later pairs may take an instruction out from between.
        int passed = -2;
        for (int at = place - 1; at >= 0 && passed < DualInterlock.LONGEST; at--) {
            Opcode writer = slots.get(at).instruction.opcode();
            if (slots.get(at).footprint.writes(vgpr)) {
                return writer.unit() == Unit.VALU
                        && Math.max(passed, 0)
                                < (fromDpp ? DualInterlock.dppWindow(writer) : DualInterlock.parityWindow(writer));
            }
            passed += writer.unit() == Unit.VALU ? 1 : 0;
        }
        return hasPredecessors && !fromDpp && passed < DualInterlock.ORDINARY;
    }
}
