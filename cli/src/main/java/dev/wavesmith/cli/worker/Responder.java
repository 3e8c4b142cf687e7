package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.cli.frame.Output;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes each {@code WorkResponse} as one whole line, from any thread. */
final class Responder {
    private final JsonFactory json;
    private final Output out;

    Responder(JsonFactory json, Output out) {
        this.json = json;
        this.out = out;
    }

    synchronized void send(int id, int status, String output, boolean cancelled) {
        try (JsonGenerator answer = json.createGenerator(out)) {
            answer.writeStartObject();
            answer.writeNumberField("exitCode", status);
            answer.writeStringField("output", output);
            answer.writeNumberField("requestId", id);
            if (cancelled) {
                answer.writeBooleanField("wasCancelled", true);
            }
            answer.writeEndObject();
            answer.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }
}
