package dev.wavesmith.ir.bitcode;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.support.Allowance;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Walks the blocks and records of a bitstream. It holds one record, whose fields are read in order. */
final class Bitstream {
    /** What {@link #next} found. */
    enum Entry {
        END,
        BLOCK,
        RECORD
    }

    private static final int LITERAL = 0;
    private static final int FIXED = 1;
    private static final int VARIABLE = 2;
    private static final int ARRAY = 3;
    private static final int CHAR6 = 4;
    private static final int BLOB = 5;
    private static final int SET_BLOCK_ID = 1;
    private static final String CHAR6_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    /** The encoding of each field, with its width or literal value. */
    private record Abbreviation(int[] encodings, long[] values) {}

    private record Scope(int idWidth, List<Abbreviation> abbreviations) {}

    private final Source source;
    private final Allowance allowance;
    private final byte[] bytes;
    private final long limit;
    private final ArrayDeque<Scope> outerScopes = new ArrayDeque<>();
    private final Map<Integer, List<Abbreviation>> sharedAbbreviations = new HashMap<>();
    private Scope scope = new Scope(2, new ArrayList<>());
    /** Where new abbreviations go: the current scope, or within the block info block the block it describes. */
    private List<Abbreviation> definitions = scope.abbreviations;

    private long[] fields = new long[64];
    private int size;
    private int cursor;

    /** In bits. */
    long position;
    /** The code of the current record, or the id of the block about to be entered. */
    int code;

    int blobStart;
    int blobLength;

    Bitstream(Source source, int start, int end) {
        this.source = source;
        allowance = new Allowance(source);
        bytes = source.bytes();
        position = 8L * start;
        limit = 8L * end;
    }

    InputException malformed(String what) {
        return source.error(-1, "malformed bitcode near byte " + position / 8 + ": " + what);
    }

    InputException unsupported(String what) {
        return source.error(-1, what + " is not supported");
    }

    /** Counts work or memory that the file's size does not bound. */
    void charge(long elements) {
        allowance.take(elements, -1);
    }

    long bitsLeft() {
        return limit - position;
    }

    /** Reads up to 32 bits. */
    long fixed(int width) {
        if (width > limit - position) {
            throw malformed("the file ends too early");
        }
        int at = (int) (position >>> 3);
        int skip = (int) position & 7;
        long window = 0;
        for (int have = 0; have < skip + width; have += 8) {
            window |= (bytes[at++] & 0xFFL) << have;
        }
        position += width;
        return window >>> skip & (1L << width) - 1;
    }

    long variable(int width) {
        long more = 1L << width - 1;
        long value = 0;
        for (int shift = 0; shift < 64; shift += width - 1) {
            long chunk = fixed(width);
            value |= (chunk & more - 1) << shift;
            if (chunk < more) {
                return value;
            }
        }
        throw malformed("a number is too long");
    }

    private void alignToWord() {
        position = position + 31 & -32L;
    }

    /** A count of things that each take at least one bit. */
    private int count(int width) {
        long count = variable(width);
        if (count < 0 || count > Math.min(bitsLeft(), 1 << 28)) {
            throw malformed("a length is larger than the file");
        }
        return (int) count;
    }

    Entry next() {
        while (true) {
            long id = fixed(scope.idWidth);
            if (id == 0) {
                if (outerScopes.isEmpty()) {
                    throw malformed("a block ends that never began");
                }
                alignToWord();
                scope = outerScopes.pop();
                definitions = scope.abbreviations;
                return Entry.END;
            } else if (id == 1) {
                code = (int) variable(8);
                return Entry.BLOCK;
            } else if (id == 2) {
                definitions.add(abbreviation());
            } else {
                record(id);
                return Entry.RECORD;
            }
        }
    }

    /** Moves to the next record of this block, skipping inner blocks; false at its end. */
    boolean nextRecord() {
        Entry entry = next();
        for (; entry == Entry.BLOCK; entry = next()) {
            skipBlock();
        }
        return entry == Entry.RECORD;
    }

    /** Enters the block whose id is in {@link #code}. */
    void enterBlock() {
        long width = variable(4);
        if (width < 2 || width > 32) {
            throw malformed("bad width of abbreviation ids");
        }
        alignToWord();
        fixed(32);
        outerScopes.push(scope);
        scope = new Scope((int) width, new ArrayList<>(sharedAbbreviations.getOrDefault(code, List.of())));
        charge(scope.abbreviations.size());
        definitions = scope.abbreviations;
    }

    void skipBlock() {
        variable(4);
        alignToWord();
        long words = fixed(32);
        position += 32 * words;
        if (position > limit) {
            position = limit;
            throw malformed("the file ends too early");
        }
    }

    /** Reads the block that defines abbreviations for other blocks. */
    void readBlockInfo() {
        enterBlock();
        while (nextRecord()) {
            if (code == SET_BLOCK_ID) {
                definitions = new ArrayList<>();
                sharedAbbreviations.put((int) field(), definitions);
            }
        }
    }

    private Abbreviation abbreviation() {
        int count = count(5);
        Abbreviation made = new Abbreviation(new int[count], new long[count]);
        for (int i = 0; i < count; i++) {
            boolean literal = fixed(1) == 1;
            int encoding = literal ? LITERAL : (int) fixed(3);
            long value = literal ? variable(8) : encoding == FIXED || encoding == VARIABLE ? variable(5) : 0;
            boolean valid = switch (encoding) {
                case LITERAL -> literal;
                case FIXED, VARIABLE -> value >= 0 && value <= 32 && !(encoding == VARIABLE && value == 1);
                case ARRAY -> i == count - 2 && i > 0;
                case BLOB -> i == count - 1 && i > 0 && made.encodings[i - 1] != ARRAY;
                default -> encoding == CHAR6;
            };
            if (!valid) {
                throw malformed("bad abbreviation");
            }
            made.encodings[i] = encoding <= VARIABLE && value == 0 ? LITERAL : encoding;
            made.values[i] = value;
        }
        return made;
    }

    private void record(long id) {
        size = 0;
        cursor = 0;
        blobLength = 0;
        if (id == 3) {
            add(variable(6));
            for (int left = count(6); left > 0; left--) {
                add(variable(6));
            }
        } else if (id - 4 < scope.abbreviations.size()) {
            abbreviated(scope.abbreviations.get((int) id - 4));
        }
        if (size == 0) {
            throw malformed("unknown abbreviation");
        }
        charge(size);
        Interruption.check();
        code = (int) field();
    }

    private void abbreviated(Abbreviation abbreviation) {
        int[] encodings = abbreviation.encodings;
        for (int i = 0; i < encodings.length; i++) {
            if (encodings[i] == ARRAY) {
                for (int left = count(6); left > 0; left--) {
                    add(scalar(encodings[i + 1], abbreviation.values[i + 1]));
                }
                return;
            } else if (encodings[i] == BLOB) {
                blobLength = count(6);
                alignToWord();
                blobStart = (int) (position / 8);
                if (8L * blobLength > bitsLeft()) {
                    throw malformed("the file ends too early");
                }
                position += 8L * blobLength;
                alignToWord();
            } else {
                add(scalar(encodings[i], abbreviation.values[i]));
            }
        }
    }

    private long scalar(int encoding, long value) {
        return switch (encoding) {
            case FIXED -> fixed((int) value);
            case VARIABLE -> variable((int) value);
            case CHAR6 -> CHAR6_ALPHABET.charAt((int) fixed(6));
            default -> value;
        };
    }

    private void add(long value) {
        if (size == fields.length) {
            fields = Arrays.copyOf(fields, 2 * size);
        }
        fields[size++] = value;
    }

    int fieldsLeft() {
        return size - cursor;
    }

    long field() {
        if (cursor == size) {
            throw malformed("a record is too short");
        }
        return fields[cursor++];
    }

    /** The next field, or 0 if the record predates it. */
    long optionalField() {
        return cursor < size ? fields[cursor++] : 0;
    }

    /** The next field, which keeps its sign in its lowest bit. */
    long signedField() {
        long value = field();
        return (value & 1) == 0 ? value >>> 1 : value == 1 ? Long.MIN_VALUE : -(value >>> 1);
    }

    /** The next field, which must be below {@code bound}. */
    int index(long bound) {
        long value = field();
        if (value < 0 || value >= bound) {
            throw malformed("a field is out of range");
        }
        return (int) value;
    }

    /** The entry of a table that the next field selects. */
    <T> T entryOf(List<T> table) {
        return table.get(index(table.size()));
    }

    /** The entry of a table that the next field selects, counting from 1; {@code none} for 0. */
    <T> T optionalEntryOf(List<T> table, T none) {
        int number = cursor < size ? index(table.size() + 1L) : 0;
        return number == 0 ? none : table.get(number - 1);
    }

    /** An alignment in bytes, or 0 if none is given. */
    long alignment() {
        return 1L << index(34) >> 1;
    }

    String text(int length) {
        char[] characters = new char[length];
        for (int i = 0; i < length; i++) {
            characters[i] = (char) (field() & 0xFF);
        }
        return new String(characters);
    }

    String restAsText() {
        return text(fieldsLeft());
    }

    String textUntilZero() {
        StringBuilder text = new StringBuilder();
        for (long c = field(); c != 0; c = field()) {
            text.append((char) (c & 0xFF));
        }
        return text.toString();
    }
}
