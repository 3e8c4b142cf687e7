package dev.wavesmith.cli.commands.exec;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.cli.commands.lint.JsonFormat;
import dev.wavesmith.cli.commands.lint.SarifFormat;
import dev.wavesmith.cli.commands.run.Reports;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.hip.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The files of {@code --json}, {@code --sarif} and {@code --stats}, as docs/exec.md describes them. */
public final class Formats {
    private Formats() {}

    public static byte[] json(Log log) {
        return JsonFormat.document(json -> {
            json.writeArrayFieldStart("findings");
            for (Problem problem : log.problems()) {
                json.writeStartObject();
                json.writeStringField("kind", problem.kind());
                writeRemark(json, problem.error());
                writeStrings(json, "kernels", problem.kernels());
                json.writeArrayFieldStart("notes");
                for (Problem.Remark note : problem.notes()) {
                    json.writeStartObject();
                    writeRemark(json, note);
                    json.writeEndObject();
                }
                json.writeEndArray();
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeNumberField("suppressed", log.suppressed());
            writeStrings(json, "warnings", log.warnings());
        });
    }

    private static void writeRemark(JsonGenerator json, Problem.Remark remark) throws IOException {
        json.writeStringField("message", remark.message());
        json.writeStringField("file", remark.place().file());
        json.writeNumberField("line", remark.place().line());
        json.writeNumberField("column", remark.place().column());
        writeStrings(json, "details", remark.details());
    }

    private static void writeStrings(JsonGenerator json, String name, List<String> texts) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }

    public static byte[] sarif(Log log) {
        return JsonFormat.document(json -> {
            json.writeStringField("version", "2.1.0");
            json.writeArrayFieldStart("runs");
            json.writeStartObject();
            json.writeObjectFieldStart("tool");
            json.writeObjectFieldStart("driver");
            json.writeStringField("name", "wavesmith exec");
            json.writeEndObject();
            json.writeEndObject();
            json.writeArrayFieldStart("results");
            for (Problem problem : log.problems()) {
                json.writeStartObject();
                json.writeStringField("ruleId", problem.kind());
                json.writeStringField("level", "error");
                writeMessage(json, problem.error().message());
                writeLocations(json, "locations", List.of(problem.error()));
                writeLocations(
                        json,
                        "relatedLocations",
                        problem.notes().stream().distinct().toList());
                json.writeEndObject();
            }
            json.writeEndArray();
            writeInvocation(json, log);
            json.writeEndObject();
            json.writeEndArray();
        });
    }

    private static void writeInvocation(JsonGenerator json, Log log) throws IOException {
        json.writeArrayFieldStart("invocations");
        json.writeStartObject();
        json.writeBooleanField("executionSuccessful", !log.hasFailed());
        json.writeArrayFieldStart("toolExecutionNotifications");
        for (String warning : log.warnings()) {
            json.writeStartObject();
            json.writeStringField("level", "warning");
            writeMessage(json, warning);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndArray();
    }

    private static void writeLocations(JsonGenerator json, String name, List<Problem.Remark> remarks)
            throws IOException {
        json.writeArrayFieldStart(name);
        for (Problem.Remark remark : remarks) {
            Problem.Place place = remark.place();
            json.writeStartObject();
            json.writeObjectFieldStart("physicalLocation");
            json.writeObjectFieldStart("artifactLocation");
            json.writeStringField(
                    "uri", (place.file().startsWith("/") ? "file://" : "") + SarifFormat.uri(place.file()));
            json.writeEndObject();
            if (place.line() != 0) {
                json.writeObjectFieldStart("region");
                json.writeNumberField("startLine", place.line());
                json.writeNumberField("startColumn", Math.max(1, place.column()));
                json.writeEndObject();
            }
            json.writeEndObject();
            writeMessage(json, (remark.message() + "\n" + String.join("\n", remark.details())).strip());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeMessage(JsonGenerator json, String text) throws IOException {
        json.writeObjectFieldStart("message");
        // Brackets would otherwise start a link.
        json.writeStringField("text", text.replace("[", "\\[").replace("]", "\\]"));
        json.writeEndObject();
    }

    public static byte[] statistics(Log log) {
        return JsonFormat.document(json -> {
            json.writeArrayFieldStart("launches");
            for (Log.Launched launch : log.launches()) {
                json.writeStartObject();
                json.writeStringField("kernel", launch.kernel());
                writeSize(json, "workItems", launch.workItems());
                writeSize(json, "workgroupSize", launch.workgroupSize());
                json.writeFieldName("statistics");
                String counts = new String(Reports.json(launch.statistics()), StandardCharsets.UTF_8);
                json.writeRawValue(counts.strip().replace("\n", "\n    "));
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    private static void writeSize(JsonGenerator json, String name, Dimensions size) throws IOException {
        json.writeFieldName(name);
        json.writeArray(new long[] {size.x(), size.y(), size.z()}, 0, 3);
    }
}
