package dev.wavesmith.lint;

import dev.wavesmith.analysis.DecodedFunction.Reference;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.assembler.Assembly.Position;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Trait;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows that an edited source has the old instructions, and that each branch, address and symbol still means the same place. */
final class Proof {
    private static final int KERNEL_ALIGNMENT = 256;

    /** The stretches of the old code that must keep their length. */
    static final class Breaks {
        private final Map<String, BitSet> dwords = new HashMap<>();

        boolean isEmpty() {
            return dwords.isEmpty();
        }

        boolean covers(Place place) {
            BitSet marked = dwords.get(place.section());
            return marked != null && marked.get((int) place.address() / 4);
        }

        /** A mend goes in front of an instruction, so one at the lower end is covered too. */
        private void add(String section, long from, long to) {
            dwords.computeIfAbsent(section, unused -> new BitSet())
                    .set((int) Math.max(0, Math.min(from, to)) / 4, (int) Math.max(0, Math.max(from, to)) / 4 + 1);
        }
    }

    /** Where a statement of the old code went: the first of the mends in front of it, and itself. */
    private record Moved(long label, long instruction) {}

    /** What is compared of one object. */
    private static final class Contents {
        final ElfFile elf;
        final Map<String, Map<Integer, Instruction>> instructions = new HashMap<>();
        final Map<String, Map<Integer, Set<Reference>>> references = new HashMap<>();
        final Set<String> kernels = new HashSet<>();

        Contents(CodeInput input) {
            elf = input.object().elf();
            input.object().kernels().forEach(kernel -> kernels.add(kernel.name()));
            RoutineFinder.forEachEntry(input, routine -> {
                MachineFunction function = routine.code().whole();
                Map<Integer, Instruction> byOffset =
                        instructions.computeIfAbsent(routine.section(), unused -> new HashMap<>());
                for (int block = 0; block < function.blockCount(); block++) {
                    function.block(block).forEach(instruction -> byOffset.put(instruction.tag(), instruction));
                }
                Map<Integer, Set<Reference>> named =
                        references.computeIfAbsent(routine.section(), unused -> new HashMap<>());
                routine.code()
                        .references()
                        .forEach(reference -> named.computeIfAbsent(reference.from(), unused -> new HashSet<>())
                                .add(reference));
            });
        }

        long size(String section) {
            ElfFile.Section found = elf.section(section);
            return found == null ? 0 : found.size();
        }
    }

    private final SourceMap map;
    private final Contents old;
    private final Map<String, NavigableMap<Long, Moved>> moves = new HashMap<>();
    private Breaks breaks = new Breaks();

    Proof(CodeInput input, SourceMap map) {
        this.map = map;
        old = new Contents(input);
    }

    Breaks compare(CodeInput edited, Edits edits) {
        breaks = new Breaks();
        Contents now = new Contents(edited);
        if (!pairStatements(Objects.requireNonNull(edited.sourceMap()).positions(), edits, now)
                || now.elf.symbols().size() != old.elf.symbols().size()) {
            old.instructions.keySet().forEach(this::breakWhole);
            return breaks;
        }
        for (String section : moves.keySet()) {
            compareInstructions(section, now, edits);
            compareReferences(section, now);
        }
        compareSymbols(now);
        compareAddressesInData(now);
        return breaks;
    }

    private void breakWhole(String section) {
        breaks.add(section, 0, old.size(section));
    }

    /** False if the source now has other statements, as a condition on an address can bring about. */
    private boolean pairStatements(List<Position> positions, Edits edits, Contents now) {
        moves.clear();
        int next = 0;
        for (Position position : map.positions()) {
            int own = next + (position.expanded() ? 0 : edits.insertedBefore(position.sourceOffset()));
            if (own >= positions.size() || !positions.get(own).section().equals(position.section())) {
                return false;
            }
            moves.computeIfAbsent(position.section(), unused -> new TreeMap<>())
                    .put(
                            position.offset(),
                            new Moved(
                                    positions.get(next).offset(),
                                    positions.get(own).offset()));
            next = own + 1;
        }
        moves.forEach(
                (section, moved) -> moved.put(old.size(section), new Moved(now.size(section), now.size(section))));
        return next == positions.size();
    }

    /** Where an old offset may be now. Between two statements it counts from either, as padding may lie on one side. */
    private long[] placesOf(String section, long offset) {
        NavigableMap<Long, Moved> moved = moves.get(section);
        if (moved == null) {
            return new long[] {offset, offset};
        }
        Map.Entry<Long, Moved> below = moved.floorEntry(offset);
        Map.Entry<Long, Moved> above = moved.ceilingEntry(offset);
        long fromBelow = below == null ? offset : below.getValue().instruction + offset - below.getKey();
        return new long[] {fromBelow, above == null ? fromBelow : above.getValue().label - (above.getKey() - offset)};
    }

    private boolean isSamePlace(String section, long offset, long now) {
        long[] places = placesOf(section, offset);
        return now == places[0] || now == places[1];
    }

    /** A literal or a branch's offset may differ, since an expression of labels can give it; the references check those. */
    private void compareInstructions(String section, Contents now, Edits edits) {
        Map<Integer, Instruction> edited = now.instructions.getOrDefault(section, Map.of());
        old.instructions.getOrDefault(section, Map.of()).forEach((offset, instruction) -> {
            Position statement = map.find(section, offset);
            if (statement == null
                    ? instruction.opcode().is(Key.S_NOP) || instruction.opcode().is(Key.S_CODE_END)
                    : edits.replaces(statement.sourceOffset())) {
                return;
            }
            long[] places = placesOf(section, offset);
            if (!isAlike(instruction, edited.get((int) places[0]))
                    && (statement != null || !isAlike(instruction, edited.get((int) places[1])))) {
                breaks.add(section, statement == null ? 0 : offset, offset);
            }
        });
    }

    private static boolean isAlike(Instruction one, @Nullable Instruction other) {
        if (other == null || one.opcode() != other.opcode()) {
            return false;
        }
        for (Field field : one.opcode().operands()) {
            int mine = one.get(field.role());
            int theirs = other.get(field.role());
            if (mine != theirs && (isRegister(mine) || isRegister(theirs))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isRegister(int operand) {
        return Operands.isVector(operand) || Operands.isScalarRegister(operand);
    }

    private void compareReferences(String section, Contents now) {
        Map<Integer, Set<Reference>> edited = now.references.getOrDefault(section, Map.of());
        old.references.getOrDefault(section, Map.of()).forEach((from, references) -> {
            Set<Reference> others = edited.getOrDefault((int) placesOf(section, from)[0], Set.of());
            for (Reference reference : references) {
                if (!reference.isKnown()) {
                    breakWhole(section);
                } else if (others.stream().noneMatch(other -> isSame(section, reference, other))) {
                    breaks.add(section, counterBefore(section, from), from);
                    breaks.add(
                            section,
                            from,
                            reference.symbol().isEmpty() ? Math.min(reference.to(), old.size(section)) : from);
                }
            }
        });
    }

    private boolean isSame(String section, Reference reference, Reference other) {
        return other.isKnown()
                && reference.symbol().equals(other.symbol())
                && (reference.symbol().isEmpty()
                        ? isSamePlace(section, reference.to(), other.to())
                        : reference.to() == other.to());
    }

    /** Where the distance that an instruction uses counts from: itself for a branch, or else the last s_getpc_b64. */
    private int counterBefore(String section, int offset) {
        Map<Integer, Instruction> instructions = old.instructions.getOrDefault(section, Map.of());
        for (int at = offset; at > 0; at -= 4) {
            Instruction instruction = instructions.get(at);
            if (instruction != null
                    && (instruction.opcode().is(Key.S_GETPC_B64)
                            || (at == offset && instruction.opcode().is(Trait.BRANCH)))) {
                return at;
            }
        }
        return 0;
    }

    private void compareSymbols(Contents now) {
        List<ElfFile.Symbol> edited = now.elf.symbols();
        List<ElfFile.Symbol> symbols = old.elf.symbols();
        for (int i = 0; i < symbols.size(); i++) {
            ElfFile.Symbol symbol = symbols.get(i);
            ElfFile.Symbol other = edited.get(i);
            if (!symbol.isInSection()) {
                continue;
            }
            String section = old.elf.section(symbol.section()).name();
            boolean losesAlignment =
                    old.kernels.contains(symbol.name()) && (symbol.value() - other.value()) % KERNEL_ALIGNMENT != 0;
            if (losesAlignment || !isSamePlace(section, symbol.value(), other.value())) {
                breaks.add(section, 0, symbol.value() - 1);
            } else if (!isSamePlace(section, symbol.value() + symbol.size(), other.value() + other.size())) {
                breaks.add(section, symbol.value(), symbol.value() + symbol.size() - 1);
            }
        }
    }

    /** Such as a table of {@code .quad kernel+16}. */
    private void compareAddressesInData(Contents now) {
        for (ElfFile.Section table : old.elf.sections()) {
            if (!table.isRelocationTable()) {
                continue;
            }
            List<ElfFile.Relocation> relocations = old.elf.relocations(table);
            ElfFile.Section other = now.elf.section(table.name());
            List<ElfFile.Relocation> edited = other == null ? List.of() : now.elf.relocations(other);
            List<ElfFile.Symbol> symbols = old.elf.symbols();
            List<ElfFile.Symbol> editedSymbols = now.elf.symbols();
            for (int i = 0; i < relocations.size(); i++) {
                ElfFile.Relocation relocation = relocations.get(i);
                RelocationType type = RelocationType.of(relocation.type());
                ElfFile.Symbol symbol = symbols.get(relocation.symbolIndex());
                if (symbol.isInSection()
                        && (type == RelocationType.ABS64
                                || type == RelocationType.ABS32
                                || type == RelocationType.ABS32_LO)) {
                    String section = old.elf.section(symbol.section()).name();
                    long address = symbol.value() + relocation.addend();
                    if (i >= edited.size()
                            || !isSamePlace(
                                    section,
                                    address,
                                    editedSymbols
                                                    .get(edited.get(i).symbolIndex())
                                                    .value()
                                            + edited.get(i).addend())) {
                        breaks.add(section, symbol.value(), Math.min(address, old.size(section)));
                    }
                }
            }
        }
    }
}
