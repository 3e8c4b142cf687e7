package dev.wavesmith.base.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the readers of names, types and expressions share while they call one another. */
final class Grammar {
    final Cursor in;
    final Names names;
    final Types types;
    final Expressions expressions;
    final Templates templates;
    /** All that a later {@code S_} may refer to. */
    private final List<Part> substitutions = new ArrayList<>();

    Grammar(String symbol) {
        in = new Cursor(symbol);
        names = new Names(this, in);
        types = new Types(this, in);
        expressions = new Expressions(this, in);
        templates = new Templates(this, in);
    }

    Part remember(Part part) {
        substitutions.add(part);
        return part;
    }

    Part recall(int index) {
        Cursor.require(index < substitutions.size());
        return substitutions.get(index);
    }

    /** The pattern with each {@code #} replaced by the next part. */
    Part format(String pattern, Part... parts) {
        return format(0, pattern, parts);
    }

    Part format(int looseness, String pattern, Part... parts) {
        return Part.of(
                in,
                texts -> {
                    StringBuilder text = new StringBuilder();
                    int next = 0;
                    for (int at = 0; at < pattern.length(); at++) {
                        char character = pattern.charAt(at);
                        text.append(character == '#' ? texts.get(next++) : character);
                    }
                    return Text.expression(text.toString(), looseness);
                },
                List.of(parts));
    }

    Part change(Part part, UnaryOperator<Text> change) {
        return Part.of(in, texts -> change.apply(texts.get(0)), List.of(part));
    }

    /** Reads up to and including an end mark. */
    List<Part> until(String end, Supplier<Part> reader) {
        List<Part> parts = new ArrayList<>();
        while (!in.takes(end)) {
            parts.add(reader.get());
        }
        return parts;
    }

    Part listUntil(String end, Supplier<Part> reader) {
        return Part.list(in, until(end, reader));
    }
}
