package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;

/** Answers requests, one a line, until its input ends. */
public final class Worker {
    public static final String FLAG = "--persistent_worker";

    private final JsonFactory json = new JsonFactory();
    private final Context context;
    private final Map<String, String> environment;
    private final ToIntBiFunction<List<String>, Context> commands;

    public Worker(Context context, Map<String, String> environment, ToIntBiFunction<List<String>, Context> commands) {
        this.context = context;
        this.environment = environment;
        this.commands = commands;
    }

    public void serve() {
        BufferedReader lines = new BufferedReader(new InputStreamReader(context.in(), StandardCharsets.UTF_8));
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                try (JsonParser parser = json.createParser(line)) {
                    while (parser.nextToken() != null) {
                        handle(Request.read(parser));
                    }
                } catch (JsonProcessingException e) {
                    respond(0, 1, "wavesmith: error: malformed request: " + e.getOriginalMessage() + "\n");
                }
            }
        } catch (IOException e) {
            throw new CommandException("cannot read requests: " + e.getMessage());
        }
    }

    private void handle(Request request) throws IOException {
        if (request.cancel()) {
            return;
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = commands.applyAsInt(
                request.arguments(), new Context(InputStream.nullInputStream(), output, output, environment));
        respond(request.id(), status, output.toString(StandardCharsets.UTF_8));
    }

    private void respond(int id, int status, String output) throws IOException {
        try (JsonGenerator answer = json.createGenerator(context.out())) {
            answer.writeStartObject();
            answer.writeNumberField("exitCode", status);
            answer.writeStringField("output", output);
            answer.writeNumberField("requestId", id);
            answer.writeEndObject();
            answer.writeRaw('\n');
        }
        context.out().flush();
    }
}
