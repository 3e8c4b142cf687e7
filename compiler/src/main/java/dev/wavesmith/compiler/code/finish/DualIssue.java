package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Joins short vector instructions in VOPD pairs, moving the second up past arithmetic that it does not depend on. */
public final class DualIssue {
    private static final int LOOK_AHEAD = 10;

    private final Machine machine;
    private final Footprints footprints = new Footprints();

    private DualIssue(Machine machine) {
        this.machine = machine;
    }

    /** Needs short encodings. */
    public static void run(Listing listing, Machine machine) {
        if (machine.has(Feature.VOPD) && machine.target().waveSize() == 32) {
            DualIssue pass = new DualIssue(machine);
            for (Listing.Part part : listing.parts) {
                if (part.code.size() > 1) {
                    part.code = pass.pairAll(part.code);
                }
            }
        }
    }

    private static boolean isCandidate(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return (opcode.encoding() == Encoding.VOP1 || opcode.encoding() == Encoding.VOP2)
                && opcode.in(Encoding.VOPD_Y) != null
                && instruction.tag() != Listing.VERBATIM;
    }

    private ArrayList<Instruction> pairAll(ArrayList<Instruction> code) {
        footprints.compute(code);
        boolean[] taken = new boolean[code.size()];
        ArrayList<Instruction> paired = new ArrayList<>(code.size() + 8);
        for (int i = 0; i < code.size(); i++) {
            if (!taken[i]) {
                paired.add(isCandidate(code.get(i)) ? withPartner(code, i, taken) : code.get(i));
            }
        }
        return paired;
    }

    private Instruction withPartner(ArrayList<Instruction> code, int first, boolean[] taken) {
        // Both halves read before either writes, so the second may overwrite a source of the first.
        long read = 0;
        long written = footprints.writes[first];
        for (int i = first + 1; i < Math.min(code.size(), first + LOOK_AHEAD); i++) {
            Instruction second = code.get(i);
            if (taken[i]) {
                continue;
            }
            if (second.tag() == Listing.VERBATIM) {
                break;
            }
            if (second.opcode().unit() != Unit.VALU
                    && (second.opcode().unit() != Unit.SALU || !second.opcode().writesImplicitly(Operands.SCC))) {
                break;
            }
            boolean isIndependent = (footprints.reads[i] & written | footprints.writes[i] & (read | written)) == 0;
            Instruction pair = isIndependent && isCandidate(second) ? pair(code.get(first), second) : null;
            if (pair != null) {
                taken[i] = true;
                return pair;
            }
            read |= footprints.reads[i];
            written |= footprints.writes[i];
        }
        return code.get(first);
    }

    private @Nullable Instruction pair(Instruction first, Instruction second) {
        boolean firstIsX = first.opcode().in(Encoding.VOPD_X) != null;
        Instruction x = firstIsX ? first : second;
        Instruction y = firstIsX ? second : first;
        Opcode opcodeX = x.opcode().in(Encoding.VOPD_X);
        Opcode opcodeY = y.opcode().in(Encoding.VOPD_Y);
        if (opcodeX == null || opcodeY == null || (x.get(Role.DST) + y.get(Role.DST)) % 2 == 0) {
            return null;
        }
        boolean swaps = sharesBank(x, y, Role.SRC0, Role.SRC0) || sharesBank(x, y, Role.SRC1, Role.SRC1);
        if (swaps
                && (!isCommutable(y)
                        || sharesBank(x, y, Role.SRC0, Role.SRC1)
                        || sharesBank(x, y, Role.SRC1, Role.SRC0))) {
            return null;
        }
        Instruction halfY = y.copy().setOpcode(opcodeY);
        if (swaps) {
            halfY.set(Role.SRC0, y.get(Role.SRC1)).set(Role.SRC1, y.get(Role.SRC0));
        }
        Instruction pair = x.copy().setOpcode(opcodeX).pairWith(halfY);
        return pair.check() == null ? pair : null;
    }

    private boolean isCommutable(Instruction instruction) {
        return Operands.isVgpr(instruction.get(Role.SRC0))
                && machine.swapped(instruction.opcode()) == instruction.opcode();
    }

    /** Each of the four banks has one port for each source position. */
    private static boolean sharesBank(Instruction x, Instruction y, Role ofX, Role ofY) {
        return Operands.isVgpr(x.get(ofX)) && Operands.isVgpr(y.get(ofY)) && (x.get(ofX) - y.get(ofY)) % 4 == 0;
    }
}
