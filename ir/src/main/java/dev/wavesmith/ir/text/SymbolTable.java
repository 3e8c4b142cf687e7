package dev.wavesmith.ir.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps names and numbers to what they denote, keyed by the lexer's bytes so that a look-up makes no string. */
final class SymbolTable<T> {
    /** A name, and what it denotes once that is known. */
    static final class Symbol<T> {
        private final byte @Nullable [] bytes;
        private final int start;
        private final int length;
        private final int hash;
        private @Nullable Symbol<T> sameBucket;

        /** Where the name is first mentioned. */
        final int offset;

        @Nullable
        T value;

        boolean isDefined;

        private Symbol(byte @Nullable [] bytes, int start, int length, int hash, int offset) {
            this.bytes = bytes;
            this.start = start;
            this.length = length;
            this.hash = hash;
            this.offset = offset;
        }
    }

    /** Only names that were chosen to collide fill a bucket so, and finding them would take quadratic time. */
    private static final int FULLEST_BUCKET = 1000;

    private final List<Symbol<T>> symbols = new ArrayList<>();
    private @Nullable Symbol<T>[] buckets = newBuckets(256);

    @SuppressWarnings("unchecked")
    private static <T> Symbol<T>[] newBuckets(int count) {
        return (Symbol<T>[]) new Symbol<?>[count];
    }

    static boolean sameBytes(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        // Names are short: a plain loop beats the set-up of a vectorised comparison.
        for (int i = 0; i < length; i++) {
            if (left[leftStart + i] != right[rightStart + i]) {
                return false;
            }
        }
        return true;
    }

    /** The symbol that the current token names, made if it is new. */
    Symbol<T> at(Lexer lexer) {
        if (lexer.isNumbered) {
            return numbered((int) lexer.number, lexer.start);
        }
        int hash = lexer.textHash;
        int length = lexer.textEnd - lexer.textStart;
        int passed = 0;
        for (Symbol<T> symbol = buckets[bucketOf(hash)]; symbol != null; symbol = symbol.sameBucket) {
            if (symbol.hash == hash
                    && symbol.length == length
                    && symbol.bytes != null
                    && sameBytes(symbol.bytes, symbol.start, lexer.textBytes, lexer.textStart, length)) {
                return symbol;
            }
            passed++;
        }
        if (passed > FULLEST_BUCKET) {
            throw lexer.error("more than " + FULLEST_BUCKET + " names have the same hash code as this one");
        }
        return add(new Symbol<>(lexer.textBytes, lexer.textStart, length, hash, lexer.start));
    }

    Symbol<T> numbered(int number, int offset) {
        for (Symbol<T> symbol = buckets[bucketOf(number)]; symbol != null; symbol = symbol.sameBucket) {
            if (symbol.hash == number && symbol.bytes == null) {
                return symbol;
            }
        }
        return add(new Symbol<>(null, 0, 0, number, offset));
    }

    private int bucketOf(int hash) {
        return (hash ^ hash >>> 15) & buckets.length - 1;
    }

    private Symbol<T> add(Symbol<T> symbol) {
        if (symbols.size() == buckets.length) {
            buckets = newBuckets(buckets.length * 4);
            for (Symbol<T> old : symbols) {
                link(old);
            }
        }
        symbols.add(symbol);
        link(symbol);
        return symbol;
    }

    private void link(Symbol<T> symbol) {
        int bucket = bucketOf(symbol.hash);
        symbol.sameBucket = buckets[bucket];
        buckets[bucket] = symbol;
    }

    /** Fails at the first name that was used and never defined; otherwise empties the table. */
    void close(Lexer lexer, String what) {
        for (int i = 0; i < symbols.size(); i++) {
            Symbol<T> symbol = symbols.get(i);
            if (!symbol.isDefined) {
                throw lexer.errorAt(
                        symbol.offset, "use of undefined " + what + " '" + lexer.spellingAt(symbol.offset) + "'");
            }
            buckets[bucketOf(symbol.hash)] = null;
        }
        symbols.clear();
    }
}
