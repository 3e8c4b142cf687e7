package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.emulator.Timeline;
import dev.wavesmith.emulator.WaveView;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.VgprBanks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The code that a kernel can run: its instructions, their functions and lines, and the places that users name. */
final class CodeMap {
    private static final Pattern LINE = Pattern.compile("(?:(.+):)?(\\d{1,9})");

    /** The addresses that a location stands for. Only those of a source line are {@code ofLine}. */
    record Place(List<Long> addresses, boolean ofLine) {}

    final Sources sources;

    private final Timeline timeline;
    private final NavigableMap<Long, ElfFile.Symbol> functions = new TreeMap<>();
    private final List<ElfFile.Symbol> labels = new ArrayList<>();
    private final NavigableSet<Long> instructions = new TreeSet<>();
    private final Set<Long> blockStarts = new HashSet<>();

    /** The setting of the VGPR banks at each instruction where it is not 0, read in the order of the layout. */
    private final Map<Long, Integer> banks = new HashMap<>();

    private final boolean hasBanks;

    CodeMap(Timeline timeline, Sources sources) {
        this.hasBanks = timeline.module().object().target().has(Feature.VGPR_BANKS);
        this.timeline = timeline;
        this.sources = sources;
        for (ElfFile.Symbol symbol : timeline.module().object().elf().symbols()) {
            if (symbol.isInSection() && !symbol.name().isEmpty() && timeline.isCode(symbol.value())) {
                labels.add(symbol);
                if (symbol.type() != Elf.STT_NOTYPE
                        || symbol.value() == timeline.kernel().entryAddress()) {
                    functions.put(symbol.value(), symbol);
                }
            }
        }
    }

    /** The addresses of all instructions but those of other kernels. They are decoded when first asked for. */
    NavigableSet<Long> instructions() {
        if (instructions.isEmpty()) {
            Set<Long> starts = new TreeSet<>(functions.keySet());
            for (CodeObject.Kernel kernel : timeline.module().kernels()) {
                starts.remove(kernel.entryAddress());
            }
            starts.add(timeline.kernel().entryAddress());
            starts.forEach(this::decodeFunction);
        }
        return instructions;
    }

    private void decodeFunction(long start) {
        blockStarts.add(start);
        long end = endOfFunction(start);
        int setting = 0;
        for (long address = start; address < end && timeline.isCode(address); ) {
            Timeline.Decoded decoded = timeline.decode(address, 0);
            instructions.add(address);
            if (setting != 0) {
                banks.put(address, setting);
            }
            address += decoded.size();
            Instruction instruction = decoded.instruction();
            if (instruction != null && instruction.opcode().is(Key.S_SET_VGPR_MSB)) {
                setting = VgprBanks.settingOf(instruction);
            } else if (instruction != null && hasBanks && instruction.opcode().is(Key.S_SETREG_IMM32_B32)) {
                setting = VgprBanks.afterSetreg(instruction, instruction.literal(), setting);
            }
            if (decoded.branches()
                    && instruction != null
                    && instruction.opcode().encoding() == Encoding.SOPP) {
                blockStarts.add(address);
                blockStarts.add(address + 4L * (short) instruction.get(Modifier.IMMEDIATE));
            }
        }
    }

    private long endOfFunction(long start) {
        ElfFile.Symbol symbol = functions.get(start);
        Long following = functions.higherKey(start);
        return symbol != null && symbol.size() > 0
                ? start + symbol.size()
                : following == null ? Long.MAX_VALUE : following;
    }

    /** The instructions of the function that holds an address. */
    Set<Long> functionAround(long address) {
        long start = Objects.requireNonNullElse(
                functions.floorKey(address), timeline.kernel().entryAddress());
        return instructions().subSet(start, endOfFunction(start));
    }

    /** Whether the function that holds an address has any source line. */
    boolean hasLines(long address) {
        return sources.at(address) != null
                || functionAround(address).stream().anyMatch(other -> sources.at(other) != null);
    }

    String text(long address) {
        if (hasBanks) {
            instructions();
        }
        return text(address, banks.getOrDefault(address, 0));
    }

    /** For the instruction that a wave stands at, its banks are known. */
    String text(long address, WaveView wave) {
        return address == wave.pc() ? text(address, wave.banks()) : text(address);
    }

    private String text(long address, int setting) {
        return timeline.isCode(address) ? timeline.decode(address, setting).text() : "(no code)";
    }

    /** Without its parameters. */
    String functionAt(long address) {
        Map.Entry<Long, ElfFile.Symbol> function = functions.floorEntry(address);
        return function == null ? "??" : plainName(function.getValue());
    }

    private static String plainName(ElfFile.Symbol symbol) {
        return Demangler.demangle(symbol.name())
                .replaceFirst("(?<=[\\w>])\\(.*", "")
                .replaceFirst("^void ", "");
    }

    /** As in {@code 0x1548 <scale+0x48>}. */
    String describe(long address) {
        Long start = functions.floorKey(address);
        String symbol =
                start == null ? "" : " <" + functionAt(address) + "+0x" + Long.toHexString(address - start) + ">";
        return "0x" + Long.toHexString(address) + symbol;
    }

    /** The same, with the source line if there is one. */
    String where(long address) {
        Line line = sources.at(address);
        return describe(address) + (line == null ? "" : " at " + line);
    }

    /** For {@code LINE}, {@code FILE:LINE}, {@code LABEL}, {@code *ADDRESS} or {@code *LABEL+OFFSET}. */
    Place locate(String location, long pc) {
        if (location.startsWith("*")) {
            long address = 0;
            for (String term : location.substring(1).split("\\+", -1)) {
                address += term(term.strip(), pc);
            }
            if (!instructions().contains(address)) {
                throw new CommandException("no instruction of the kernel starts at 0x" + Long.toHexString(address));
            }
            return new Place(List.of(address), false);
        }
        return LINE.matcher(location).matches()
                ? new Place(onLine(lineOf(location, pc)), true)
                : new Place(labelled(location), false);
    }

    /** The line that a location names, whether or not it has code. The empty location is the wave's own. */
    Line lineOf(String location, long pc) {
        Matcher line = LINE.matcher(location);
        if (line.matches()) {
            return file(line.group(1), pc).at(Integer.parseInt(line.group(2)));
        }
        return file(
                null, location.isEmpty() ? pc : locate(location, pc).addresses().get(0));
    }

    private long term(String text, long pc) {
        if (text.matches("0x\\p{XDigit}{1,15}|[1-9]\\d{0,17}|0")) {
            return Long.decode(text);
        }
        return text.equals("$pc") ? pc : labelled(text).get(0);
    }

    private List<Long> labelled(String name) {
        long entry = timeline.kernel().entryAddress();
        List<Long> found = new ArrayList<>();
        for (ElfFile.Symbol label : labels) {
            String plain = plainName(label);
            if ((label.name().equals(name) || plain.equals(name) || plain.startsWith(name + "<"))
                    && instructions().contains(label.value())) {
                found.add(label.value() == entry ? timeline.entry() : label.value());
            }
        }
        if (!found.isEmpty()) {
            return found;
        }
        // Local labels reach no symbol table, but the assembly has them.
        Line first = firstLine(entry);
        List<String> text = first != null && first.file().matches(".*\\.[sS]") ? sources.textOf(first) : List.of();
        for (int i = 0; first != null && i < text.size(); i++) {
            if (text.get(i).strip().startsWith(name + ":")) {
                return onLine(first.at(i + 1)).subList(0, 1);
            }
        }
        throw new CommandException("the kernel's code has no function or label '" + name + "'");
    }

    private @Nullable Line firstLine(long from) {
        return instructions().tailSet(from).stream()
                .map(sources::at)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Some line of the file whose path ends so, or without a name of the file that the wave is in. */
    Line file(@Nullable String name, long pc) {
        Line line = name == null ? firstLine(pc) : null;
        for (long address : instructions()) {
            Line other = line == null ? sources.at(address) : null;
            if (other != null
                    && (name == null
                            || other.file().equals(name)
                            || other.path().endsWith(name))) {
                line = other;
            }
        }
        if (line == null) {
            throw new CommandException(
                    name == null || firstLine(0) == null
                            ? "the code has no source lines; compile it with -gline-tables-only"
                            : "no code of the kernel comes from '" + name + "'");
        }
        return line;
    }

    /**
     * The first instruction in each basic block of the first line from this one on that has code. A scheduler mixes the
     * lines of a block, and to stop at each piece would be to stop many times for one execution.
     */
    private List<Long> onLine(Line wanted) {
        List<Long> found = new ArrayList<>();
        int best = Integer.MAX_VALUE;
        boolean seenInBlock = false;
        for (long address : instructions()) {
            Line line = sources.at(address);
            seenInBlock &= !blockStarts.contains(address);
            if (line == null || !line.path().equals(wanted.path()) || line.number() < wanted.number()) {
                continue;
            }
            if (line.number() < best) {
                best = line.number();
                found.clear();
                seenInBlock = false;
            }
            if (line.number() == best && !seenInBlock) {
                found.add(address);
                seenInBlock = true;
            }
        }
        if (found.isEmpty()) {
            throw new CommandException("the kernel has no code at or after " + wanted);
        }
        return found;
    }
}
