package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.codeobject.RelocationType;
import java.math.BigInteger;
import java.util.Arrays;

/** The directives that emit data or padding. */
final class DataDirectives {
    private static final int LARGEST_ALIGNMENT_EXPONENT = 24;

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;
    private final ExpressionParser expressions;

    DataDirectives(Session session) {
        this.session = session;
        in = session.in;
        emitter = session.emitter;
        expressions = session.expressions;
    }

    /** Handles the directives that take a list of integers, which list themselves value by value. */
    boolean handleIntegers(String directive) {
        int size = switch (directive) {
            case ".byte", ".dc.b" -> 1;
            case ".short", ".value", ".2byte", ".dc", ".dc.w" -> 2;
            case ".long", ".int", ".4byte", ".dc.l" -> 4;
            case ".quad", ".8byte", ".dc.a" -> 8;
            default -> 0;
        };
        boolean leb = directive.equals(".uleb128") || directive.equals(".sleb128");
        for (boolean more = (size != 0 || leb) && !in.atEnd(); more; more = in.accept(',')) {
            int start = in.start();
            Expression value = expressions.next();
            if (leb) {
                emitter.leb(expressions.resolved(value), directive.equals(".sleb128"));
            } else {
                checkFits(value instanceof Expression.Constant constant ? constant.value() : 0, size, start);
                emitter.value(value, size);
            }
            if (session.listing != null && leb) {
                session.listing.text.line(directive + " " + Syntax.expression(value));
            } else if (session.listing != null) {
                session.listing.text.value(value, size);
            }
        }
        return size != 0 || leb;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".ascii" -> strings(false);
            case ".asciz", ".string" -> strings(true);
            case ".float", ".single", ".dc.s" -> reals(4);
            case ".double", ".dc.d" -> reals(8);
            case ".octa" -> octawords();
            case ".zero", ".skip", ".space" -> {
                Expression count = expressions.next();
                fill(count, in.accept(',') ? pattern(1) : 0, 1);
            }
            case ".fill" -> fill();
            case ".org" -> {
                Expression offset = expressions.next();
                emitter.advanceTo(offset, in.accept(',') ? (int) pattern(1) : 0);
            }
            case ".align", ".balign" -> align(false, 1);
            case ".balignw" -> align(false, 2);
            case ".balignl", ".align32" -> align(false, 4);
            case ".p2align" -> align(true, 1);
            case ".p2alignw" -> align(true, 2);
            case ".p2alignl" -> align(true, 4);
            case ".incbin" -> includeBytes();
            case ".reloc" -> relocation();
            default -> {
                return false;
            }
        }
        return true;
    }

    private void strings(boolean terminated) {
        for (boolean more = !in.atEnd(); more; more = in.accept(',') || !terminated && in.peek() == '"') {
            emitter.bytes(in.stringBytes());
            emitter.current().put(0, terminated ? 1 : 0);
        }
    }

    private void reals(int size) {
        for (boolean more = !in.atEnd(); more; more = in.accept(',')) {
            int start = in.start();
            String text = expressions.realText();
            double value = size == 4 ? Float.parseFloat(text) : Double.parseDouble(text);
            if (Double.isInfinite(value) && !text.endsWith("Infinity")) {
                throw new AssemblyException(start, "this number is too large for " + 8 * size + " bits");
            }
            long bits = size == 4 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
            // LLVM's NaN has every bit of its payload set.
            long nan = -1L >>> 65 - 8 * size | (text.startsWith("-") ? 1L << 8 * size - 1 : 0);
            emitter.current().put(Double.isNaN(value) ? nan : bits, size);
        }
    }

    private void octawords() {
        for (boolean more = !in.atEnd(); more; more = in.accept(',')) {
            BigInteger value = wideNumber(in);
            emitter.current().put(value.longValue(), 8);
            emitter.current().put(value.shiftRight(64).longValue(), 8);
        }
    }

    /** A decimal or hexadecimal number of up to 128 bits. */
    static BigInteger wideNumber(Cursor in) {
        int start = in.start();
        String digits = in.word();
        boolean hexadecimal = digits.regionMatches(true, 0, "0x", 0, 2);
        // Converting digits takes time that grows with the square of their number.
        if (digits.length() > 128) {
            throw new AssemblyException(start, "this number exceeds 128 bits");
        }
        try {
            BigInteger value = hexadecimal ? new BigInteger(digits.substring(2), 16) : new BigInteger(digits);
            if (value.bitLength() <= 128) {
                return value;
            }
        } catch (NumberFormatException malformed) {
            throw new AssemblyException(start, "expected a decimal or hexadecimal number");
        }
        throw new AssemblyException(start, "this number exceeds 128 bits");
    }

    private void fill() {
        Expression count = expressions.next();
        int size = in.accept(',') ? (int) expressions.nextNumber(0, 8, "the size") : 1;
        // Only four bytes of each element take the value; the rest are zero.
        long pattern = in.accept(',') && size > 0 ? pattern(Math.min(size, 4)) & 0xffffffffL : 0;
        if (size > 0) {
            fill(count, pattern, size);
        } else {
            in.rest();
        }
    }

    private void fill(Expression count, long pattern, int size) {
        if (!(expressions.resolved(count) instanceof Expression.Constant known)) {
            emitter.deferredFill(count, pattern, size);
        } else if (known.value() < 0) {
            throw new AssemblyException("the size is negative");
        } else {
            emitter.current().fill(Math.min(known.value(), Long.MAX_VALUE / size) * size, pattern, size);
        }
    }

    private void align(boolean exponent, int patternSize) {
        int start = in.start();
        long given = expressions.nextNumber(
                0, exponent ? LARGEST_ALIGNMENT_EXPONENT : 1 << LARGEST_ALIGNMENT_EXPONENT, "the alignment");
        long multiple = exponent ? 1L << given : Math.max(1, given);
        if (Long.bitCount(multiple) != 1) {
            throw new AssemblyException(start, "the alignment must be a power of two");
        }
        boolean hasPattern = in.accept(',') && in.peek() != ',';
        long pattern = hasPattern ? pattern(patternSize) : 0;
        long limit =
                in.accept(',') ? expressions.nextNumber(1, Long.MAX_VALUE, "the most bytes to skip") : Long.MAX_VALUE;
        SectionBuffer section = emitter.current();
        if (hasPattern) {
            section.align(multiple, pattern, patternSize, limit);
        } else {
            section.align(multiple, limit);
        }
    }

    private void relocation() {
        Expression place = expressions.next();
        in.expect(',');
        RelocationType type = relocationType();
        emitter.relocation(place, type, in.accept(',') ? expressions.next() : Expression.of(0));
    }

    private RelocationType relocationType() {
        int start = in.start();
        String name = in.word().replace("BFD_RELOC_NONE", "R_AMDGPU_NONE").replace("BFD_RELOC_", "R_AMDGPU_ABS");
        for (RelocationType type : RelocationType.values()) {
            if (type.elfName().equals(name)) {
                return type;
            }
        }
        throw new AssemblyException(start, "expected the name of a relocation, such as R_AMDGPU_ABS32");
    }

    private void includeBytes() {
        byte[] bytes = session.readNamedFile().bytes();
        int skip = in.accept(',') && in.peek() != ',' ? (int) expressions.nextNumber(0, bytes.length, "the offset") : 0;
        long count = in.accept(',') ? expressions.nextNumber(0, Long.MAX_VALUE, "the count") : bytes.length;
        emitter.bytes(Arrays.copyOfRange(bytes, skip, skip + (int) Math.min(count, bytes.length - skip)));
    }

    private long pattern(int size) {
        int start = in.start();
        long value = expressions.nextNumber();
        checkFits(value, size, start);
        return value;
    }

    private static void checkFits(long value, int size, int offset) {
        try {
            ObjectEmitter.checkFits(value, size);
        } catch (AssemblyException tooWide) {
            throw new AssemblyException(offset, String.valueOf(tooWide.getMessage()));
        }
    }
}
