package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.DppControls;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;

/** The modifiers that say which lane each lane reads: DPP controls and {@code swizzle(...)}. */
final class LanePatterns {
    private static final int FIRST_ROW_CONTROL = 0x100;
    private static final int LAST_CONTROL = 0x16f;

    private final Target target;
    private final Cursor in;

    LanePatterns(Target target, Cursor in) {
        this.target = target;
        this.in = in;
    }

    /** Whether the word here looks like a DPP control, of this target or another. */
    boolean isControl() {
        return in.isWord("quad_perm")
                || in.startsWith(in.at, "wave_")
                || (in.startsWith(in.at, "row_") && !in.isWord("row_mask"));
    }

    int control() {
        if (in.acceptWord("quad_perm", ':')) {
            return bracketedLanes(4, 2);
        }
        int start = in.at;
        String name = in.takeWord();
        long argument = in.accept(':') ? in.absolute() : -1;
        boolean known = false;
        for (int control = FIRST_ROW_CONTROL; control <= LAST_CONTROL; control++) {
            if (name.equals(DppControls.name(target, control))) {
                known = true;
                if (DppControls.argument(control) == argument) {
                    return control;
                }
            }
        }
        String problem = argument < 0 ? name + " needs a count after a colon" : name + " cannot be " + argument;
        throw new SyntaxException(start, known ? problem : target.name() + " has no DPP control " + name);
    }

    int bracketedLanes(int count, int bits) {
        in.expect('[');
        int value = lanes(count, bits);
        in.expect(']');
        return value;
    }

    private int lanes(int count, int bits) {
        int value = 0;
        for (int lane = 0; lane < count; lane++) {
            if (lane > 0) {
                in.expect(',');
            }
            value |= in.inRange("a lane", 0, (1 << bits) - 1) << (lane * bits);
        }
        return value;
    }

    int swizzle() {
        if (!in.acceptWord("swizzle", '(')) {
            return in.inRange("offset", 0, 0xffff);
        }
        int start = in.at;
        String mode = in.takeWord();
        if ((mode.equals("FFT") || mode.equals("ROTATE")) && target.generation().isBefore(Generation.GFX9)) {
            throw new SyntaxException(start, "the swizzle mode " + mode + " needs gfx9 or later");
        }
        in.expect(',');
        int value = switch (mode) {
            case "QUAD_PERM" -> 0x8000 | lanes(4, 2);
            case "BITMASK_PERM" -> bitMask();
            case "SWAP" -> groupSize(1, 16) << 10 | 31;
            case "REVERSE" -> (groupSize(2, 32) - 1) << 10 | 31;
            case "BROADCAST" -> {
                int group = groupSize(2, 32);
                in.expect(',');
                yield in.inRange("the lane", 0, group - 1) << 5 | (32 - group);
            }
            case "FFT" -> 0xe000 | in.inRange("the FFT swizzle", 0, 31);
            case "ROTATE" -> {
                int direction = in.inRange("the direction", 0, 1);
                in.expect(',');
                yield 0xc000 | direction << 10 | in.inRange("the number of lanes", 0, 31) << 5;
            }
            default ->
                throw new SyntaxException(
                        start, "expected QUAD_PERM, BITMASK_PERM, SWAP, REVERSE, BROADCAST, FFT or ROTATE");
        };
        in.expect(')');
        return value;
    }

    private int groupSize(int least, int most) {
        int start = in.at;
        int size = in.inRange("the group size", least, most);
        if (Integer.bitCount(size) != 1) {
            throw new SyntaxException(start, "the group size must be a power of two");
        }
        return size;
    }

    /** Five characters, one for each bit of the lane number: 0, 1, preserve or invert. */
    private int bitMask() {
        int value = 0;
        boolean valid = in.peek() == '"' && in.charAt(in.at + 6) == '"';
        for (int bit = 0; valid && bit < 5; bit++) {
            int character = in.charAt(in.at + 5 - bit);
            valid = "01pi".indexOf(character) >= 0;
            value |= (character == '1' ? 1 << 5 : character == 'p' ? 1 : character == 'i' ? 1 << 10 | 1 : 0) << bit;
        }
        if (!valid) {
            throw in.error("expected five of the characters 0, 1, p and i, in quotes");
        }
        in.moveTo(in.at + 7);
        return value;
    }
}
