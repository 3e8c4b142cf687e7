package dev.wavesmith.cli.commands.objects;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.base.Demangler;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code info} says of one kernel. */
public final class KernelReport {
    private final String name;
    private final KernelResources used;

    public KernelReport(CodeObject.Kernel kernel, Target target) {
        name = kernel.name();
        used = KernelResources.of(kernel, target);
    }

    public static String heading() {
        return row("VGPRs", "AGPRs", "SGPRs", "LDS", "Scratch", "Spills", "Wave", "Occupancy", "Limited by", "Kernel");
    }

    /** A C++ name has its parameters in it; any other gets those of the metadata. */
    public String row(boolean demangles) {
        String shown = demangles ? Demangler.demangle(name) : name;
        List<String> visible = new ArrayList<>();
        for (KernelMetadata.Argument argument : used.arguments()) {
            if (!argument.isHidden()) {
                visible.add((typeOf(argument) + " " + argument.name()).strip());
            }
        }
        return row(
                used.vgprs(),
                used.agprs(),
                used.sgprs(),
                used.ldsBytes(),
                used.scratchBytes() + (used.dynamicStack() ? "+" : ""),
                used.vgprSpills() + "/" + used.sgprSpills(),
                used.waveSize(),
                used.occupancy().waves() + "/" + used.occupancy().mostWaves(),
                used.occupancy().limit() == Occupancy.Limit.NONE
                        ? "-"
                        : used.occupancy().limit().label(),
                (shown.equals(name) ? name + "(" + String.join(", ", visible) + ")" : shown)
                        + (used.extras().isEmpty() ? "" : " [" + String.join(", ", used.extras()) + "]"));
    }

    /** Where the metadata contradicts the descriptor. */
    public List<String> warnings() {
        return used.disagreements().stream()
                .map(what -> Demangler.demangle(name) + ": " + what)
                .toList();
    }

    public void write(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name);
        json.writeStringField("demangledName", Demangler.demangle(name));
        json.writeNumberField("waveSize", used.waveSize());
        json.writeNumberField("vgprs", used.vgprs());
        json.writeNumberField("agprs", used.agprs());
        json.writeNumberField("sgprs", used.sgprs());
        json.writeNumberField("ldsBytes", used.ldsBytes());
        json.writeNumberField("scratchBytes", used.scratchBytes());
        json.writeBooleanField("dynamicStack", used.dynamicStack());
        json.writeNumberField("vgprSpills", used.vgprSpills());
        json.writeNumberField("sgprSpills", used.sgprSpills());
        json.writeNumberField("namedBarriers", used.namedBarriers());
        json.writeArrayFieldStart("clusterSize");
        for (long workgroups : used.clusterSize()) {
            json.writeNumber(workgroups);
        }
        json.writeEndArray();
        json.writeNumberField("occupancy", used.occupancy().waves());
        json.writeNumberField("maxOccupancy", used.occupancy().mostWaves());
        json.writeStringField("limitedBy", used.occupancy().limit().name().toLowerCase(Locale.ROOT));
        json.writeArrayFieldStart("disagreements");
        for (String disagreement : used.disagreements()) {
            json.writeString(disagreement);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("arguments");
        for (KernelMetadata.Argument argument : used.arguments()) {
            json.writeStartObject();
            json.writeStringField("name", argument.name());
            json.writeStringField("type", argument.typeName());
            json.writeStringField("kind", argument.valueKind());
            json.writeStringField("addressSpace", argument.addressSpace());
            json.writeNumberField("offset", argument.offset());
            json.writeNumberField("size", argument.size());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static String typeOf(KernelMetadata.Argument argument) {
        if (!argument.typeName().isEmpty()) {
            return argument.typeName();
        }
        if (argument.valueKind().equals("by_value")) {
            return argument.size() + "B";
        }
        return argument.addressSpace().isEmpty() ? argument.valueKind() : argument.addressSpace() + "*";
    }

    private static String row(Object... cells) {
        return String.format(Locale.ROOT, "%5s %5s %5s %7s %8s %7s %4s %9s  %-14s %s", cells);
    }
}
