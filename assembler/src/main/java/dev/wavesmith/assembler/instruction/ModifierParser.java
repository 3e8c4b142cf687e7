package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Symbols;
import dev.wavesmith.isa.Symbols.Kind;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.List;

/** The modifiers that follow the operands, in any order. */
final class ModifierParser {
    private static final int BYPASS = 3;
    private static final int SYSTEM_SCOPE = 3;
    private static final int LONGEST_BIT_LIST = 4;

    private final InstructionSet set;
    private final Cursor in;
    private final ImmediateParser immediates;
    private final LanePatterns lanes;
    /** Where the temporal hint stands, and whether it was called BYPASS. */
    private int hintOffset;

    private boolean bypass;

    ModifierParser(InstructionSet set, Cursor in, ImmediateParser immediates) {
        this.set = set;
        this.in = in;
        this.immediates = immediates;
        lanes = new LanePatterns(set.target(), in);
    }

    /** Parses to the end of the statement. */
    void parse(Draft draft, Form form, boolean formatGiven) {
        Instruction instruction = draft.instruction;
        Field[] fields = form.modifiers;
        int given = 0;
        while (!in.atEnd()) {
            int start = in.at;
            int index = find(form);
            Field field = fields[index];
            if ((given >> index & 1) != 0 || (formatGiven && field.modifier() == Modifier.FORMAT)) {
                throw new SyntaxException(start, in.peekWord() + " is given twice");
            }
            given |= 1 << index;
            int value = value(draft, field);
            if (value != field.defaultValue() && !form.opcode.accepts(field.modifier(), value)) {
                throw new SyntaxException(
                        start,
                        String.valueOf(instruction.set(field.modifier(), value).check()));
            }
            instruction.set(field.modifier(), value);
            if (field.isDropped() && value != 0) {
                draft.warn(
                        start,
                        form.opcode + " has no bit for " + field.name() + " on "
                                + set.target().name() + "; it has no effect");
            }
            in.accept(',');
        }
        int missing = form.requiredModifiers & ~given;
        if (missing != 0) {
            Field field = fields[Integer.numberOfTrailingZeros(missing)];
            throw in.expected(field.notation() == Notation.DPP ? "a DPP control" : field.name());
        }
        if (given != 0
                && instruction.get(Modifier.TH) == BYPASS
                && !form.opcode.is(Trait.ATOMIC)
                && bypass != (instruction.get(Modifier.SCOPE) == SYSTEM_SCOPE)) {
            throw new SyntaxException(hintOffset, "this hint is called BYPASS at scope:SCOPE_SYS, and only there");
        }
    }

    boolean isAtLanePattern() {
        return lanes.isControl() || in.isWord("dpp8");
    }

    private int find(Form form) {
        Field[] fields = form.modifiers;
        in.at += in.isWord("inst_offset") && form.opcode.encoding().isFlat() ? "inst_".length() : 0;
        int length = in.wordEnd() - in.at;
        for (int index = 0; index < fields.length; index++) {
            Field field = fields[index];
            String name = field.name();
            boolean found = switch (field.notation()) {
                case OMOD -> in.isWord("mul") || in.isWord("div");
                case DPP -> lanes.isControl();
                case TEMPORAL_HINT -> in.isWord("th");
                default ->
                    name.length() == length
                            ? in.startsWith(in.at, name)
                            : field.notation() == Notation.FLAG
                                    && length == name.length() + 2
                                    && in.startsWith(in.at, "no")
                                    && in.startsWith(in.at + 2, name);
            };
            if (found) {
                return index;
            }
        }
        throw unknown(form);
    }

    private SyntaxException unknown(Form form) {
        boolean isOperand = in.wordEnd() == in.at || Cursor.isDigit(in.peek()) || new RegisterParser(in).startsHere();
        if (isOperand) {
            return in.error(
                    Cursor.isInWord(in.peek()) || in.peek() == '-'
                            ? "too many operands for " + form.opcode.mnemonic()
                            : "unexpected '" + in.slice(in.at, in.at + 1) + "'");
        }
        if (isAtLanePattern()) {
            return in.error(form.opcode + " has no DPP form that takes this on "
                    + set.target().name());
        }
        List<String> names = new ArrayList<>();
        for (Field field : form.modifiers) {
            names.add(
                    switch (field.notation()) {
                        case OMOD -> "mul, div";
                        case DPP -> "a DPP control";
                        case TEMPORAL_HINT -> "th";
                        default -> field.name();
                    });
        }
        return in.error("'" + in.peekWord() + "' is not a modifier of " + form.opcode + " on "
                + set.target().name()
                + (names.isEmpty() ? ", which has none" : ", which takes " + String.join(", ", names)));
    }

    private int value(Draft draft, Field field) {
        if (field.notation() == Notation.DPP) {
            return lanes.control();
        }
        int start = in.at;
        int length = in.wordEnd() - start;
        in.moveTo(start + length);
        if (field.notation() == Notation.FLAG) {
            return length == field.name().length() ? 1 : field.defaultValue();
        }
        in.expect(':');
        return switch (field.notation()) {
            case BITS -> bits(draft, field);
            case HEX_NUMBER -> field.modifier() == Modifier.DMASK ? channels(draft) : in.inRange(field.name(), 0, 15);
            case CHOICE -> choice(field);
            case OMOD -> outputModifier(in.startsWith(start, "div"));
            case BOUND_CONTROL -> boundControl();
            case DPP8 -> lanes.bracketedLanes(8, 3);
            case SWIZZLE -> lanes.swizzle();
            case BUFFER_FORMAT -> in.accept('[') ? symbolicFormat() : in.inRange("format", 0, 127);
            case DIMENSION -> dimension();
            case TEMPORAL_HINT -> temporalHint(draft.instruction.opcode());
            default -> in.inRange(field.name(), Integer.MIN_VALUE, Integer.MAX_VALUE);
        };
    }

    private int bits(Draft draft, Field field) {
        int start = in.at;
        in.expect('[');
        int value = field.defaultValue() & ~field.listedBits();
        int rest = field.listedBits();
        int count = 0;
        do {
            int bitStart = in.at;
            int bit = in.inRange("each member of " + field.name(), 0, 1);
            if (++count > LONGEST_BIT_LIST || (rest == 0 && bit != 0 && field.defaultValue() == 0)) {
                throw new SyntaxException(
                        bitStart, field.name() + " has " + Integer.bitCount(field.listedBits()) + " members here");
            }
            value |= bit * Integer.lowestOneBit(rest);
            rest &= rest - 1;
        } while (in.accept(','));
        in.expect(']');
        if (field.modifier() == Modifier.OP_SEL) {
            Instruction instruction = draft.instruction;
            if (instruction.opcode().isTied(Role.SRC2) && !instruction.opcode().accepts(Modifier.OP_SEL, 4)) {
                // The accumulator has no bit of its own: it must be in the destination's half.
                value ^= value >> 1 & 4;
            }
            if (((value ^ instruction.get(Modifier.OP_SEL)) & draft.namedHalves) != 0) {
                throw new SyntaxException(start, "op_sel disagrees with the halves that the operands name");
            }
            instruction.set(Modifier.HALF_NAMES, Math.min(1, instruction.get(Modifier.HALF_NAMES)));
            boolean halves = set.target().true16() && draft.namedWholes == 0;
            if (!halves && !instruction.opcode().is(Trait.WHOLE_REGISTER_OP_SEL)) {
                throw new SyntaxException(
                        start, "op_sel on " + instruction.opcode() + " needs half registers, such as v0.h");
            }
        }
        return value;
    }

    /** llc passes on whatever mask the IR had, so one with more than four bits is not an error. */
    private int channels(Draft draft) {
        int start = in.at;
        int mask = in.inRange("dmask", 0, Integer.MAX_VALUE);
        if (mask > 15) {
            draft.warn(start, "dmask has four bits; the others are ignored");
        }
        return mask & 15;
    }

    private int choice(Field field) {
        List<String> choices = field.choices();
        for (int value = 0; value < choices.size(); value++) {
            if (in.acceptWord(choices.get(value))) {
                return value;
            }
        }
        if (!Character.isUpperCase(in.peek())) {
            return in.inRange(field.name(), 0, choices.size() - 1);
        }
        throw in.expected("one of " + String.join(", ", choices));
    }

    private int outputModifier(boolean divides) {
        int start = in.at;
        long factor = in.absolute();
        if (factor != 1 && factor != 2 && (divides || factor != 4)) {
            throw new SyntaxException(start, divides ? "div must be 1 or 2" : "mul must be 1, 2 or 4");
        }
        return divides && factor == 2 ? 3 : (int) factor / 2;
    }

    /** Before gfx11, {@code bound_ctrl:0} is the old spelling of "read zero", which sets the bit. */
    private int boundControl() {
        int value = in.inRange("bound_ctrl", 0, 1);
        return set.target().generation().isBefore(Generation.GFX11) ? 1 : value;
    }

    private int dimension() {
        int value = set.symbols(Kind.DIMENSION).value("SQ_RSRC_IMG_" + in.peekWord());
        if (value < 0) {
            return immediates.symbol(Kind.DIMENSION, "an image dimension");
        }
        in.moveTo(in.wordEnd());
        return value;
    }

    private int temporalHint(Opcode opcode) {
        hintOffset = in.at;
        bypass = in.peekWord().endsWith("_BYPASS");
        if (in.acceptWord("TH_DEFAULT")
                || in.acceptWord("TH_LOAD_RT")
                || in.acceptWord("TH_STORE_RT")
                || in.acceptWord("TH_ATOMIC_RT")) {
            return 0;
        }
        if (opcode.is(Trait.ATOMIC)) {
            return immediates.symbol(Kind.ATOMIC_HINT, "an atomic's hint");
        }
        return opcode.is(Trait.STORE)
                ? immediates.symbol(Kind.STORE_HINT, "a store's hint")
                : immediates.symbol(Kind.LOAD_HINT, "a load's hint");
    }

    /** Parses the older spellings of a format, which stand before the scalar offset, if one is here. */
    boolean formatBeforeOffset(Instruction instruction) {
        if (set.target().generation().atLeast(Generation.GFX10)) {
            if (!in.acceptWord("format", ':')) {
                return false;
            }
            instruction.set(Modifier.FORMAT, in.inRange("format", 0, 127));
            in.accept(',');
            return true;
        }
        int data = -1;
        int number = -1;
        while (true) {
            if (data < 0 && in.acceptWord("dfmt", ':')) {
                data = in.inRange("dfmt", 0, 15);
            } else if (number < 0 && in.acceptWord("nfmt", ':')) {
                number = in.inRange("nfmt", 0, 7);
            } else {
                break;
            }
            in.accept(',');
        }
        instruction.set(Modifier.FORMAT, (data < 0 ? 1 : data) | Math.max(number, 0) << 4);
        return data >= 0 || number >= 0;
    }

    /** From gfx10 on, a data format and a number format stand for the unified format that has both names. */
    private int symbolicFormat() {
        int start = in.at;
        Symbols unified = set.symbols(Kind.FORMAT);
        if (in.startsWith(start, "BUF_FMT_")) {
            int value = immediates.symbol(Kind.FORMAT, "a buffer format");
            in.expect(']');
            return value;
        }
        int data = -1;
        int number = -1;
        do {
            if (number < 0 && (data >= 0 || in.startsWith(in.at, "BUF_NUM_"))) {
                number = immediates.symbol(Kind.NUMBER_FORMAT, "a number format");
            } else {
                data = immediates.symbol(Kind.DATA_FORMAT, "a data format");
            }
        } while ((data < 0 || number < 0) && in.accept(','));
        in.expect(']');
        data = data < 0 ? 1 : data;
        number = Math.max(number, 0);
        if (unified.names().isEmpty()) {
            return data | number << 4;
        }
        String name = (set.symbols(Kind.DATA_FORMAT).name(data) + "_"
                        + set.symbols(Kind.NUMBER_FORMAT).name(number))
                .replace("BUF_DATA_FORMAT", "BUF_FMT")
                .replace("BUF_NUM_FORMAT_", "");
        int value = data == 0 && number == 0 ? 0 : unified.value(name);
        if (value < 0) {
            throw new SyntaxException(start, set.target().name() + " has no format " + name);
        }
        return value;
    }
}
