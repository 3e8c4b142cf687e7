package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a {@code WorkRequest} that matter here; the protocol asks that others be ignored. */
final class Request {
    final List<String> arguments = new ArrayList<>();
    int id;
    int verbosity;
    boolean cancel;
    String sandbox = "";

    /** What is wrong with the request, if anything. Its id is still read, so that the refusal finds its way back. */
    @Nullable
    String fault;

    static Request read(JsonParser parser) throws IOException {
        Request request = new Request();
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new JsonParseException(parser, "a request must be an object");
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String field = parser.currentName();
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    request.readField(field, parser);
                    parser.skipChildren();
                }
            }
        } catch (JsonProcessingException malformed) {
            request.fault = malformed.getOriginalMessage();
        }
        return request;
    }

    private void readField(String field, JsonParser parser) throws IOException {
        JsonToken value = parser.currentToken();
        switch (field) {
            case "arguments" -> {
                expect(value == JsonToken.START_ARRAY, "'arguments' must be an array");
                while (value == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
                    expect(parser.currentToken() == JsonToken.VALUE_STRING, "'arguments' must hold strings");
                    arguments.add(parser.getText());
                    parser.skipChildren();
                }
            }
            case "requestId", "request_id" -> id = integer(field, parser);
            case "verbosity" -> verbosity = integer(field, parser);
            case "cancel" -> {
                expect(value.isBoolean(), "'cancel' must be true or false");
                cancel = value == JsonToken.VALUE_TRUE;
            }
            case "sandboxDir", "sandbox_dir" -> {
                expect(value == JsonToken.VALUE_STRING, "'" + field + "' must be a string");
                sandbox = parser.getText();
            }
            default -> {}
        }
    }

    /** The JSON form of protocol buffers lets a number be quoted. */
    private int integer(String field, JsonParser parser) throws IOException {
        try {
            return Integer.parseInt(parser.getText());
        } catch (NumberFormatException other) {
            fault = "'" + field + "' must be an integer of 32 bits";
            return 0;
        }
    }

    private void expect(boolean holds, String complaint) {
        if (!holds) {
            fault = complaint;
        }
    }
}
