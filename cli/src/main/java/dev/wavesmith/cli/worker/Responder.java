package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes each {@code WorkResponse} as one whole line, from any thread. */
final class Responder {
    private final JsonFactory json;
    private final Context context;

    Responder(JsonFactory json, Context context) {
        this.json = json;
        this.context = context;
    }

    /** Bazel keeps a worker's standard error in a log file. */
    synchronized void log(String line) {
        context.err().println("wavesmith: " + line);
    }

    synchronized void send(int id, int status, String output, boolean cancelled) {
        try (JsonGenerator answer = json.createGenerator(context.out())) {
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
        context.out().flush();
    }
}
