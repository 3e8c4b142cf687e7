package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The opcodes of one target. Immutable and shared between threads: its parts are made when they are first asked for,
 * and as all their fields are final they are read without a lock.
 */
public final class InstructionSet {
    private static final Map<Target, InstructionSet> SETS = new ConcurrentHashMap<>();
    private static final Map<String, Table> TABLES = new ConcurrentHashMap<>();

    final Target target;
    final Generation generation;
    final Table table;
    final OperandCodes codes;

    private final Waitcnt waitcnt;
    private final @Nullable Opcode[] opcodes;
    /** An opcode's id plus one; -1 if there is none; 0 until it has been looked up. */
    private final int[] idsByKey = new int[Key.ALL.length];

    private final @Nullable Symbols[] symbols = new Symbols[Symbols.Kind.PARAMETER.ordinal() + 1];
    private final Map<Integer, Shape> shapes = new HashMap<>();
    private final Map<Integer, Field> fields = new HashMap<>();

    private InstructionSet(Target target, Table table) {
        this.target = target;
        this.table = table;
        generation = target.generation();
        codes = new OperandCodes(target);
        waitcnt = new Waitcnt(generation);
        opcodes = new Opcode[table.get(Layout.OPCODE_COUNT)];
    }

    static InstructionSet of(Target target) {
        InstructionSet known = SETS.get(target);
        if (known != null) {
            return known;
        }
        Table table = TABLES.get(target.tableName());
        if (table == null) {
            table = new Table(target.tableName());
            TABLES.put(target.tableName(), table);
        }
        InstructionSet made = new InstructionSet(target, table);
        known = SETS.putIfAbsent(target, made);
        return known == null ? made : known;
    }

    public Target target() {
        return target;
    }

    public int size() {
        return opcodes.length;
    }

    public Opcode opcode(int id) {
        Opcode known = opcodes[id];
        return known != null ? known : load(id);
    }

    private synchronized Opcode load(int id) {
        Opcode opcode = opcodes[id];
        if (opcode == null) {
            int at = table.get(Layout.OPCODES) + id * Layout.OPCODE_SIZE;
            opcode = new Opcode(this, id, table, at, shape(table.get(at + Layout.OPCODE_SHAPE)));
            opcodes[id] = opcode;
        }
        return opcode;
    }

    private Shape shape(int at) {
        Shape shape = shapes.get(at);
        if (shape == null) {
            Field[] own = new Field[table.get(at + Layout.SHAPE_FIELDS)];
            for (int i = 0; i < own.length; i++) {
                int record = table.get(at + Layout.SHAPE_FIELDS + 1 + i);
                Field field = fields.get(record);
                if (field == null) {
                    field = new Field(table, record, target);
                    fields.put(record, field);
                }
                own[i] = field;
            }
            shape = new Shape(table, at, own);
            shapes.put(at, shape);
        }
        return shape;
    }

    /** The instruction in its shortest encoding, or null if the set lacks it. Never half of a dual instruction. */
    public @Nullable Opcode find(Key key) {
        int known = idsByKey[key.ordinal()];
        if (known == 0) {
            byte[] bytes = key.text().getBytes(StandardCharsets.ISO_8859_1);
            int slot = table.findName(bytes, 0, bytes.length);
            Opcode found = slot < 0 ? null : withKey(table.nameEntry(slot), null);
            known = found == null ? -1 : found.id() + 1;
            idsByKey[key.ordinal()] = known;
        }
        return known < 0 ? null : opcode(known - 1);
    }

    /** The opcode with this key, mnemonic or alias in this encoding, or null. */
    public @Nullable Opcode find(String name, Encoding encoding) {
        return findIn(name, encoding);
    }

    /** The same, in its shortest encoding. A key never gives half of a dual instruction. */
    public @Nullable Opcode find(String name) {
        return findIn(name, null);
    }

    private @Nullable Opcode findIn(String name, @Nullable Encoding encoding) {
        byte[] bytes = name.getBytes(StandardCharsets.ISO_8859_1);
        int slot = table.findName(bytes, 0, bytes.length);
        if (slot < 0) {
            return null;
        }
        int entry = table.nameEntry(slot);
        Opcode keyed = withKey(entry, encoding);
        return keyed != null ? keyed : first(table.get(entry + 1), encoding, true);
    }

    @Nullable
    Opcode withKey(int entry, @Nullable Encoding encoding) {
        return first(table.get(entry + 2), encoding, false);
    }

    private @Nullable Opcode first(int list, @Nullable Encoding encoding, boolean anyIncludesDual) {
        for (int at = list + 1; at <= list + table.get(list); at++) {
            int shape = table.get(table.get(Layout.OPCODES) + table.get(at) * Layout.OPCODE_SIZE + Layout.OPCODE_SHAPE);
            Encoding own = Shape.ENCODINGS[table.get(shape + Layout.SHAPE_ENCODING)];
            if (encoding == null ? anyIncludesDual || !own.isDual() : own == encoding) {
                return opcode(table.get(at));
            }
        }
        return null;
    }

    /**
     * A number that stands for the mnemonic or alias in a range of text, in any case and without a suffix; -1 if there
     * is none. The numbers are below {@link #spellingLimit}.
     */
    public int spelling(byte[] text, int start, int end) {
        int slot = table.findName(text, start, end);
        return slot >= 0 && table.get(table.get(table.nameEntry(slot) + 1)) > 0 ? slot : -1;
    }

    public int spellingLimit() {
        return Layout.NAME_SLOTS;
    }

    /** The opcodes that a {@link #spelling} can mean, the shortest encoding first. */
    public List<Opcode> spelled(int spelling) {
        int list = table.get(table.nameEntry(spelling) + 1);
        List<Opcode> found = new ArrayList<>();
        for (int at = list + 1; at <= list + table.get(list); at++) {
            found.add(opcode(table.get(at)));
        }
        return found;
    }

    /** Every mnemonic and alias, in no particular order. */
    public List<String> mnemonics() {
        List<String> names = new ArrayList<>();
        for (int slot = 0; slot < Layout.NAME_SLOTS; slot++) {
            int entry = table.nameEntry(slot);
            if (entry != 0 && table.get(table.get(entry + 1)) > 0) {
                names.add(table.string(table.get(entry)));
            }
        }
        return names;
    }

    /** The instruction at an offset, or null if the bytes before {@code end} hold none. */
    public @Nullable Instruction decode(byte[] code, int offset, int end) {
        Instruction instruction = new Instruction(opcode(0));
        return decode(code, offset, end, instruction) > 0 ? instruction : null;
    }

    /** Decodes into an existing instruction and returns its size, or 0. */
    public int decode(byte[] code, int offset, int end, Instruction into) {
        return Decoder.decode(this, code, offset, end, into);
    }

    /** Like {@link #decode}, but an instruction may also have bits set that it has no use for, which LLVM refuses. */
    public @Nullable Instruction decodeLoosely(byte[] code, int offset, int end) {
        Instruction exact = decode(code, offset, end);
        return exact != null ? exact : Decoder.decodeLoosely(this, code, offset, end);
    }

    /** The inline constant that gives an operand of this type these bits, or {@link Operands#LITERAL}. */
    public int inlineConstant(long bits, ValueType type) {
        return Operands.inlineConstant(bits, type, codes.exists(Operands.INV_2PI));
    }

    /** Whether the target has this register or constant. */
    public boolean hasOperand(int operand) {
        return codes.exists(operand);
    }

    public Waitcnt waitcnt() {
        return waitcnt;
    }

    public Symbols symbols(Symbols.Kind kind) {
        Symbols known = symbols[kind.ordinal()];
        if (known == null) {
            known = new Symbols(table, table.get(Layout.SYMBOLS), kind);
            symbols[kind.ordinal()] = known;
        }
        return known;
    }
}
