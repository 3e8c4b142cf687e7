package dev.wavesmith.lint;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints a code object's instructions with labels for branch offsets, and symbols for the literals that address them. */
public final class SymbolicText {
    private static final String VGPR = "v(?:\\d++(?:\\.[lh])?|\\[\\d++:\\d++])";
    private static final Pattern BANKED = Pattern.compile("\\b" + VGPR + " /\\*(" + VGPR + ")\\*/");

    private final CodeObject object;
    /** In a relocatable object, by section and offset; in a linked one, the GOT's slots by address. */
    private final Map<Long, String> relocated = new HashMap<>();

    private final NavigableMap<Long, ElfFile.Symbol> byAddress = new TreeMap<>();

    /** The distances that a relocatable object gives from the start of a section, as it does for what is not global. */
    private final Map<Long, Local> local = new HashMap<>();

    /** In a relocatable object, by section and offset. */
    private final Map<Long, String> names = new HashMap<>();

    private record Local(int section, long addend, String specifier) {}

    public SymbolicText(CodeObject object) {
        this.object = object;
        ElfFile elf = object.elf();
        for (ElfFile.Section table : elf.sections()) {
            if (table.isRelocationTable() && table.link() != 0) {
                List<ElfFile.Symbol> symbols = elf.symbols(elf.section(table.link()));
                for (ElfFile.Relocation relocation : elf.relocations(table)) {
                    if (relocation.symbolIndex() > 0 && relocation.symbolIndex() < symbols.size()) {
                        note(table.info(), relocation, symbols.get(relocation.symbolIndex()));
                    }
                }
            }
        }
        for (ElfFile.Symbol symbol : elf.symbols()) {
            boolean isThing = symbol.type() == Elf.STT_FUNC || symbol.type() == Elf.STT_OBJECT;
            if (object.isLinked() && symbol.isInSection() && isThing) {
                byAddress.putIfAbsent(symbol.value(), symbol);
            } else if (isThing) {
                names.put((long) symbol.section() << 32 | symbol.value(), symbol.name());
            } else if (symbol.type() == Elf.STT_NOTYPE) {
                names.putIfAbsent((long) symbol.section() << 32 | symbol.value(), symbol.name());
            }
        }
    }

    private void note(int section, ElfFile.Relocation relocation, ElfFile.Symbol symbol) {
        String name = symbol.name();
        if (object.isLinked()) {
            relocated.put(relocation.offset(), quoted(name));
            return;
        }
        RelocationType type = RelocationType.of(relocation.type());
        String specifier = type == null || type.specifier().isEmpty() ? "" : "@" + type.specifier();
        if (symbol.type() == Elf.STT_SECTION
                && symbol.isInSection()
                && (type == RelocationType.REL32_LO
                        || type == RelocationType.REL32_HI
                        || type == RelocationType.REL64)) {
            local.put(
                    (long) section << 32 | relocation.offset(),
                    new Local(symbol.section(), relocation.addend(), specifier));
        }
        relocated.put(
                (long) section << 32 | relocation.offset(), quoted(name) + specifier + signed(relocation.addend()));
    }

    private static String signed(long addend) {
        return addend == 0 ? "" : (addend > 0 ? "+" : "") + addend;
    }

    /** A symbol as assembly spells it. */
    public static String quoted(String name) {
        boolean plain = name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '$');
        return plain ? name : '"' + name + '"';
    }

    /** The label of the block that starts at an instruction's tag. */
    public static String label(Routine routine, int tag) {
        return ".L" + Long.toHexString(routine.base() + tag);
    }

    /** Puts each VGPR that a comment names after {@code s_set_vgpr_msb} in the place of the one that is encoded. */
    public static String withRealRegisters(String line) {
        return line.contains("/*v") ? BANKED.matcher(line).replaceAll("$1") : line;
    }

    /** The text of each instruction of a block, with its real VGPRs. */
    public List<String> lines(Routine routine, int block) {
        MachineFunction function = routine.code().function();
        Map<Integer, Long> counters = new HashMap<>();
        List<String> lines = new ArrayList<>();
        int lastCounter = -1;
        for (Instruction instruction : function.block(block)) {
            int next = instruction.tag() + instruction.size();
            int literal = next - instruction.literalBytes();
            String symbolic = null;
            if (!object.isLinked()) {
                int field = instruction.opcode().is(Trait.BRANCH) ? instruction.tag() : literal;
                long place = (long) routine.sectionIndex() << 32 | field;
                lastCounter = instruction.opcode().is(Key.S_GETPC_B64) ? next : lastCounter;
                symbolic = lastCounter < 0 ? null : localName(local.get(place), field - lastCounter);
                symbolic = symbolic != null ? symbolic : relocated.get(place);
            } else if (instruction.opcode().is(Key.S_GETPC_B64)) {
                counters.put(instruction.get(Role.DST), routine.base() + next);
            } else if ((instruction.opcode().is(Key.S_ADD_U32)
                            || instruction.opcode().is(Key.S_ADD_NC_U64))
                    && instruction.hasLiteral()) {
                Long counter = counters.remove(instruction.get(Role.SRC0));
                symbolic = counter == null
                        ? null
                        : symbolAt(
                                counter + instruction.literal(),
                                routine.base() + literal - counter,
                                instruction.literalBytes() == 8);
            }
            if (symbolic == null && instruction.opcode().is(Trait.BRANCH)) {
                symbolic = label(routine, next + 4 * (short) instruction.get(Modifier.IMMEDIATE));
            }
            lines.add(withRealRegisters(Routine.text(instruction, symbolic)));
        }
        return lines;
    }

    /** The addend includes the field's distance from the program counter that was read. */
    private @Nullable String localName(@Nullable Local reference, int distance) {
        if (reference == null) {
            return null;
        }
        long offset = reference.addend - distance;
        String name = names.get((long) reference.section << 32 | offset);
        if (name == null
                && offset >= 0
                && object.elf().section(reference.section).isCode()) {
            name = ".L" + Long.toHexString(offset);
        }
        return name == null ? null : quoted(name) + reference.specifier + signed(distance);
    }

    private @Nullable String symbolAt(long address, long addend, boolean isWide) {
        String slot = relocated.get(address);
        if (slot != null) {
            return slot + (isWide ? "@gotpcrel" : "@gotpcrel32@lo") + signed(addend);
        }
        Map.Entry<Long, ElfFile.Symbol> below = byAddress.floorEntry(address);
        if (below == null
                || address - below.getKey() >= Math.max(1, below.getValue().size())) {
            return null;
        }
        return quoted(below.getValue().name())
                + (isWide ? "@rel64" : "@rel32@lo")
                + signed(addend + address - below.getKey());
    }
}
