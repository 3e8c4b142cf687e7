package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.wavesmith.base.ByteSink;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into requests at their closing braces. One JSON parser over the whole stream would do for good input,
 * but could not find the start of the next request after a bad one.
 */
final class RequestReader {
    static final int LARGEST_REQUEST = 64 << 20;

    private final JsonFactory json;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int next;
    private int end;

    RequestReader(JsonFactory json, InputStream in) {
        this.json = json;
        this.in = in;
    }

    /** Whether a request has begun to arrive. */
    boolean isReady() throws IOException {
        while ((next < end || in.available() > 0) && isBetweenRequests(peek())) {
            next++;
        }
        return next < end;
    }

    /** Waits for a request; null at the end of the input. */
    @Nullable
    Request read() throws IOException {
        while (isBetweenRequests(peek())) {
            next++;
        }
        if (peek() < 0) {
            return null;
        }
        ByteSink text = new ByteSink();
        if (peek() == '{') {
            takeObject(text);
        } else {
            while (peek() >= 0 && peek() != '\n') {
                take(text);
            }
        }
        Request request;
        // Given bytes, the parser would guess at their encoding.
        try (JsonParser parser = json.createParser(text.toString())) {
            request = Request.read(parser);
        }
        if (text.size() > LARGEST_REQUEST) {
            request.fault = "it is larger than " + (LARGEST_REQUEST >> 20) + " MiB";
        }
        return request;
    }

    private void takeObject(ByteSink text) throws IOException {
        take(text);
        boolean prettyPrinted = peek() == '\n' || peek() == '\r';
        for (int depth = 1; depth > 0 && peek() >= 0; ) {
            int character = take(text);
            if (character == '{' || character == '}') {
                depth += character == '{' ? 1 : -1;
            } else if (character == '"' ? !takeString(text) : character == '\n' && !prettyPrinted && peek() == '{') {
                // This request was cut short, and the next line belongs to another.
                return;
            }
        }
    }

    /** False if the line ends first. */
    private boolean takeString(ByteSink text) throws IOException {
        boolean escaped = false;
        while (peek() >= 0 && peek() != '\n') {
            int character = take(text);
            if (character == '"' && !escaped) {
                return true;
            }
            escaped = character == '\\' && !escaped;
        }
        return false;
    }

    /** White space, or a byte of the byte-order mark that some clients start with. */
    private static boolean isBetweenRequests(int value) {
        return value >= 0 && value <= ' ' || value == 0xef || value == 0xbb || value == 0xbf;
    }

    private int take(ByteSink text) {
        if (text.size() <= LARGEST_REQUEST) {
            text.put8(buffer[next]);
        }
        return buffer[next++];
    }

    private int peek() throws IOException {
        if (next == end) {
            next = 0;
            end = in.read(buffer);
        }
        return end < 0 ? -1 : buffer[next] & 0xff;
    }
}
