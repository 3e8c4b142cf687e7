package dev.wavesmith.codeobject.bundle;

import java.util.ArrayList;
import java.util.List;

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

    private static long decimal(Span archive, String digits) {
        try {
            return Long.parseLong(digits.strip());
        } catch (NumberFormatException malformed) {
            throw archive.error("a member of the archive has a malformed header");
        }
    }
}
