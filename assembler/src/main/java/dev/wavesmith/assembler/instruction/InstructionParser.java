package dev.wavesmith.assembler.instruction;

import dev.wavesmith.assembler.instruction.Form.Suffix;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Turns the text of one instruction into a legal {@link Instruction}. It reads the text as each of the mnemonic's
 * encodings in turn, shortest first, and reports the fault of the one that got furthest. One parser serves one thread.
 */
public final class InstructionParser {
    private static final Suffix[] SUFFIXES = Suffix.values();

    private final InstructionSet set;
    private final Cursor in;
    private final OperandParser operands;
    private final ImmediateParser immediates;
    private final ModifierParser modifiers;
    private final Spelling spelling;
    private final Form[] @Nullable [] formsBySpelling;
    private final Draft first;
    private final Draft second;
    /** Asked for wave64 on a processor that has only wave32, LLVM takes the text of both. This reads the other. */
    private final @Nullable InstructionParser wave32;

    private Draft result;
    private boolean isChecked = true;

    /** The ending of the mnemonic that was looked up last. */
    private Suffix suffix = Suffix.NONE;

    private @Nullable SyntaxException bestFault;
    private int bestProgress;

    public InstructionParser(Target target, Expressions expressions) {
        set = target.instructions();
        in = new Cursor(expressions);
        operands = new OperandParser(set, in);
        immediates = new ImmediateParser(set, in);
        modifiers = new ModifierParser(set, in, immediates);
        spelling = new Spelling(target);
        formsBySpelling = new Form[set.spellingLimit()][];
        first = new Draft(set.opcode(0));
        second = new Draft(set.opcode(0));
        result = first;
        boolean both = target.waveSize() == 64 && !target.has(Feature.WAVE64);
        wave32 = both ? new InstructionParser(target.with("-wavefrontsize64"), expressions) : null;
    }

    /**
     * Parses from the mnemonic to the end of the statement, which holds no comment.
     *
     * @return an instruction that the next call overwrites
     * @throws SyntaxException if the text is no legal instruction
     */
    public Instruction parse(byte[] text, int start, int end) {
        OdditiesParser.Ending ending = OdditiesParser.find(text, start, end);
        isChecked = ending == null || !ending.oddities().isUnchecked();
        return ending == null
                ? parsePlain(text, start, end)
                : ending.applyTo(parsePlain(text, start, ending.start()), set);
    }

    private Instruction parsePlain(byte[] text, int start, int end) {
        if (wave32 == null) {
            return match(text, start, end);
        }
        try {
            result = wave32.first;
            return wave32.match(text, start, end);
        } catch (SyntaxException notWave32) {
            result = first;
            return match(text, start, end);
        }
    }

    private Instruction match(byte[] text, int start, int end) {
        in.text = text;
        in.end = end;
        in.moveTo(start);
        int mnemonic = in.at;
        Form[] forms = mnemonic();
        int body = in.at;
        bestFault = null;
        if (forms[0].opcode.encoding().isDual()) {
            return dual(forms, mnemonic);
        }
        for (Form form : forms) {
            if (suffix != Suffix.NONE && suffix != form.suffix) {
                continue;
            }
            if (attempt(form, false, mnemonic, body)
                    || (form.hasShortSpelling && attempt(form, true, mnemonic, body))) {
                return first.instruction;
            }
        }
        String name = forms[0].opcode.mnemonic();
        throw bestFault != null
                ? bestFault
                : new SyntaxException(
                        mnemonic,
                        name + " has no " + (suffix == Suffix.NONE ? "such" : suffix.text) + " form on "
                                + set.target().name());
    }

    /** The expression that the last instruction's literal or branch offset waits for, or null. */
    public @Nullable Object unresolved() {
        return result.unresolved;
    }

    /** The size of the field that waits for it: 2 for a branch offset, else 4 or 8. */
    public int unresolvedBytes() {
        for (Field field : result.instruction.opcode().operands()) {
            if (result.instruction.get(field.role()) == Operands.LITERAL64) {
                return 8;
            }
        }
        return result.instruction.opcode().is(Trait.BRANCH) ? 2 : 4;
    }

    /** A warning about the last instruction, or null. */
    public @Nullable String warning() {
        return result.warning;
    }

    public int warningOffset() {
        return result.warningOffset;
    }

    private Form[] mnemonic() {
        int start = in.at;
        int end = in.wordEnd();
        if (end == start) {
            throw in.expected("an instruction");
        }
        suffix = suffixBefore(start, end);
        int found = set.spelling(in.text, start, end - suffix.text.length());
        if (found < 0) {
            throw in.error(spelling.unknownMnemonic(in.slice(start, end - suffix.text.length())));
        }
        in.moveTo(end);
        Form[] forms = formsBySpelling[found];
        if (forms == null) {
            List<Opcode> opcodes = set.spelled(found);
            forms = new Form[opcodes.size()];
            for (int i = 0; i < forms.length; i++) {
                forms[i] = new Form(opcodes.get(i));
            }
            formsBySpelling[found] = forms;
        }
        return forms;
    }

    private Suffix suffixBefore(int start, int end) {
        byte[] text = in.text;
        if (end - start > 5 && ((text[end - 3] | 32) == 'e' || (text[end - 3] | 32) == 'd')) {
            for (Suffix candidate : SUFFIXES) {
                int length = candidate.text.length();
                int matched = 0;
                while (matched < length
                        && end - start > length
                        && (text[end - length + matched] | 32) == (candidate.text.charAt(matched) | 32)) {
                    matched++;
                }
                if (matched == length) {
                    return candidate;
                }
            }
        }
        return Suffix.NONE;
    }

    private boolean attempt(Form form, boolean shortSpelling, int mnemonic, int body) {
        Encoding encoding = form.opcode.encoding();
        in.at = body;
        boolean hasLanes = form.suffix == Suffix.DPP || form.suffix == Suffix.E64_DPP;
        if (hasLanes && encoding.isDpp8() != (in.find("dpp8") >= 0)) {
            return false;
        }
        try {
            read(first, form, shortSpelling);
        } catch (SyntaxException fault) {
            boolean lacksControl =
                    hasLanes && in.atEnd() && suffix == Suffix.NONE && first.instruction.get(Modifier.DPP_CTRL) == 0xe4;
            boolean meantForDpp = !hasLanes && modifiers.isAtLanePattern();
            record(fault, lacksControl ? -1 : meantForDpp ? 0 : Math.max(in.at, fault.offset()), encoding);
            return false;
        }
        String reason = isChecked ? first.instruction.check() : null;
        if (reason != null) {
            record(new SyntaxException(mnemonic, reason), in.end + 1, encoding);
        }
        return reason == null;
    }

    /** Of two faults equally far in, VOP3's says more: it is the encoding with the fewest limits. */
    private void record(SyntaxException fault, int progress, Encoding encoding) {
        if (bestFault == null
                || progress > bestProgress
                || (progress == bestProgress
                        && encoding.base() == Encoding.VOP3
                        && fault.offset() >= bestFault.offset())) {
            bestFault = fault;
            bestProgress = progress;
        }
    }

    private void read(Draft draft, Form form, boolean shortSpelling) {
        draft.start(form.opcode);
        Instruction instruction = draft.instruction;
        int start = in.at;
        boolean formatGiven = false;
        for (Field field : form.operands) {
            if ((shortSpelling && form.canOmit(field)) || isLeftOff(field)) {
                continue;
            }
            if (in.atEnd()) {
                throw in.error("too few operands: " + form.opcode.mnemonic() + " needs " + OperandParser.nameOf(field)
                        + " next");
            }
            if (!field.isOperand()) {
                instruction.set(field.modifier(), immediates.parse(draft, field));
            } else if (field.notation() == Notation.OPERAND) {
                formatGiven |= field.role() == Role.SOFFSET
                        && form.opcode.has(Modifier.FORMAT)
                        && modifiers.formatBeforeOffset(instruction);
                operands.parse(draft, field);
            } else if (field.notation() == Notation.ADDRESSES) {
                operands.addresses(draft, field);
            } else {
                operands.scalarOffset(draft, field);
            }
            in.accept(',');
        }
        if (!in.atEnd() || form.requiredModifiers != 0) {
            modifiers.parse(draft, form, formatGiven);
        }
        if (form.opcode.encoding() == Encoding.EXP && instruction.get(Modifier.COMPRESSED) != 0) {
            // The text repeats each of the two packed sources.
            instruction
                    .set(Role.SRC1, instruction.get(Role.SRC2))
                    .set(Role.SRC2, Operands.OFF)
                    .set(Role.SRC3, Operands.OFF);
            return;
        }
        checkSizes(draft);
        checkHalves(draft, start);
    }

    /** Whether an operand that can end the list is absent. */
    private boolean isLeftOff(Field field) {
        if (field.isOptional()) {
            return field.role() != Role.DST && !operands.isAtRegister();
        }
        if (field.notation() == Notation.SCALAR_OFFSET) {
            return in.atEnd() || in.isWord("glc") || in.isWord("dlc");
        }
        return field.notation() == Notation.OPTIONAL_COUNT && in.atEnd();
    }

    private void checkSizes(Draft draft) {
        for (int i = 0; i < draft.sizedCount; i++) {
            int needed = draft.instruction.dwords(draft.sizedRoles[i]);
            if (needed != draft.sizes[i]) {
                throw wrongSize(draft, i, needed);
            }
        }
    }

    private SyntaxException wrongSize(Draft draft, int index, int needed) {
        Field field = draft.instruction.opcode().operand(draft.sizedRoles[index]);
        String name = field.role().name().toLowerCase(Locale.ROOT);
        String message = name + " must be " + (needed == 1 ? "one register" : needed + " registers") + ", not "
                + draft.sizes[index];
        if (needed == 0) {
            message = "a vector address needs offen or idxen";
        } else if (field.type() == ValueType.LANE_MASK) {
            message += ", as a lane mask in wave" + set.target().waveSize();
        } else if (needed != field.dwords()) {
            message += ", given the other operands and the modifiers";
        }
        return new SyntaxException(draft.sizeOffsets[index], message);
    }

    private static void checkHalves(Draft draft, int offset) {
        if (draft.namedWholes != 0
                && (draft.namedHalves != 0 || draft.instruction.opcode().is(Trait.ONLY_HALVES))) {
            throw new SyntaxException(offset, "each 16-bit VGPR here must name its half, as v0.l does");
        }
    }

    /** VOPD is tried before VOPD3. */
    private Instruction dual(Form[] xForms, int mnemonic) {
        int end = in.end;
        int xBody = in.at;
        int separator = in.find("::");
        if (separator < 0) {
            throw new SyntaxException(end, "expected '::' and the second half of the dual instruction");
        }
        in.moveTo(separator + 2);
        int yMnemonic = in.at;
        Form[] yForms = mnemonic();
        int yBody = in.at;
        for (Form x : xForms) {
            for (Form y : yForms) {
                Encoding encoding = x.opcode.encoding();
                boolean paired = (encoding == Encoding.VOPD_X && y.opcode.encoding() == Encoding.VOPD_Y)
                        || (encoding == Encoding.VOPD3_X && y.opcode.encoding() == Encoding.VOPD3_Y);
                if (!paired) {
                    continue;
                }
                try {
                    in.at = xBody;
                    in.end = separator;
                    read(first, x, false);
                    in.at = yBody;
                    in.end = end;
                    read(second, y, false);
                    return pair(mnemonic);
                } catch (SyntaxException fault) {
                    record(fault, Math.max(in.at, fault.offset()), encoding);
                }
            }
        }
        boolean hasX = xForms.length > 1 && xForms[1].opcode.encoding() == Encoding.VOPD_X;
        throw bestFault != null
                ? bestFault
                : new SyntaxException(
                        hasX ? yMnemonic : mnemonic,
                        "this instruction cannot be the " + (hasX ? "second" : "first") + " half of this pair");
    }

    private Instruction pair(int mnemonic) {
        if (first.hasLiteral && second.hasLiteral && (first.unresolved != null || second.unresolved != null)) {
            throw new SyntaxException(mnemonic, "the halves of a dual instruction share one literal");
        }
        first.instruction.pairWith(second.instruction);
        String reason = isChecked ? first.instruction.check() : null;
        if (reason != null) {
            throw new SyntaxException(mnemonic, reason);
        }
        if (second.unresolved != null) {
            first.unresolved = second.unresolved;
        }
        return first.instruction;
    }
}
