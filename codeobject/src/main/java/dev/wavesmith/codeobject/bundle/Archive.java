package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.ByteSink;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lists the members of a static archive, with the long names of GNU's and of BSD's {@code ar}. */
final class Archive {
    static final String MAGIC = "!<arch>\n";
    static final String THIN_MAGIC = "!<thin>\n";

    private static final int HEADER_SIZE = 60;
    private static final String BSD_LONG_NAME = "#1/";

    private Archive() {}

    /** All but the archive's own tables. */
    static List<Member> members(Span archive) {
        List<Member> members = new ArrayList<>();
        Span longNames = archive.part(0, 0);
        for (long at = MAGIC.length(); at < archive.size(); ) {
            String name = archive.text(at, 16).strip();
            long size = decimal(archive, archive.text(at + 48, 10));
            Span contents = archive.part(at + HEADER_SIZE, size);
            at += HEADER_SIZE + size + size % 2;
            if (name.equals("//")) {
                longNames = contents;
            } else if (name.startsWith(BSD_LONG_NAME)) {
                long length = decimal(archive, name.substring(BSD_LONG_NAME.length()));
                members.add(new Member(contents.part(0, length).textUntil('\0', 0), contents.from(length)));
            } else if (!name.equals("/") && !name.equals("/SYM64/")) {
                name = name.startsWith("/") ? longNames.textUntil('\n', decimal(archive, name.substring(1))) : name;
                members.add(new Member(name.endsWith("/") ? name.substring(0, name.length() - 1) : name, contents));
            }
        }
        return members;
    }

    /** A copy with new contents for a member. The index of symbols, which has members' offsets, is kept true. */
    static byte[] replace(Span archive, Span member, byte[] contents) {
        long header = MAGIC.length();
        long size = decimal(archive, archive.text(header + 48, 10));
        while (header + HEADER_SIZE + size < member.start() + member.size()) {
            header += HEADER_SIZE + size + size % 2;
            size = decimal(archive, archive.text(header + 48, 10));
        }
        long newSize = size - member.size() + contents.length;
        long end = Math.min(archive.size(), header + HEADER_SIZE + size + size % 2);
        byte[] padded =
                new ByteSink().put(contents).fill((int) newSize % 2, '\n').toArray();
        ByteBuffer copy = ByteBuffer.wrap(archive.with(archive.part(member.start(), end - member.start()), padded));
        copy.put((int) header + 48, String.format(Locale.ROOT, "%-10d", newSize).getBytes(StandardCharsets.US_ASCII));
        if (copy.limit() != archive.size()) {
            moveIndex(archive, copy, header, copy.limit() - archive.size());
        }
        return copy.array();
    }

    private static void moveIndex(Span archive, ByteBuffer copy, long after, long distance) {
        String name = archive.text(MAGIC.length(), 16).strip();
        if (members(archive).get(0).name().startsWith("__.SYMDEF")) {
            throw archive.error("the member changes its size, and BSD's index of symbols cannot be rewritten");
        }
        int width = name.equals("/") ? 4 : name.equals("/SYM64/") ? 8 : 0;
        int start = MAGIC.length() + HEADER_SIZE;
        long count = width == 0 ? 0 : bigEndian(archive, start, width);
        for (long entry = 1; entry <= count; entry++) {
            long place = start + entry * width;
            long offset = bigEndian(archive, place, width);
            if (offset > after && place < after) {
                copy.putInt((int) place + width - 4, (int) (offset + distance));
            }
        }
    }

    private static long bigEndian(Span archive, long offset, int width) {
        return Long.reverseBytes(archive.number(offset, width)) >>> 64 - 8 * width;
    }

    private static long decimal(Span archive, String digits) {
        try {
            return Long.parseLong(digits.strip());
        } catch (NumberFormatException malformed) {
            throw archive.error("a member of the archive has a malformed header");
        }
    }
}
