package dev.wavesmith.cli.commands.lint;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.lint.Place;
import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.TextFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** Reports as a SARIF 2.1.0 log. What could not be analysed becomes notifications of the run. */
public final class SarifFormat {
    private final JsonGenerator json;

    private SarifFormat(JsonGenerator json) {
        this.json = json;
    }

    public static byte[] render(List<Report> reports) {
        return JsonFormat.document(json -> new SarifFormat(json).writeLog(reports));
    }

    private void writeLog(List<Report> reports) throws IOException {
        json.writeStringField("version", "2.1.0");
        json.writeArrayFieldStart("runs");
        json.writeStartObject();
        writeTool();
        json.writeArrayFieldStart("results");
        for (Report report : reports) {
            for (Report.Fault fault : report.faults()) {
                writeResult(report, fault);
            }
        }
        json.writeEndArray();
        writeInvocation(reports);
        json.writeEndObject();
        json.writeEndArray();
    }

    private void writeTool() throws IOException {
        json.writeObjectFieldStart("tool");
        json.writeObjectFieldStart("driver");
        json.writeStringField("name", "wavesmith lint");
        json.writeArrayFieldStart("rules");
        for (Rule rule : Rule.values()) {
            json.writeStartObject();
            json.writeStringField("id", rule.id());
            writeText("shortDescription", rule.summary());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndObject();
    }

    private void writeResult(Report report, Report.Fault fault) throws IOException {
        json.writeStartObject();
        json.writeStringField("ruleId", fault.rule().id());
        json.writeStringField("level", fault.isError() ? "error" : "warning");
        writeText("message", fault.message() + (fault.mend().isEmpty() ? "" : "; " + TextFormat.advice(fault)));
        writeLocation("locations", report, fault.at());
        if (fault.cause() != null) {
            writeLocation("relatedLocations", report, fault.cause());
        }
        json.writeEndObject();
    }

    private void writeInvocation(List<Report> reports) throws IOException {
        json.writeArrayFieldStart("invocations");
        json.writeStartObject();
        json.writeBooleanField("executionSuccessful", reports.stream().allMatch(Report::isComplete));
        json.writeArrayFieldStart("toolExecutionNotifications");
        for (Report report : reports) {
            for (Report.Gap gap : report.gaps()) {
                json.writeStartObject();
                json.writeStringField("level", gap.hidesCode() ? "warning" : "note");
                writeText("message", gap.reason());
                writeLocation("locations", report, gap.at());
                json.writeEndObject();
            }
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndArray();
    }

    private void writeLocation(String list, Report report, Place place) throws IOException {
        json.writeArrayFieldStart(list);
        json.writeStartObject();
        json.writeObjectFieldStart("physicalLocation");
        json.writeObjectFieldStart("artifactLocation");
        json.writeStringField("uri", uri(report.file()));
        json.writeEndObject();
        Diagnostic line = report.inSource(place);
        json.writeObjectFieldStart(line == null ? "address" : "region");
        if (line == null) {
            json.writeNumberField("absoluteAddress", place.address());
            json.writeStringField("name", place.function().isEmpty() ? place.section() : place.function());
        } else {
            json.writeNumberField("startLine", line.line());
            json.writeNumberField("startColumn", line.column());
        }
        json.writeEndObject();
        json.writeEndObject();
        // Brackets would otherwise start a link.
        writeText("message", place.instruction().replace("[", "\\[").replace("]", "\\]"));
        json.writeEndObject();
        json.writeEndArray();
    }

    private void writeText(String name, String text) throws IOException {
        json.writeObjectFieldStart(name);
        json.writeStringField("text", text);
        json.writeEndObject();
    }

    public static String uri(String path) {
        StringBuilder uri = new StringBuilder();
        for (byte part : path.getBytes(StandardCharsets.UTF_8)) {
            if (part > 0 && (Character.isLetterOrDigit(part) || "/._-~".indexOf(part) >= 0)) {
                uri.append((char) part);
            } else {
                uri.append('%').append(HexFormat.of().withUpperCase().toHexDigits(part));
            }
        }
        return uri.toString();
    }
}
