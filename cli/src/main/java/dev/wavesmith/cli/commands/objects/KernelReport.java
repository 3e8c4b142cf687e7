package dev.wavesmith.cli.commands.objects;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code info} says of one kernel. Without metadata, registers are counted in the descriptor's granules. */
public final class KernelReport {
    private final String name;
    private final int waveSize;
    private final long vgprs;
    private final long agprs;
    private final long sgprs;
    private final long lds;
    private final long scratch;
    private final boolean dynamicStack;
    private final long vgprSpills;
    private final long sgprSpills;
    private final Occupancy occupancy;
    private final List<KernelMetadata.Argument> arguments;

    public KernelReport(CodeObject.Kernel kernel, Target target) {
        KernelDescriptor descriptor = kernel.descriptor();
        KernelMetadata metadata = kernel.metadata();
        name = kernel.name();
        waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        int granule = target.with("+wavefrontsize" + waveSize).vgprEncodingGranule();
        long allocatedSgprs = target.generation().atLeast(Generation.GFX10)
                ? target.addressableSgprs()
                : (descriptor.get(Field.GRANULATED_SGPR_COUNT) + 1L) * 8;
        vgprs = metadata != null ? metadata.vgprCount() : (descriptor.get(Field.GRANULATED_VGPR_COUNT) + 1L) * granule;
        sgprs = metadata != null ? metadata.sgprCount() : allocatedSgprs;
        agprs = metadata != null ? metadata.agprCount() : 0;
        vgprSpills = metadata != null ? metadata.vgprSpillCount() : 0;
        sgprSpills = metadata != null ? metadata.sgprSpillCount() : 0;
        arguments = metadata != null ? metadata.arguments() : List.of();
        lds = Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        scratch = Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE));
        dynamicStack = descriptor.has(Field.USES_DYNAMIC_STACK);
        occupancy = Occupancy.of(kernel, target);
    }

    public static String heading() {
        return row("VGPRs", "AGPRs", "SGPRs", "LDS", "Scratch", "Spills", "Wave", "Occupancy", "Limited by", "Kernel");
    }

    public String row() {
        List<String> visible = new ArrayList<>();
        for (KernelMetadata.Argument argument : arguments) {
            if (!argument.isHidden()) {
                visible.add((typeOf(argument) + " " + argument.name()).strip());
            }
        }
        return row(
                vgprs,
                agprs,
                sgprs,
                lds,
                scratch + (dynamicStack ? "+" : ""),
                vgprSpills + "/" + sgprSpills,
                waveSize,
                occupancy.waves() + "/" + occupancy.mostWaves(),
                switch (occupancy.limit()) {
                    case NONE -> "-";
                    case VGPRS -> "VGPRs";
                    case SGPRS -> "SGPRs";
                    case LDS -> "LDS";
                    case WORKGROUP_SIZE -> "workgroup size";
                },
                name + "(" + String.join(", ", visible) + ")");
    }

    public void write(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name);
        json.writeNumberField("waveSize", waveSize);
        json.writeNumberField("vgprs", vgprs);
        json.writeNumberField("agprs", agprs);
        json.writeNumberField("sgprs", sgprs);
        json.writeNumberField("ldsBytes", lds);
        json.writeNumberField("scratchBytes", scratch);
        json.writeBooleanField("dynamicStack", dynamicStack);
        json.writeNumberField("vgprSpills", vgprSpills);
        json.writeNumberField("sgprSpills", sgprSpills);
        json.writeNumberField("occupancy", occupancy.waves());
        json.writeNumberField("maxOccupancy", occupancy.mostWaves());
        json.writeStringField("limitedBy", occupancy.limit().name().toLowerCase(Locale.ROOT));
        json.writeArrayFieldStart("arguments");
        for (KernelMetadata.Argument argument : arguments) {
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
