package dev.wavesmith.assembler.restore;

import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.RelocationType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One section that becomes source, with the places in it that need a name or hold an address. */
final class Part {
    /** A relocation's target: a symbol by name, or else an offset in a part. */
    record Reference(
            RelocationType type,
            @Nullable String symbol,
            @Nullable Part part,
            long addend) {}

    final ElfFile.Section header;
    final byte[] bytes;
    final TreeMap<Long, List<ElfFile.Symbol>> symbols = new TreeMap<>();
    final TreeMap<Long, String> labels = new TreeMap<>();
    final TreeMap<Long, Reference> references = new TreeMap<>();
    /** The expression that stands for the literal or branch offset of the instruction at an offset. */
    final Map<Long, String> operands = new HashMap<>();
    /** The expression for each reference that is not an instruction's operand. */
    final TreeMap<Long, DataValue> values = new TreeMap<>();
    /** The runs of a code section that are instructions, from start to end. */
    final TreeMap<Long, Long> code = new TreeMap<>();
    /** The {@code s_getpc_b64} instructions whose use was not understood. */
    final Set<Long> looseProgramCounters = new HashSet<>();

    /** An address in data, as text. */
    record DataValue(int size, String expression) {}

    Part(ElfFile.Section header, byte[] bytes) {
        this.header = header;
        this.bytes = bytes;
    }

    long size() {
        return header.size();
    }

    int wordAt(long offset) {
        int at = (int) offset;
        return bytes[at] & 0xff | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16 | bytes[at + 3] << 24;
    }

    /** The name of a local label at an offset, made if need be. */
    String label(long offset) {
        return labels.computeIfAbsent(offset, this::localName);
    }

    String localName(long offset) {
        return ".L" + header.index() + "_" + Long.toHexString(header.address() + offset);
    }
}
