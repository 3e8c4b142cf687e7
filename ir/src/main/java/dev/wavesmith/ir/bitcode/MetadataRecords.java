package dev.wavesmith.ir.bitcode;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.support.Allowance;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads metadata. Of debug information it keeps what line tables need; every other such node becomes an empty tuple. */
final class MetadataRecords {
    private static final int VALUE = 2;
    private static final int TUPLE = 3;
    private static final int NAME = 4;
    private static final int DISTINCT_TUPLE = 5;
    private static final int KIND = 6;
    private static final int LOCATION = 7;
    private static final int NAMED_LIST = 10;
    private static final int FILE = 16;
    private static final int COMPILE_UNIT = 20;
    private static final int SUBPROGRAM = 21;
    private static final int LEXICAL_BLOCK = 22;
    private static final int LEXICAL_BLOCK_FILE = 23;
    private static final int STRINGS = 35;
    private static final int GLOBAL_ATTACHMENT = 36;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;
    private static final String[] LOCATION_FIELDS = {"line", "column", "scope", "inlinedAt"};

    private final Bitstream in;
    private final IrModule module;
    private final TypeRecords types;
    private final ValueList values;
    private final List<Metadata> list = new ArrayList<>();
    /** Nodes that are mentioned before their records. Strings and values always come before their uses. */
    private final Map<Long, MetadataNode> awaited = new HashMap<>();

    private final Map<Long, String> kinds = new HashMap<>();
    private String pendingName = "";

    MetadataRecords(Bitstream in, IrModule module, TypeRecords types, ValueList values) {
        this.in = in;
        this.module = module;
        this.types = types;
        this.values = values;
    }

    int size() {
        return list.size();
    }

    void truncate(int count) {
        list.subList(count, list.size()).clear();
        awaited.clear();
    }

    void readBlock() {
        in.enterBlock();
        while (in.nextRecord()) {
            switch (in.code) {
                case INDEX, INDEX_OFFSET -> {}
                case KIND ->
                    kinds.put(
                            (long) in.index(Allowance.MOST_METADATA_KINDS),
                            in.restAsText().intern());
                case STRINGS -> strings();
                case VALUE -> value();
                case NAME -> pendingName = in.restAsText();
                case NAMED_LIST -> namedList();
                case GLOBAL_ATTACHMENT -> attach(values.get(in.field()));
                default -> nodeRecord();
            }
        }
    }

    Metadata get(long number) {
        if (number >= 0 && number < list.size()) {
            return list.get((int) number);
        }
        awaited.putIfAbsent(number, new MetadataNode());
        return requireNonNull(awaited.get(number));
    }

    private MetadataNode nextNode() {
        if (!(get(in.field()) instanceof MetadataNode node)) {
            throw in.malformed("expected a metadata node");
        }
        return node;
    }

    /** The metadata that the next field names, counting from 1; null for 0. */
    private @Nullable Metadata optional() {
        long number = in.optionalField();
        return number == 0 ? null : get(number - 1);
    }

    private Metadata number() {
        return new Metadata.Literal(Long.toString(in.field()));
    }

    /** Attaches the pairs of kinds and nodes in the rest of the record. */
    void attach(IrValue owner) {
        while (in.fieldsLeft() > 0) {
            String kind = kinds.get(in.field());
            MetadataNode node = nextNode();
            if (kind == null) {
                throw in.malformed("unknown kind of metadata");
            }
            if (owner instanceof IrInstruction instruction
                    && !kind.equals("DIAssignID")
                    && !kind.equals("heapallocsite")) {
                instruction.setMetadata(kind, node);
            } else if (owner instanceof GlobalValue global && (global instanceof IrFunction || !kind.equals("dbg"))) {
                global.setMetadata(kind, node);
            }
        }
    }

    /** The location in an instruction's debug record. */
    MetadataNode location() {
        MetadataNode node = new MetadataNode();
        node.define("DILocation", false, LOCATION_FIELDS, new Metadata[] {number(), number(), optional(), optional()});
        return node;
    }

    private void value() {
        IrType type = types.next();
        list.add(new Metadata.Value(values.get(in.field(), type)));
    }

    /** The blob holds the lengths as a bitstream, and then the characters. */
    private void strings() {
        int count = in.index(8L * in.blobLength);
        int at = in.blobStart + in.index(in.blobLength + 1L);
        Bitstream lengths = new Bitstream(module.source(), in.blobStart, at);
        for (int i = 0; i < count; i++) {
            long length = lengths.variable(6);
            if (length < 0 || length > in.blobStart + in.blobLength - at) {
                throw in.malformed("a metadata string is too long");
            }
            list.add(new Metadata.Text(
                    new String(module.source().bytes(), at, (int) length, StandardCharsets.ISO_8859_1)));
            at += (int) length;
        }
    }

    private void namedList() {
        List<MetadataNode> nodes = new ArrayList<>();
        while (in.fieldsLeft() > 0) {
            nodes.add(nextNode());
        }
        module.namedMetadata().put(pendingName, nodes);
    }

    private void nodeRecord() {
        MetadataNode mentioned = awaited.remove((long) list.size());
        MetadataNode node = mentioned != null ? mentioned : new MetadataNode();
        list.add(node);
        if (in.code == TUPLE || in.code == DISTINCT_TUPLE) {
            @Nullable Metadata[] operands = new Metadata[in.fieldsLeft()];
            for (int i = 0; i < operands.length; i++) {
                operands[i] = optional();
            }
            node.define("", in.code == DISTINCT_TUPLE, new String[0], operands);
            return;
        }
        boolean distinct = (in.optionalField() & 1) != 0;
        switch (in.code) {
            case LOCATION ->
                node.define("DILocation", distinct, LOCATION_FIELDS, new Metadata[] {
                    number(), number(), nextNode(), optional()
                });
            case FILE ->
                node.define(
                        "DIFile", distinct, new String[] {"filename", "directory"}, new Metadata[] {text(), text()});
            case LEXICAL_BLOCK ->
                node.define(
                        "DILexicalBlock", distinct, new String[] {"scope", "file", "line", "column"}, new Metadata[] {
                            optional(), optional(), number(), number()
                        });
            case LEXICAL_BLOCK_FILE ->
                node.define(
                        "DILexicalBlockFile",
                        distinct,
                        new String[] {"scope", "file", "discriminator"},
                        new Metadata[] {optional(), optional(), number()});
            case COMPILE_UNIT ->
                node.define("DICompileUnit", true, new String[] {"language", "file", "emissionKind"}, new Metadata[] {
                    new Metadata.Literal(Long.toString(in.field() & 0xFFFF)),
                    optional(),
                    new Metadata.Literal("LineTablesOnly")
                });
            case SUBPROGRAM -> subprogram(node, distinct);
            default -> {}
        }
    }

    private Metadata text() {
        Metadata text = optional();
        return text != null ? text : new Metadata.Text("");
    }

    private void subprogram(MetadataNode node, boolean isDefinition) {
        in.field();
        Metadata name = text();
        Metadata linkageName = text();
        Metadata file = optional();
        Metadata line = number();
        // The type, scope line, containing type, flags of both kinds and virtual index.
        for (int i = 0; i < 6; i++) {
            in.field();
        }
        Metadata flags = new Metadata.Literal(isDefinition ? "DISPFlagDefinition" : "0");
        node.define(
                "DISubprogram",
                isDefinition,
                new String[] {"name", "linkageName", "file", "line", "spFlags", "unit"},
                new Metadata[] {name, linkageName, file, line, flags, optional()});
    }
}
