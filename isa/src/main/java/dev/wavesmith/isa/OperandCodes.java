package dev.wavesmith.isa;

import static dev.wavesmith.isa.Operands.AGPR0;
import static dev.wavesmith.isa.Operands.EXEC;
import static dev.wavesmith.isa.Operands.EXECZ;
import static dev.wavesmith.isa.Operands.FLAT_SCRATCH;
import static dev.wavesmith.isa.Operands.FLOAT_HALF;
import static dev.wavesmith.isa.Operands.INV_2PI;
import static dev.wavesmith.isa.Operands.LDS_DIRECT;
import static dev.wavesmith.isa.Operands.LITERAL;
import static dev.wavesmith.isa.Operands.LITERAL64;
import static dev.wavesmith.isa.Operands.M0;
import static dev.wavesmith.isa.Operands.NULL;
import static dev.wavesmith.isa.Operands.TTMP0;
import static dev.wavesmith.isa.Operands.VCC;
import static dev.wavesmith.isa.Operands.VGPR0;
import static dev.wavesmith.isa.Operands.ZERO;

import dev.wavesmith.isa.tables.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Which operands a target has, and how its hardware numbers them. */
final class OperandCodes {
    private static final short[] CLASSES = classes();

    private final short[] toHardware = new short[VGPR0];
    private final short[] fromHardware = new short[VGPR0];
    private final boolean hasAgprs;
    /** One more than the code of the last VGPR. */
    final int vgprLimit;

    OperandCodes(Target target) {
        Generation generation = target.generation();
        hasAgprs = target.has(Feature.MAI);
        vgprLimit = Operands.vgprLimit(target);
        Arrays.fill(toHardware, (short) -1);
        Arrays.fill(fromHardware, (short) -1);
        same(0, target.addressableSgprs());
        same(VCC, 2);
        same(EXEC, 2);
        same(ZERO, 81);
        same(FLOAT_HALF, target.has(Feature.INV_2PI) ? 9 : 8);
        same(Operands.SCC, 1);
        same(LITERAL, 1);
        if (generation.isBefore(Generation.GFX9)) {
            map(Operands.TBA, 108, 4);
            map(TTMP0, 112, 12);
        } else {
            same(TTMP0, 16);
            same(Operands.SHARED_BASE, generation.isBefore(Generation.GFX11) ? 5 : 4);
        }
        if (generation.isBefore(Generation.GFX11)) {
            same(M0, target.has(Feature.NULL_REGISTER) ? 2 : 1);
            same(Operands.VCCZ, 2);
        } else {
            map(M0, 125, 1);
            map(NULL, 124, 1);
        }
        if (target.has(Feature.FLAT) && generation.isBefore(Generation.GFX10)) {
            map(FLAT_SCRATCH, generation == Generation.GFX7 ? 104 : 102, 2);
        }
        if (target.has(Feature.XNACK) && generation.isBefore(Generation.GFX10)) {
            map(Operands.XNACK_MASK, 104, 2);
        }
        // LLVM lets a dual instruction name it, although it is reserved on the processors that have those.
        if (target.has(Feature.LDS_DIRECT) || (target.has(Feature.VOPD) && !target.has(Feature.LITERAL64))) {
            same(LDS_DIRECT, 1);
        }
        if (target.has(Feature.LITERAL64)) {
            map(LITERAL64, 254, 1);
            same(Operands.FLAT_SCRATCH_BASE, 2);
        }
    }

    private void same(int first, int count) {
        map(first, first, count);
    }

    private void map(int operand, int hardware, int count) {
        for (int i = 0; i < count; i++) {
            toHardware[operand + i] = (short) (hardware + i);
            fromHardware[hardware + i] = (short) (operand + i);
        }
    }

    boolean exists(int operand) {
        return operand < VGPR0 ? toHardware[operand] >= 0 : operand < AGPR0 ? operand < vgprLimit : hasAgprs;
    }

    /** Ten bits: the hardware's nine, and one for an AGPR. A VGPR's bank is not among them. */
    int toHardware(int operand) {
        return operand < VGPR0 ? toHardware[operand] : (operand < AGPR0 ? 256 : 768) | operand & 255;
    }

    /** The inverse of {@link #toHardware}; -1 for a reserved number. */
    int fromHardware(int bits) {
        return (bits & 256) == 0 ? fromHardware[bits & 255] : (bits < 512 ? VGPR0 : AGPR0) + (bits & 255);
    }

    /** The one bit, such as {@link Layout#SGPR}, of the class that holds an operand. */
    static int classOf(int operand) {
        return operand < VGPR0 ? CLASSES[operand] : operand < AGPR0 ? Layout.VGPR : Layout.AGPR;
    }

    private static short[] classes() {
        short[] classes = new short[VGPR0];
        Arrays.fill(classes, 0, M0, (short) Layout.SGPR);
        Arrays.fill(classes, FLAT_SCRATCH, Operands.TMA_HI + 1, (short) Layout.SGPR);
        Arrays.fill(classes, EXEC, ZERO, (short) Layout.EXEC);
        Arrays.fill(classes, ZERO, ZERO + 81, (short) Layout.INLINE);
        Arrays.fill(classes, Operands.FLAT_SCRATCH_BASE, FLOAT_HALF, (short) Layout.STATE);
        Arrays.fill(classes, FLOAT_HALF, INV_2PI + 1, (short) Layout.INLINE);
        Arrays.fill(classes, EXECZ - 1, LDS_DIRECT, (short) Layout.STATE);
        classes[M0] = Layout.M0;
        classes[NULL] = Layout.NULL;
        classes[Operands.OFF] = Layout.OFF;
        classes[LDS_DIRECT] = Layout.LDS_DIRECT;
        classes[LITERAL] = Layout.LITERAL;
        classes[LITERAL64] = Layout.LITERAL64;
        return classes;
    }

    static String describe(Field field) {
        if (field.isFixed()) {
            return field.defaultValue != VCC ? "a literal" : field.dwords == 1 ? "vcc_lo" : "vcc";
        }
        List<String> kinds = new ArrayList<>();
        int[] classes = {Layout.VGPR, Layout.AGPR, Layout.SGPR, Layout.INLINE, Layout.LITERAL, Layout.OFF};
        String[] words = {"a VGPR", "an AGPR", "an SGPR", "an inline constant", "a literal", "off"};
        for (int i = 0; i < classes.length; i++) {
            if ((field.accepts & classes[i]) != 0) {
                kinds.add(words[i]);
            }
        }
        if ((field.accepts & Layout.SGPR) == 0 && (field.accepts & (Layout.M0 | Layout.NULL)) != 0) {
            kinds.add(0, (field.accepts & Layout.M0) != 0 ? "m0" : "null");
        }
        String last = kinds.remove(kinds.size() - 1);
        return kinds.isEmpty() ? last : String.join(", ", kinds) + " or " + last;
    }
}
