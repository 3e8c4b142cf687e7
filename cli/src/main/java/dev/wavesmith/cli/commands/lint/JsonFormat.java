package dev.wavesmith.cli.commands.lint;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.lint.Place;
import dev.wavesmith.lint.Report;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reports as one JSON document, in the form that docs/lint.md describes. */
public final class JsonFormat {
    /** Writes the members of a document's outermost object. */
    public interface Body {
        void write(JsonGenerator json) throws IOException;
    }

    private JsonFormat() {}

    public static byte[] render(List<Report> reports) {
        return document(json -> {
            writeFaults(json, "findings", reports, true);
            writeFaults(json, "warnings", reports, false);
            json.writeArrayFieldStart("notAnalyzed");
            for (Report report : reports) {
                for (Report.Gap gap : report.gaps()) {
                    json.writeStartObject();
                    json.writeStringField("reason", gap.reason());
                    writePlace(json, "at", report, gap.at());
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
        });
    }

    public static byte[] document(Body body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(bytes).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            body.write(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void writeFaults(JsonGenerator json, String name, List<Report> reports, boolean errors)
            throws IOException {
        json.writeArrayFieldStart(name);
        for (Report report : reports) {
            for (Report.Fault fault : report.faults()) {
                if (fault.isError() == errors) {
                    writeFault(json, report, fault);
                }
            }
        }
        json.writeEndArray();
    }

    private static void writeFault(JsonGenerator json, Report report, Report.Fault fault) throws IOException {
        json.writeStartObject();
        json.writeStringField("rule", fault.rule().id());
        json.writeStringField("message", fault.message());
        json.writeStringField("target", report.target());
        writePlace(json, "at", report, fault.at());
        if (fault.cause() != null) {
            writePlace(json, "cause", report, fault.cause());
        }
        json.writeArrayFieldStart("mend");
        for (String instruction : fault.mend()) {
            json.writeString(instruction);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writePlace(JsonGenerator json, String name, Report report, Place place) throws IOException {
        json.writeObjectFieldStart(name);
        json.writeStringField("file", report.file());
        Diagnostic line = report.inSource(place);
        if (line != null) {
            json.writeNumberField("line", line.line());
            json.writeNumberField("column", line.column());
        }
        json.writeStringField("function", place.function());
        json.writeStringField("section", place.section());
        json.writeNumberField("address", place.address());
        json.writeStringField("instruction", place.instruction());
        json.writeEndObject();
    }
}
