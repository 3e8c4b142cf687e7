package dev.wavesmith.base.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What some letters of a symbol stand for. If they mention a parameter pack that is yet to be expanded, that is one
 * text for each of its elements.
 *
 * @param elements of a pack that is a template's argument
 * @param className what its constructors are called, if it is a name
 */
record Part(
        List<Text> texts, boolean isUnexpanded, @Nullable List<Part> elements, String className) {
    static Part of(String text) {
        return new Part(List.of(Text.of(text)), false, null, text);
    }

    /** Puts parts together, element by element where they are unexpanded. */
    static Part of(Cursor cursor, Function<List<Text>, Text> layout, List<Part> parts) {
        int count = parts.stream()
                .filter(Part::isUnexpanded)
                .mapToInt(part -> part.texts.size())
                .findFirst()
                .orElse(-1);
        List<Text> texts = new ArrayList<>();
        for (int i = 0; i < (count < 0 ? 1 : count); i++) {
            List<Text> operands = new ArrayList<>();
            for (Part part : parts) {
                operands.add(part.text(part.isUnexpanded ? i : 0));
                cursor.spend(operands.get(operands.size() - 1).toString().length());
            }
            texts.add(layout.apply(operands));
        }
        return new Part(texts, count >= 0, null, "");
    }

    /** With commas between. An empty pack leaves no trace. */
    static Part list(Cursor cursor, List<Part> parts) {
        return of(cursor, Part::joined, parts);
    }

    private static Text joined(List<Text> texts) {
        StringJoiner list = new StringJoiner(", ");
        texts.stream()
                .map(text -> text.asOperand(Expressions.ASSIGNMENT))
                .filter(text -> !text.isEmpty())
                .forEach(list::add);
        return Text.of(list.toString());
    }

    Text text(int index) {
        return index < texts.size() ? texts.get(index) : Text.of("");
    }

    Part named(String name) {
        return new Part(texts, isUnexpanded, elements, name);
    }

    /** What a mention of the template parameter that has this argument stands for. */
    Part asParameter() {
        return elements == null
                ? this
                : new Part(elements.stream().map(element -> element.text(0)).toList(), true, null, "");
    }

    Part expanded() {
        return isUnexpanded ? new Part(List.of(joined(texts)), false, null, "") : of(this + "...");
    }

    @Override
    public String toString() {
        return text(0).toString();
    }
}
