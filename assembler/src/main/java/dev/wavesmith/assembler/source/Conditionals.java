package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code .if} and its relatives. */
final class Conditionals {
    private static final class Open {
        final Place place;
        /** Whether no further branch may be taken. */
        boolean settled = true;

        boolean active;
        boolean sawElse;

        Open(Place place) {
            this.place = place;
        }
    }

    private final Session session;
    private final Cursor in;
    private final List<Open> open = new ArrayList<>();
    private boolean skipping;

    Conditionals(Session session) {
        this.session = session;
        in = session.in;
    }

    boolean isSkipping() {
        return skipping;
    }

    int depth() {
        return open.size();
    }

    /** Closes the conditionals beyond a depth, as leaving a macro does. */
    void closeDownTo(int depth) {
        while (open.size() > depth) {
            open.remove(open.size() - 1);
        }
        skipping = !open.isEmpty() && !open.get(open.size() - 1).active;
    }

    @Nullable
    Place unclosed() {
        return open.isEmpty() ? null : open.get(open.size() - 1).place;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".if",
                    ".ifne",
                    ".ifeq",
                    ".ifge",
                    ".ifgt",
                    ".ifle",
                    ".iflt",
                    ".ifdef",
                    ".ifndef",
                    ".ifnotdef",
                    ".ifb",
                    ".ifnb",
                    ".ifc",
                    ".ifnc",
                    ".ifeqs",
                    ".ifnes" -> {
                boolean live = !skipping;
                Open conditional = new Open(session.input.frozen());
                open.add(conditional);
                branch(conditional, live, directive);
            }
            case ".elseif", ".else" -> {
                Open conditional = innermost(directive);
                if (conditional.sawElse) {
                    throw new AssemblyException(directive + " cannot follow .else");
                }
                conditional.sawElse = directive.equals(".else");
                branch(conditional, !conditional.settled, directive);
            }
            case ".endif" -> {
                innermost(directive);
                closeDownTo(open.size() - 1);
                in.expectEnd();
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Enters a branch. If its condition is faulty, the rest of the conditional is skipped. */
    private void branch(Open conditional, boolean eligible, String directive) {
        conditional.active = false;
        conditional.settled = true;
        skipping = true;
        if (eligible) {
            boolean taken = holds(directive);
            in.expectEnd();
            conditional.active = taken;
            conditional.settled = taken;
            skipping = !taken;
        }
    }

    private Open innermost(String directive) {
        if (open.isEmpty()) {
            throw new AssemblyException(directive + " has no matching .if");
        }
        return open.get(open.size() - 1);
    }

    private boolean holds(String directive) {
        return switch (directive) {
            case ".else" -> true;
            case ".ifeq" -> session.expressions.nextNumber() == 0;
            case ".ifge" -> session.expressions.nextNumber() >= 0;
            case ".ifgt" -> session.expressions.nextNumber() > 0;
            case ".ifle" -> session.expressions.nextNumber() <= 0;
            case ".iflt" -> session.expressions.nextNumber() < 0;
            case ".ifdef" -> session.symbols.isDefined(in.name());
            case ".ifndef", ".ifnotdef" -> !session.symbols.isDefined(in.name());
            case ".ifb" -> in.rest().isEmpty();
            case ".ifnb" -> !in.rest().isEmpty();
            case ".ifc" -> textsAreEqual();
            case ".ifnc" -> !textsAreEqual();
            case ".ifeqs" -> stringsAreEqual();
            case ".ifnes" -> !stringsAreEqual();
            default -> session.expressions.nextNumber() != 0;
        };
    }

    private boolean textsAreEqual() {
        int start = in.start();
        while (!in.atEnd() && in.peek() != ',') {
            if (in.peek() == '"') {
                in.stringBytes();
            } else {
                in.at++;
            }
        }
        String first = in.textFrom(start).strip();
        in.expect(',');
        return first.equals(in.rest());
    }

    private boolean stringsAreEqual() {
        String first = in.string();
        in.expect(',');
        return first.equals(in.string());
    }
}
