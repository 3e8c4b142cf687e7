package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The fields of a {@code WorkRequest} that matter here; the protocol asks that others be ignored. */
record Request(List<String> arguments, int id, boolean cancel, boolean sandboxed) {
    /** Reads the object at whose start the parser stands. */
    static Request read(JsonParser parser) throws IOException {
        expect(parser, parser.currentToken() == JsonToken.START_OBJECT, "a request must be an object");
        List<String> arguments = new ArrayList<>();
        int id = 0;
        boolean cancel = false;
        boolean sandboxed = false;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String field = parser.currentName();
            if (parser.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (field) {
                case "arguments" -> {
                    expect(parser, parser.isExpectedStartArrayToken(), "'arguments' must be an array");
                    while (parser.nextToken() == JsonToken.VALUE_STRING) {
                        arguments.add(parser.getText());
                    }
                    expect(parser, parser.currentToken() == JsonToken.END_ARRAY, "'arguments' must hold strings");
                }
                case "requestId", "request_id" -> id = parser.getIntValue();
                case "cancel" -> cancel = parser.getBooleanValue();
                case "sandboxDir", "sandbox_dir" ->
                    sandboxed = !parser.getValueAsString("?").isEmpty();
                default -> parser.skipChildren();
            }
        }
        return new Request(arguments, id, cancel, sandboxed);
    }

    private static void expect(JsonParser parser, boolean holds, String complaint) throws JsonParseException {
        if (!holds) {
            throw new JsonParseException(parser, complaint);
        }
    }
}
