package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The formats as one instruction set has them, with every {@code use} expanded. */
final class Formats {
    record Format(Encoding encoding, Unit unit, int bytes, List<Rule> rules) {}

    /** One line of a format: what it says, the bits that it names, and the tags on which it depends. */
    record Rule(Line line, String subject, List<Piece> pieces, List<String> arguments, List<String> conditions) {
        boolean appliesTo(Set<String> tags) {
            for (String condition : conditions) {
                if (condition.charAt(0) == '!' ? tags.contains(condition.substring(1)) : !tags.contains(condition)) {
                    return false;
                }
            }
            return true;
        }
    }

    private final Map<String, Line> headers = new HashMap<>();
    private final Map<String, List<Line>> bodies = new HashMap<>();
    private final Map<String, Format> expanded = new HashMap<>();
    private final Set<String> mentioned = new HashSet<>();

    Formats(List<Line> lines, Scopes scopes, int set) {
        List<Line> body = new ArrayList<>();
        for (Line whole : lines) {
            int conditions = whole.words().indexOf("if");
            for (String condition : conditions < 0 ? List.<String>of() : whole.from(conditions + 1)) {
                mentioned.add(condition.replace("!", ""));
            }
            Line line = scopes.narrow(whole, set);
            if (line.words().isEmpty()) {
                continue;
            }
            if (line.word(0).equals("format") || line.word(0).equals("part")) {
                body = new ArrayList<>();
                if (bodies.put(line.word(1), body) != null) {
                    throw line.error("'" + line.word(1) + "' is defined twice");
                }
                if (line.word(0).equals("format")) {
                    headers.put(line.word(1), line);
                }
            } else {
                body.add(line);
            }
        }
    }

    /** Whether any rule, for any instruction set, depends on a tag. */
    boolean asksAbout(String tag) {
        return mentioned.contains(tag);
    }

    boolean has(String name) {
        return headers.containsKey(name);
    }

    Format get(String name, Line user) {
        Line header = headers.get(name);
        if (header == null) {
            throw user.error("there is no format '" + name + "'");
        }
        return expanded.computeIfAbsent(name, unused -> {
            List<Rule> rules = new ArrayList<>();
            expand(name, header, rules);
            return new Format(
                    Encoding.valueOf(header.word(2)),
                    Unit.valueOf(header.word(3)),
                    Integer.parseInt(header.word(4)),
                    rules);
        });
    }

    private void expand(String name, Line user, List<Rule> rules) {
        List<Line> body = bodies.get(name);
        if (body == null) {
            throw user.error("there is no part '" + name + "'");
        }
        for (Line line : body) {
            if (line.word(0).equals("use")) {
                expand(line.word(1), line, rules);
                continue;
            }
            int split = line.words().indexOf("if");
            List<String> words =
                    line.words().subList(1, split < 0 ? line.words().size() : split);
            rules.add(new Rule(
                    line,
                    line.word(0),
                    words.stream().filter(Piece::isOne).map(Piece::parse).toList(),
                    words.stream().filter(word -> !Piece.isOne(word)).toList(),
                    split < 0 ? List.of() : line.from(split + 1)));
        }
    }
}
