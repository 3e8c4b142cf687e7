package dev.wavesmith.codeobject.metadata;

import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.MetadataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds a metadata tree from the first document of a YAML text. */
public final class YamlReader {
    private final Parser events;

    private YamlReader(String text) {
        LoadSettings settings =
                LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
        events = new ParserImpl(settings, new StreamReader(settings, text));
    }

    public static Metadata read(String text) {
        try {
            return new YamlReader(text).document();
        } catch (MarkedYamlEngineException malformed) {
            throw error(malformed.getProblemMark(), malformed.getProblem());
        } catch (YamlEngineException malformed) {
            throw error(Optional.empty(), String.valueOf(malformed.getMessage()));
        }
    }

    private Metadata document() {
        events.next();
        if (events.next().getEventId() != Event.ID.DocumentStart) {
            throw error(Optional.empty(), "the document is empty");
        }
        Metadata root = node(0);
        events.next();
        return root;
    }

    private Metadata node(int depth) {
        Event event = events.next();
        if (depth > MessagePackCodec.DEEPEST_NESTING) {
            throw error(event.getStartMark(), "it nests more than " + MessagePackCodec.DEEPEST_NESTING + " deep");
        }
        if (event instanceof ScalarEvent scalar) {
            return scalar(scalar);
        }
        return switch (event.getEventId()) {
            case SequenceStart -> sequence(depth);
            case MappingStart -> mapping(depth);
            default -> throw error(event.getStartMark(), "YAML aliases are not supported");
        };
    }

    private Metadata sequence(int depth) {
        List<Metadata> items = new ArrayList<>();
        while (!events.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        events.next();
        return new Metadata.Sequence(items);
    }

    private Metadata mapping(int depth) {
        Metadata.Mapping mapping = new Metadata.Mapping();
        while (!events.checkEvent(Event.ID.MappingEnd)) {
            Optional<Mark> start = events.peekEvent().getStartMark();
            Metadata key = node(depth + 1);
            if (!(key instanceof Metadata.Text || key instanceof Metadata.Int)) {
                throw error(start, "a key must be a string or an integer");
            }
            if (mapping.entries().containsKey(key)) {
                throw error(start, "this key appears twice");
            }
            mapping.put(key, node(depth + 1));
        }
        events.next();
        return mapping;
    }

    private static Metadata scalar(ScalarEvent event) {
        String text = event.getValue();
        String tag = event.getTag().orElse("");
        Metadata value = switch (tag) {
            // LLVM reads a missing value as an empty list.
            case "", "tag:yaml.org,2002:str" ->
                text.isEmpty() && event.isPlain() ? new Metadata.Sequence(List.of()) : YamlScalars.parse(text);
            case "!str" -> new Metadata.Text(text);
            case "!nil" -> new Metadata.Nil();
            case "!int" -> YamlScalars.integer(text);
            case "!float" -> YamlScalars.real(text);
            case "!bool" -> YamlScalars.parse(text) instanceof Metadata.Flag flag ? flag : null;
            default -> null;
        };
        if (value == null) {
            throw error(event.getStartMark(), "'" + text + "' cannot be read as " + tag);
        }
        return value;
    }

    private static MetadataException error(Optional<Mark> mark, String message) {
        return mark.isPresent()
                ? new MetadataException(mark.get().getLine(), mark.get().getColumn(), message)
                : new MetadataException(0, 0, message);
    }
}
