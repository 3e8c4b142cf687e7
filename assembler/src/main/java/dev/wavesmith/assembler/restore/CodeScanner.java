package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.restore.Part.Reference;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.KernelCodeField;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the instructions of a code section, and turns their branch offsets and addresses into expressions. */
final class CodeScanner {
    /** How many instructions after {@code s_getpc_b64} may pass before its result is used. */
    private static final int WINDOW = 32;

    private static final int FAULTY_BRANCH_OFFSET = 0x3f;

    private record Step(long offset, Instruction instruction, long constant) {
        long literalOffset() {
            return offset + 4;
        }
    }

    private final Program program;
    private final Part part;
    private final Target target;
    private final InstructionText text;

    CodeScanner(Program program, Part part, Target target, InstructionText text) {
        this.program = program;
        this.part = part;
        this.target = target;
        this.text = text;
    }

    void scan() {
        for (long start = 0, end; start < part.bytes.length; start = end) {
            Long next = part.symbols.higherKey(start);
            end = next != null ? next : part.bytes.length;
            long first = start + dataAt(start, end);
            if (first < end) {
                part.code.put(first, end);
                scanRun(first, end);
            }
        }
    }

    /** How many bytes at the start of a run the symbols there mark as data. */
    private long dataAt(long start, long end) {
        for (Symbol symbol : part.symbols.getOrDefault(start, List.of())) {
            if (CodeObject.isKernelHeader(symbol)) {
                return KernelCodeField.HEADER_SIZE;
            }
            if (symbol.type() == Elf.STT_OBJECT) {
                return symbol.size() > 0 && symbol.size() < end - start ? symbol.size() : end - start;
            }
        }
        return 0;
    }

    private void scanRun(long start, long end) {
        for (long at = start; at < end; ) {
            Instruction instruction = decode(at, end);
            if (instruction == null) {
                at += 4;
                continue;
            }
            if (instruction.opcode().is(Trait.BRANCH)) {
                nameDestination(at, instruction);
            } else if (instruction.opcode().key().text().equals("s_getpc_b64")
                    && !followProgramCounter(at + 4, end, instruction.get(Role.DST))) {
                part.looseProgramCounters.add(at);
            } else if (instruction.hasLiteral() && !part.references.isEmpty()) {
                nameLiteral(at, instruction);
            }
            at += instruction.size();
        }
    }

    private @Nullable Instruction decode(long at, long end) {
        return target.instructions().decodeLoosely(part.bytes, (int) at, (int) end);
    }

    private void nameDestination(long at, Instruction branch) {
        int words = (short) branch.get(Modifier.IMMEDIATE);
        long destination = at + 4 + 4L * words;
        Reference reference = part.references.get(at);
        if (reference != null && reference.type() == RelocationType.REL16) {
            part.operands.put(at, program.expression(reference, 0));
            part.references.remove(at);
        } else if (destination >= 0
                && destination <= part.size()
                && !(words == FAULTY_BRANCH_OFFSET && target.has(Feature.GFX10_1_HAZARDS))) {
            part.operands.put(at, program.nameOf(part, destination));
        }
    }

    private void nameLiteral(long at, Instruction instruction) {
        int size = instruction.get(Role.SRC0) == Operands.LITERAL64 || instruction.get(Role.SRC1) == Operands.LITERAL64
                ? 8
                : 4;
        long literal = at + instruction.size() - size;
        Reference reference = part.references.get(literal);
        if (reference != null
                && reference.type() != RelocationType.REL16
                && text.isExact(instruction, part.bytes, (int) at)) {
            // A bare symbol in a literal would count from the literal; a subtraction keeps it absolute.
            String absolute = reference.type() == RelocationType.ABS32 ? "-0" : "";
            String expression = program.expression(reference, 0) + absolute;
            part.operands.put(at, reference.type() == RelocationType.ABS64 ? "(" + expression + ")-0" : expression);
            part.references.remove(literal);
        }
    }

    /** Looks for the additions that turn the program counter in a register pair into an address. */
    private boolean followProgramCounter(long counter, long end, int pair) {
        Step low = null;
        long at = counter;
        for (int i = 0; i < WINDOW; i++) {
            Instruction instruction = decode(at, end);
            if (instruction == null || instruction.opcode().is(Trait.BRANCH)) {
                return false;
            }
            String key = instruction.opcode().key().text();
            boolean subtracts = key.equals("s_sub_u32") || key.equals("s_subb_u32");
            if (low == null && (key.equals("s_add_u32") || key.equals("s_sub_u32"))) {
                low = step(at, instruction, pair, subtracts);
            } else if (low != null
                    && key.equals(
                            low.instruction.opcode().key().text().equals("s_add_u32") ? "s_addc_u32" : "s_subb_u32")) {
                Step high = step(at, instruction, pair + 1, subtracts);
                return high != null && nameAddress(counter, low, high, subtracts);
            } else if (low == null && key.equals("s_add_nc_u64")) {
                Step whole = step(at, instruction, pair, false);
                return whole != null && nameAddress(counter, whole, null, false);
            }
            at += instruction.size();
        }
        return false;
    }

    /** The instruction with its constant, if its operands are that register and a constant. */
    private static @Nullable Step step(long at, Instruction instruction, int register, boolean subtracts) {
        int first = instruction.get(Role.SRC0);
        int second = instruction.get(Role.SRC1);
        int other = first == register ? second : second == register && !subtracts ? first : Operands.OFF;
        if (Operands.isLiteral(other)) {
            return new Step(
                    at, instruction, other == Operands.LITERAL64 ? instruction.literal64() : instruction.literal());
        }
        return Operands.isInlineConstant(other)
                ? new Step(at, instruction, (int) Operands.constantBits(other, ValueType.I32))
                : null;
    }

    private boolean nameAddress(long counter, Step low, @Nullable Step high, boolean subtracts) {
        if (!low.instruction.hasLiteral()) {
            return false;
        }
        Reference relocated = part.references.get(low.literalOffset());
        if (relocated != null) {
            return keepRelocation(counter, low)
                    && (high == null || !high.instruction.hasLiteral() || keepRelocation(counter, high));
        }
        long distance = high == null ? low.constant : high.constant << 32 | low.constant & 0xffffffffL;
        long offset = counter + (subtracts ? -distance : distance);
        if (offset >= 0 && offset <= part.size()) {
            String from = part.label(counter);
            String to = program.nameOf(part, offset);
            String difference = subtracts ? from + "-" + to : to + "-" + from;
            part.operands.put(low.offset, high == null ? difference : "(" + difference + ")&0xffffffff");
            if (high != null && high.instruction.hasLiteral()) {
                part.operands.put(high.offset, "(" + difference + ")>>32");
            }
            return true;
        }
        return program.object.isLinked()
                && !subtracts
                && nameLinkedAddress(counter, low, high, part.header.address() + offset);
    }

    private boolean nameLinkedAddress(long counter, Step low, @Nullable Step high, long address) {
        Reference slot = program.gotSlots.get(address);
        Part home = slot != null ? slot.part() : program.partAt(address, true);
        if (slot == null && home == null) {
            return false;
        }
        String symbol = slot != null ? slot.symbol() : null;
        long addend = slot != null ? slot.addend() : home != null ? address - home.header.address() : 0;
        RelocationType lowType = slot != null
                ? high == null ? RelocationType.GOTPCREL : RelocationType.GOTPCREL32_LO
                : low.instruction.size() > 8 ? RelocationType.REL64 : RelocationType.REL32_LO;
        setRelative(counter, low, new Reference(lowType, symbol, home, addend), 0);
        if (high != null && high.instruction.hasLiteral()) {
            RelocationType highType = slot != null ? RelocationType.GOTPCREL32_HI : RelocationType.REL32_HI;
            setRelative(counter, high, new Reference(highType, symbol, home, addend), 0);
        }
        return true;
    }

    private boolean keepRelocation(long counter, Step step) {
        Reference reference = part.references.get(step.literalOffset());
        if (reference == null || !reference.type().isRelativeToPlace() || reference.type() == RelocationType.REL16) {
            return false;
        }
        part.references.remove(step.literalOffset());
        setRelative(counter, step, reference, step.literalOffset() - counter);
        return true;
    }

    /** The addend is spelled as the literal's distance from the program counter, so code may be put in between. */
    private void setRelative(long counter, Step step, Reference reference, long bias) {
        part.operands.put(step.offset, program.expression(reference, bias) + "+(.+4-" + part.label(counter) + ")");
    }
}
