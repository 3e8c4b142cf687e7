package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.codeobject.Elf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directives that choose the section. */
final class SectionDirectives {
    private record Saved(SectionBuffer current, @Nullable SectionBuffer previous) {}

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;
    private final List<Saved> stack = new ArrayList<>();
    private @Nullable SectionBuffer previous;

    SectionDirectives(Session session) {
        this.session = session;
        in = session.in;
        emitter = session.emitter;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".text", ".data", ".bss", ".rodata", ".data.rel", ".data.rel.ro" ->
                switchTo(subsectionOf(emitter.buffer(Section.named(directive), "")));
            case ".subsection" -> switchTo(subsectionOf(emitter.current()));
            case ".section" -> switchTo(parseSection(Section.named(sectionName())));
            case ".pushsection" -> {
                Section implied = Section.named(sectionName());
                int afterName = in.at;
                boolean numbered = in.accept(',') && in.peek() != '"' && in.peek() != '#';
                in.at = numbered ? in.at : afterName;
                int number = numbered ? subsectionNumber() : 0;
                SectionBuffer next = parseSection(implied).subsection(number);
                stack.add(new Saved(emitter.current(), previous));
                switchTo(next);
            }
            case ".popsection" -> {
                if (stack.isEmpty()) {
                    throw new AssemblyException(".popsection has no matching .pushsection");
                }
                Saved saved = stack.remove(stack.size() - 1);
                emitter.switchTo(saved.current);
                previous = saved.previous;
            }
            case ".previous" -> {
                if (previous == null) {
                    throw new AssemblyException("there is no previous section");
                }
                switchTo(previous);
            }
            case ".ident" -> identify(in.stringBytes());
            default -> {
                return false;
            }
        }
        return true;
    }

    private void switchTo(SectionBuffer next) {
        previous = emitter.current();
        emitter.switchTo(next);
    }

    private SectionBuffer subsectionOf(SectionBuffer section) {
        return section.subsection(in.atEnd() ? 0 : subsectionNumber());
    }

    private int subsectionNumber() {
        return (int) session.expressions.nextNumber(0, Integer.MAX_VALUE, "the subsection");
    }

    private void identify(byte[] text) {
        SectionBuffer comments =
                emitter.buffer(new Section(".comment", Elf.SHT_PROGBITS, Elf.SHF_MERGE | Elf.SHF_STRINGS, 1, ""), "");
        comments.bytes().fill(comments.size() == 0 ? 1 : 0, 0).put(text).put8(0);
    }

    private SectionBuffer parseSection(Section implied) {
        if (!in.accept(',')) {
            return emitter.buffer(implied, "");
        }
        long stated = flags();
        long flags = stated | implied.flags();
        boolean typed = in.accept(',');
        int type = typed ? type() : implied.type();
        long entrySize = 0;
        if ((flags & Elf.SHF_MERGE) != 0) {
            in.expect(',');
            entrySize = session.expressions.nextNumber(1, Integer.MAX_VALUE, "the entry size");
        }
        String group = "";
        if ((flags & Elf.SHF_GROUP) != 0) {
            in.expect(',');
            group = in.name();
        }
        boolean comdat = false;
        String uniqueId = "";
        while (in.accept(',')) {
            int start = in.start();
            String word = in.word();
            if (word.equals("unique")) {
                in.expect(',');
                uniqueId = Long.toString(session.expressions.nextNumber());
            } else if (word.equals("comdat") && !group.isEmpty()) {
                comdat = true;
            } else {
                throw new AssemblyException(
                        start, group.isEmpty() ? "expected 'unique'" : "expected 'comdat' or 'unique'");
            }
        }
        Section wanted = new Section(implied.name(), type, flags & ~Elf.SHF_GROUP, entrySize, group);
        SectionBuffer buffer = emitter.buffer(wanted, uniqueId);
        Section known = buffer.section();
        if (typed && known.type() != type
                || stated != 0 && (known.flags() != wanted.flags() || known.entrySize() != entrySize)) {
            throw new AssemblyException("this section was declared before as " + Syntax.section(known, comdat));
        }
        if (!comdat) {
            buffer.leaveComdat();
        }
        return buffer;
    }

    private String sectionName() {
        if (in.peek() == '"') {
            return in.string();
        }
        int start = in.at;
        while (in.at < in.end && in.ahead(0) != ',' && !Frame.isBlank(in.text[in.at])) {
            in.at++;
        }
        if (in.at == start) {
            throw in.error("expected a section's name");
        }
        return in.textFrom(start);
    }

    private long flags() {
        int start = in.start();
        long flags = 0;
        while (in.accept('#')) {
            int index = List.of("alloc", "write", "execinstr").indexOf(in.word());
            if (index < 0) {
                throw new AssemblyException(start, "expected #alloc, #write or #execinstr");
            }
            flags |= Syntax.sectionFlag("awx".charAt(index));
            if (!in.accept(',')) {
                return flags;
            }
        }
        for (char letter : in.string().toCharArray()) {
            if (Syntax.sectionFlag(letter) == 0) {
                throw new AssemblyException(start, "the section flag '" + letter + "' is not supported");
            }
            flags |= Syntax.sectionFlag(letter);
        }
        return flags;
    }

    private int type() {
        int start = in.start();
        if (!in.accept('@') && !in.accept('%') && in.peek() != '"') {
            throw in.error("expected a section type, such as @progbits");
        }
        if (Character.isDigit(in.peek())) {
            return (int) session.expressions.nextNumber(0, 0xffffffffL, "the section type");
        }
        int type = Syntax.sectionType(in.name());
        if (type < 0) {
            throw new AssemblyException(start, "unknown section type");
        }
        return type;
    }
}
