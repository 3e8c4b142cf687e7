package dev.wavesmith.cli.commands.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.cli.commands.profile.ProfileJson;
import dev.wavesmith.lint.CodeInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Puts the page together. All that comes from the input is in one block of JSON, which the script shows as text. */
public final class Page {
    private static final List<String> SCRIPTS =
            List.of("list.js", "model.js", "graph.js", "table.js", "code.js", "places.js");

    private Page() {}

    /** {@code sources} gives the lines of a file, or none. */
    public static byte[] render(
            String title,
            List<CodeInput> inputs,
            List<ProfileJson.Sample> profile,
            Function<String, List<String>> sources) {
        Heat heat = new Heat(profile);
        Excerpts excerpts = new Excerpts(sources);
        try {
            StringWriter data = new StringWriter();
            try (JsonGenerator json = new JsonFactory().createGenerator(data)) {
                json.writeStartObject();
                json.writeStringField("title", title);
                json.writeArrayFieldStart("functions");
                for (int i = 0; i < inputs.size(); i++) {
                    new FunctionData(json, inputs.get(i), i, heat, excerpts).writeAll();
                }
                json.writeEndArray();
                excerpts.write(json);
                json.writeEndObject();
            }
            heat.requireFit();
            StringBuilder script = new StringBuilder();
            for (String name : SCRIPTS) {
                script.append(resource(name));
            }
            // The data goes in last, so that nothing in it is taken for a placeholder, and with no "<" to end its
            // element.
            return resource("page.html")
                    .replace("/*style*/", resource("page.css"))
                    .replace("/*script*/", script)
                    .replace("/*data*/", data.toString().replace("<", "\\u003c"))
                    .getBytes(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
