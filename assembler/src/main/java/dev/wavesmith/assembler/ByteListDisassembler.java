package dev.wavesmith.assembler;

import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.assembler.source.Listing;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.base.IntList;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Disassembles bytes written as text, such as {@code 0x00,0x00,0x81,0xbf}. No instruction reaches across a square
 * bracket, and {@code #} starts a comment.
 */
final class ByteListDisassembler {
    private final Source source;
    private final Target target;
    private final Listing listing;
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final ByteSink bytes = new ByteSink();
    private final IntList offsets = new IntList();
    private boolean bracketed;
    private boolean failed;

    ByteListDisassembler(Source source, Target target, Platform platform, boolean showEncoding) {
        this.source = source;
        this.target = target;
        listing = new Listing(new TextEmitter(target, platform), showEncoding);
    }

    Assembly run() {
        byte[] text = source.bytes();
        for (int at = 0; at < text.length; ) {
            Interruption.check();
            int start = at++;
            if (text[start] == '#') {
                while (at < text.length && text[at] != '\n') {
                    at++;
                }
            } else if (text[start] == '[' || text[start] == ']') {
                decode();
                if (bracketed == (text[start] == '[')) {
                    error(start, bracketed ? "brackets cannot nest" : "this has no matching '['");
                }
                bracketed = text[start] == '[';
            } else if (!isSeparator(text[start])) {
                while (at < text.length && !isSeparator(text[at]) && "[]#".indexOf(text[at]) < 0) {
                    at++;
                }
                addByte(new String(text, start, at - start, StandardCharsets.UTF_8), start);
            }
        }
        decode();
        if (bracketed) {
            error(text.length, "expected ']'");
        }
        return new Assembly(listing.toBytes(), diagnostics, failed, "", List.of());
    }

    private void addByte(String token, int offset) {
        int value;
        try {
            value = token.startsWith("0b") ? Integer.parseInt(token.substring(2), 2) : Integer.decode(token);
        } catch (NumberFormatException malformed) {
            value = -1;
        }
        if (value < 0 || value > 0xff) {
            error(offset, "expected a byte, such as 0xbf");
        } else {
            bytes.put8(value);
            offsets.add(offset);
        }
    }

    private void decode() {
        for (int at = 0; at < bytes.size(); ) {
            Instruction instruction = target.instructions().decode(bytes.array(), at, bytes.size());
            if (instruction != null) {
                listing.decoded(instruction);
                at += instruction.size();
            } else {
                report(Severity.WARNING, offsets.get(at), "invalid instruction encoding");
                at = bracketed ? bytes.size() : at + 4;
            }
        }
        bytes.truncate(0);
        offsets.clear();
    }

    private void error(int offset, String message) {
        failed = true;
        report(Severity.ERROR, offset, message);
    }

    private void report(Severity severity, int offset, String message) {
        if (diagnostics.size() < Diagnostic.MOST) {
            diagnostics.add(source.diagnostic(severity, offset, message));
        } else if (diagnostics.size() == Diagnostic.MOST) {
            diagnostics.add(source.diagnostic(Severity.NOTE, offset, "further messages are left out"));
        }
    }

    private static boolean isSeparator(byte character) {
        return character == ',' || character >= 0 && character <= ' ';
    }
}
