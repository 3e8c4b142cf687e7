package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Symbols;
import dev.wavesmith.isa.tables.Formats.Format;
import dev.wavesmith.isa.tables.Formats.Rule;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Compiles the tables for one instruction set. */
final class SetCompiler {
    private static final String FIRST_RENAMED_SET = "1100";

    private final Scopes scopes;
    private final int set;
    private final Formats formats;
    private final List<OpcodeDraft> opcodes = new ArrayList<>();
    private final Output output = new Output();

    SetCompiler(Scopes scopes, int set, List<Line> formatLines) {
        this.scopes = scopes;
        this.set = set;
        formats = new Formats(formatLines, scopes, set);
    }

    byte[] compile(List<Line> rows, List<Line> symbols) {
        for (Line line : rows) {
            Row row = new Row(
                    scopes.narrow(line, set), formats, set >= scopes.sets().indexOf(FIRST_RENAMED_SET));
            if (!row.format.isEmpty()) {
                expand(row);
            }
        }
        output.reserve(Layout.HEADER_SIZE);
        writeOpcodes();
        writeNames();
        writeDispatch();
        writeSymbols(symbols);
        return output.toBytes();
    }

    private void expand(Row row) {
        Format format = formats.get(row.format, row.line);
        for (Rule rule : format.rules()) {
            if (rule.subject().equals("roles")) {
                row.assignRoles(rule.arguments().get(0));
            }
        }
        OpcodeDraft base = new OpcodeDraft(row, format, row.number);
        opcodes.add(base);
        for (Rule variant : base.variants) {
            List<String> arguments = variant.arguments();
            int number = row.number + (arguments.size() > 1 ? Integer.parseInt(arguments.get(1)) : 0);
            opcodes.add(new OpcodeDraft(row, formats.get(arguments.get(0), variant.line()), number));
        }
    }

    private void writeOpcodes() {
        int table = output.reserve(opcodes.size() * Layout.OPCODE_SIZE);
        output.set(Layout.OPCODE_COUNT, opcodes.size());
        output.set(Layout.OPCODES, table);
        for (int id = 0; id < opcodes.size(); id++) {
            OpcodeDraft opcode = opcodes.get(id);
            int record = table + id * Layout.OPCODE_SIZE;
            output.set(record + Layout.OPCODE_MNEMONIC, output.string(opcode.row.mnemonic));
            output.set(
                    record + Layout.OPCODE_KEY,
                    Key.valueOf(opcode.row.key.toUpperCase(Locale.ROOT)).ordinal());
            output.set(record + Layout.OPCODE_SHAPE, opcode.writeShape(output));
            for (int word = 0; word < 4; word++) {
                output.set(record + Layout.OPCODE_BITS + word, opcode.bits[word]);
            }
        }
    }

    private void writeNames() {
        Map<String, List<Integer>> spelled = new TreeMap<>();
        Map<String, List<Integer>> keyed = new TreeMap<>();
        for (int id = 0; id < opcodes.size(); id++) {
            Row row = opcodes.get(id).row;
            addName(keyed, row.key, id);
            addName(spelled, row.mnemonic, id);
            for (String alias : row.aliases) {
                addName(spelled, alias, id);
            }
            String longAlias = row.tags.get("vop3-alias");
            if (longAlias != null && opcodes.get(id).format.encoding() == Encoding.VOP3) {
                addName(spelled, longAlias, id);
            }
        }
        TreeSet<String> names = new TreeSet<>(spelled.keySet());
        names.addAll(keyed.keySet());
        int table = output.reserve(Layout.NAME_SLOTS);
        output.set(Layout.NAMES, table);
        for (String name : names) {
            int slot = Layout.nameSlot(name.getBytes(StandardCharsets.ISO_8859_1), 0, name.length());
            while (output.get(table + slot) != 0) {
                slot = (slot + 1) % Layout.NAME_SLOTS;
            }
            int bySpelling = output.list(spelled.getOrDefault(name, List.of()));
            int byKey = output.list(keyed.getOrDefault(name, List.of()));
            output.set(table + slot, output.shared(List.of(output.string(name), bySpelling, byKey)));
        }
    }

    private void addName(Map<String, List<Integer>> index, String name, int id) {
        List<Integer> ids = index.computeIfAbsent(name, unused -> new ArrayList<>());
        for (int earlier : ids) {
            if (opcodes.get(earlier).format.encoding() == opcodes.get(id).format.encoding()) {
                throw opcodes.get(id)
                        .row
                        .line
                        .error(name + " is also at "
                                + opcodes.get(earlier).row.line.place());
            }
        }
        ids.add(id);
    }

    private void writeDispatch() {
        List<Integer> firstHalves = new ArrayList<>();
        List<Integer> secondHalves = new ArrayList<>();
        for (int id = 0; id < opcodes.size(); id++) {
            Encoding encoding = opcodes.get(id).format.encoding();
            if (encoding == Encoding.VOPD_Y || encoding == Encoding.VOPD3_Y) {
                secondHalves.add(id);
            } else if (!opcodes.get(id).row.has("never-decoded")) {
                firstHalves.add(id);
            }
        }
        // A DPP or SDWA form matches its plain form's bits too, so the longer one is tried first.
        firstHalves.sort(Comparator.comparingInt(id -> -opcodes.get(id).format.bytes()));
        rejectOverlaps(secondHalves);
        output.set(Layout.SECOND_HALVES, output.list(secondHalves));
        int tops = 1 << (32 - Layout.DISPATCH_SHIFT);
        int table = output.reserve(3 * tops);
        output.set(Layout.DISPATCH, table);
        Map<List<Integer>, Integer> written = new HashMap<>();
        for (int top = 0; top < tops; top++) {
            List<Integer> members = matching(firstHalves, top << Layout.DISPATCH_SHIFT, -1 << Layout.DISPATCH_SHIFT);
            int used = 0;
            for (int id : members) {
                used |= opcodes.get(id).dispatchBits;
            }
            int shift = used == 0 ? 0 : Integer.numberOfTrailingZeros(used);
            int mask = used == 0 ? 0 : (Integer.highestOneBit(used) * 2 - 1) >> shift;
            output.set(table + 3 * top, shift);
            output.set(table + 3 * top + 1, mask);
            output.set(
                    table + 3 * top + 2,
                    written.computeIfAbsent(members, unused -> writeBuckets(members, shift, mask)));
        }
    }

    private int writeBuckets(List<Integer> members, int shift, int mask) {
        List<Integer> buckets = new ArrayList<>();
        for (int value = 0; value <= mask; value++) {
            List<Integer> bucket = matching(members, value << shift, mask << shift);
            rejectOverlaps(bucket);
            buckets.add(output.list(bucket));
        }
        return output.shared(buckets);
    }

    private List<Integer> matching(List<Integer> ids, int word, int known) {
        List<Integer> matching = new ArrayList<>();
        for (Integer id : ids) {
            OpcodeDraft opcode = opcodes.get(id);
            if (((opcode.bits[0] ^ word) & opcode.mask[0] & known) == 0) {
                matching.add(id);
            }
        }
        return matching;
    }

    private void rejectOverlaps(List<Integer> ids) {
        for (int i = 0; i < ids.size(); i++) {
            OpcodeDraft one = opcodes.get(ids.get(i));
            for (int earlier : ids.subList(0, i)) {
                OpcodeDraft other = opcodes.get(earlier);
                if (one.overlaps(other)) {
                    throw one.row.line.error("in set " + scopes.sets().get(set) + ", the " + one.format.encoding()
                            + " encoding of " + one.row.key + " overlaps that of " + other.row.key);
                }
            }
        }
    }

    private void writeSymbols(List<Line> symbols) {
        List<Integer> values = new ArrayList<>();
        int kind = 0;
        for (Line whole : symbols) {
            Line line = scopes.narrow(whole, set);
            if (line.word(0).equals("kind")) {
                kind = Symbols.Kind.valueOf(
                                line.word(1).toUpperCase(Locale.ROOT).replace('-', '_'))
                        .ordinal();
            } else if (line.words().size() > 1) {
                values.addAll(List.of(kind, output.string(line.word(0)), Integer.decode(line.word(1))));
            }
        }
        output.set(Layout.SYMBOLS, output.list(values));
    }
}
