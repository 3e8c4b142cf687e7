package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.MetadataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The directives that hold HSA's and PAL's metadata. */
final class MetadataDirectives {
    private final Session session;
    private final Cursor in;

    MetadataDirectives(Session session) {
        this.session = session;
        in = session.in;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".amdgpu_metadata", ".amdgpu_pal_metadata" -> block(directive);
            case ".amd_amdgpu_pal_metadata" -> registerPairs();
            default -> {
                return false;
            }
        }
        return true;
    }

    private void block(String directive) {
        Place start = session.input.frozen();
        boolean pal = directive.equals(".amdgpu_pal_metadata");
        Metadata tree = readYaml(start, ".end_" + directive.substring(1));
        if (tree == null) {
            return;
        }
        if (session.emitter.platform().osAbi() != (pal ? Elf.OSABI_PAL : Elf.OSABI_HSA)) {
            session.error(start, directive + " needs the triple amdgcn-amd-" + (pal ? "amdpal" : "amdhsa"));
            return;
        }
        String fault = pal ? null : MetadataRules.faultOf(tree);
        if (fault != null) {
            session.error(start, "invalid metadata: " + fault);
            return;
        }
        if (pal) {
            numberRegisters(tree);
        }
        session.emitter.metadata(tree);
        if (session.listing != null) {
            session.listing.text.metadata(tree);
        }
    }

    private @Nullable Metadata readYaml(Place start, String end) {
        ByteSink yaml = new ByteSink(4096);
        List<Place> lines = new ArrayList<>();
        while (true) {
            if (!session.input.nextStatement(true)) {
                throw new InputException(start.error("this has no matching " + end));
            }
            Frame frame = session.input.frame();
            if (in.peek() == '.' && in.word().equals(end)) {
                break;
            }
            lines.add(session.input.place(frame.lineStart));
            in.at = frame.statementStart;
            String line = in.rest();
            // The markers of a document count only at the start of a line, but macros are usually indented.
            boolean marker = line.equals("---") || line.equals("...") || line.isEmpty();
            yaml.fill(marker ? 0 : frame.statementStart - frame.lineStart, ' ');
            yaml.text(line.indexOf('"') < 0 && line.indexOf('\'') < 0 ? line.replace('\t', ' ') : line)
                    .put8('\n');
        }
        try {
            return Metadata.fromYaml(yaml.toString());
        } catch (MetadataException malformed) {
            Place line = malformed.line() < lines.size() ? lines.get(malformed.line()) : start;
            int offset = Math.min(line.offset + malformed.column(), line.frame.text.length);
            session.error(new Place(line.frame, offset), "invalid metadata: " + malformed.getMessage());
            return null;
        }
    }

    /** PAL keys its registers by number, but text may follow the number with a name: {@code 0x2c0a (NAME)}. */
    private static void numberRegisters(Metadata tree) {
        for (Metadata item :
                tree instanceof Metadata.Mapping root ? root.list("amdpal.pipelines") : List.<Metadata>of()) {
            if (item instanceof Metadata.Mapping pipeline
                    && pipeline.get(".registers") instanceof Metadata.Mapping named) {
                Metadata.Mapping numbered = new Metadata.Mapping();
                for (Map.Entry<Metadata, Metadata> entry : named.entries().entrySet()) {
                    numbered.put(
                            entry.getKey() instanceof Metadata.Text key ? registerNumber(key.value()) : entry.getKey(),
                            entry.getValue());
                }
                pipeline.put(".registers", numbered);
            }
        }
    }

    private static Metadata registerNumber(String key) {
        try {
            return new Metadata.Int(Long.decode(key.split(" ", 2)[0]));
        } catch (NumberFormatException malformed) {
            throw new AssemblyException("invalid metadata: the register '" + key + "' does not start with its number");
        }
    }

    private void registerPairs() {
        int start = in.start();
        Map<Long, Long> registers = new TreeMap<>();
        do {
            long register = session.expressions.nextNumber(0, 0xffffffffL, "a register's number");
            in.expect(',');
            long value = session.expressions.nextNumber(Integer.MIN_VALUE, 0xffffffffL, "a register's value");
            registers.put(register, registers.getOrDefault(register, 0L) | value);
        } while (in.accept(','));
        ByteSink pairs = new ByteSink();
        for (Map.Entry<Long, Long> entry : registers.entrySet()) {
            pairs.put32(entry.getKey().intValue()).put32(entry.getValue().intValue());
        }
        session.emitter.note("AMD", Elf.NT_AMD_PAL_METADATA, pairs.toArray());
        if (session.listing != null) {
            session.listing.text.line(".amd_amdgpu_pal_metadata " + in.textFrom(start));
        }
    }
}
