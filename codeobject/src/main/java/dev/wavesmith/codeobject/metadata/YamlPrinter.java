package dev.wavesmith.codeobject.metadata;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Metadata;
import java.util.Map;

/** Prints metadata as a YAML document in LLVM's layout. */
public final class YamlPrinter {
    private static final int VALUE_COLUMN = 16;

    private final ByteSink out;

    private YamlPrinter(ByteSink out) {
        this.out = out;
    }

    public static void print(Metadata root, ByteSink out) {
        out.text("---\n");
        new YamlPrinter(out).node(root, 0);
        out.text("...\n");
    }

    /** Prints a node whose first line is already indented. */
    private void node(Metadata node, int indent) {
        int firstLineEnd = out.size();
        if (!isBlock(node)) {
            scalar(node);
            out.put8('\n');
        } else if (node instanceof Metadata.Sequence sequence) {
            for (Metadata item : sequence.items()) {
                out.fill(out.size() == firstLineEnd ? 0 : indent, ' ').text("- ");
                node(item, indent + 2);
            }
        } else {
            for (Map.Entry<Metadata, Metadata> entry :
                    ((Metadata.Mapping) node).entries().entrySet()) {
                int keyStart =
                        out.fill(out.size() == firstLineEnd ? 0 : indent, ' ').size();
                scalar(entry.getKey());
                int padding = Math.max(1, VALUE_COLUMN - (out.size() - keyStart));
                out.put8(':');
                if (isBlock(entry.getValue())) {
                    out.put8('\n').fill(indent + 2, ' ');
                } else {
                    out.fill(padding, ' ');
                }
                node(entry.getValue(), indent + 2);
            }
        }
    }

    private static boolean isBlock(Metadata node) {
        return node instanceof Metadata.Sequence sequence && !sequence.items().isEmpty()
                || node instanceof Metadata.Mapping mapping
                        && !mapping.entries().isEmpty();
    }

    private void scalar(Metadata node) {
        if (node instanceof Metadata.Text text) {
            out.text(YamlScalars.needsTag(text.value()) ? "!str " : "");
            string(text.value());
        } else if (node instanceof Metadata.Int number) {
            out.text(number.unsigned() ? Long.toUnsignedString(number.value()) : Long.toString(number.value()));
        } else if (node instanceof Metadata.Flag flag) {
            out.text(flag.value() ? "true" : "false");
        } else if (node instanceof Metadata.Real real) {
            out.text(Double.toString(real.value()));
        } else {
            out.text(node instanceof Metadata.Sequence ? "[]" : node instanceof Metadata.Mapping ? "{}" : "!nil ''");
        }
    }

    private void string(String text) {
        boolean plain = !text.isEmpty()
                && "-, ".indexOf(text.charAt(0)) < 0
                && !text.endsWith(" ")
                && !text.equalsIgnoreCase("null")
                && !text.equalsIgnoreCase("true")
                && !text.equalsIgnoreCase("false")
                && !YamlScalars.needsTag(text);
        boolean printable = true;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            printable &= character >= ' ' && character < 0x7f;
            plain &= Character.isLetterOrDigit(character) || "_-^., ".indexOf(character) >= 0;
        }
        if (printable) {
            out.text(plain ? text : "'" + text.replace("'", "''") + "'");
            return;
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (Character.isISOControl(character)) {
                quoted.append("\\x")
                        .append(Character.forDigit(character >> 4, 16))
                        .append(Character.forDigit(character & 15, 16));
            } else {
                quoted.append(character == '"' || character == '\\' ? "\\" : "").append(character);
            }
        }
        out.text(quoted.append('"').toString());
    }
}
