package dev.wavesmith.cli.commands.profile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.lint.JsonFormat;
import dev.wavesmith.cli.commands.run.Reports;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Profile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes profiles as JSON, and reads their instructions back. */
public final class ProfileJson {
    private static final List<String> MEASURES =
            Arrays.stream(Measure.values()).map(Reports::jsonName).toList();

    /** What a page needs of one instruction of a profile. */
    public record Sample(String target, String function, long offset, String text, Counters counters) {}

    private ProfileJson() {}

    static byte[] write(List<Profile> profiles) {
        return JsonFormat.document(json -> {
            json.writeArrayFieldStart("kernels");
            for (Profile profile : profiles) {
                write(json, profile);
            }
            json.writeEndArray();
        });
    }

    private static void write(JsonGenerator json, Profile profile) throws IOException {
        json.writeStartObject();
        json.writeStringField("kernel", profile.kernel());
        json.writeStringField("target", profile.target());
        json.writeNumberField("waveSize", profile.waveSize());
        json.writeNumberField("launches", profile.launches());
        json.writeObjectFieldStart("total");
        writeCounters(json, profile.total());
        json.writeEndObject();
        json.writeArrayFieldStart("instructions");
        for (Profile.Entry entry : profile.instructions()) {
            json.writeStartObject();
            json.writeNumberField("address", entry.address());
            json.writeStringField("function", entry.function());
            json.writeNumberField("offset", entry.offset());
            json.writeStringField("text", entry.text());
            json.writeStringField("class", Reports.jsonName(entry.category()));
            writeLine(json, entry.source());
            if (entry.waitsFor() >= 0) {
                json.writeNumberField("waitsFor", entry.waitsFor());
            }
            writeCounters(json, entry.counters());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("lines");
        for (Profile.Line line : profile.lines()) {
            json.writeStartObject();
            writeLine(json, line.source());
            writeCounters(json, line.counters());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("loops");
        for (Profile.Loop loop : profile.loops()) {
            json.writeStartObject();
            json.writeNumberField("header", loop.header().address());
            json.writeNumberField("depth", loop.depth());
            json.writeNumberField("iterations", iterations(loop));
            writeLine(json, loop.header().source());
            json.writeFieldName("addresses");
            json.writeArray(
                    loop.body().stream().mapToLong(Profile.Entry::address).toArray(),
                    0,
                    loop.body().size());
            writeCounters(json, loop.counters());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    static long iterations(Profile.Loop loop) {
        Counters header = loop.header().counters();
        return header.get(Measure.EXECUTIONS) + header.get(Measure.HINTS);
    }

    private static void writeLine(JsonGenerator json, LineTable.@Nullable Line line) throws IOException {
        if (line != null) {
            json.writeStringField("file", line.path());
            json.writeNumberField("line", line.number());
        }
    }

    /** A member for each count that is not zero. */
    public static void writeCounters(JsonGenerator json, Counters counters) throws IOException {
        for (Measure measure : Measure.values()) {
            if (counters.get(measure) != 0) {
                json.writeNumberField(MEASURES.get(measure.ordinal()), counters.get(measure));
            }
        }
    }

    public static List<Sample> samples(Profile profile) {
        return profile.instructions().stream()
                .map(entry ->
                        new Sample(profile.target(), entry.function(), entry.offset(), entry.text(), entry.counters()))
                .toList();
    }

    public static List<Sample> read(Source file) {
        List<Sample> samples = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(file.bytes())) {
            try {
                String target = "";
                for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                    JsonStreamContext parent = json.getParsingContext().getParent();
                    if (token == JsonToken.VALUE_STRING && "target".equals(json.currentName())) {
                        target = json.getText();
                    } else if (token == JsonToken.START_OBJECT
                            && parent.inArray()
                            && "instructions".equals(parent.getParent().getCurrentName())) {
                        samples.add(readSample(json, target));
                    }
                }
            } catch (IOException malformed) {
                throw file.error(
                        (int) json.currentLocation().getByteOffset(),
                        "this is not a profile as --profile-json writes it");
            }
        } catch (IOException malformed) {
            samples.clear();
        }
        if (samples.isEmpty()) {
            throw file.error(-1, "it holds no profile of any instruction");
        }
        return samples;
    }

    private static Sample readSample(JsonParser json, String target) throws IOException {
        Map<String, String> texts = new HashMap<>();
        long offset = 0;
        long[] values = new long[MEASURES.size()];
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            if (MEASURES.contains(name)) {
                values[MEASURES.indexOf(name)] = json.getLongValue();
            } else if (name.equals("offset")) {
                offset = json.getLongValue();
            } else {
                texts.put(name, json.getText());
                json.skipChildren();
            }
        }
        return new Sample(
                target,
                texts.getOrDefault("function", ""),
                offset,
                texts.getOrDefault("text", ""),
                new Counters(values));
    }
}
