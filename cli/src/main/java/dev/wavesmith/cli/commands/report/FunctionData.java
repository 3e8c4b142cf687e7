package dev.wavesmith.cli.commands.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.Liveness;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Demangler;
import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.commands.profile.ProfileJson;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.codeobject.LineTable;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.Routine;
import dev.wavesmith.lint.RoutineFinder;
import dev.wavesmith.lint.SourceMap;
import dev.wavesmith.lint.SymbolicText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the JSON for the functions of one code object, as the page's script reads it. */
final class FunctionData {
    private final JsonGenerator json;
    private final CodeInput input;
    private final ObjectLinter linter;
    private final SymbolicText text;
    private final Map<String, CodeObject.Kernel> kernels = new HashMap<>();
    private final RegisterList registers = new RegisterList();
    private final int objectIndex;
    private final Heat heat;
    private final Excerpts excerpts;
    private final Labels labels;
    private final @Nullable LineTable lineTable;

    FunctionData(JsonGenerator json, CodeInput input, int objectIndex, Heat heat, Excerpts excerpts) {
        this.objectIndex = objectIndex;
        this.heat = heat;
        this.excerpts = excerpts;
        heat.turnTo(input);
        labels = new Labels(input);
        lineTable = readLines(input);
        this.json = json;
        this.input = input;
        linter = new ObjectLinter(input);
        text = new SymbolicText(input.object());
        for (CodeObject.Kernel kernel : input.object().kernels()) {
            kernels.put(kernel.name(), kernel);
        }
    }

    private static @Nullable LineTable readLines(CodeInput input) {
        try {
            return new LineTable(input.object().elf());
        } catch (InputException unreadable) {
            // The code is worth showing without its lines.
            return null;
        }
    }

    void writeAll() {
        RoutineFinder.forEach(input, routine -> {
            try {
                if (!isPadding(routine)) {
                    write(routine);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Assembly may spell its padding as instructions, to which nothing leads. */
    private static boolean isPadding(Routine routine) {
        MachineFunction function = routine.code().function();
        boolean isNamed = !routine.name().isEmpty() && !routine.name().contains("+0x");
        for (int block = 0; block < function.blockCount(); block++) {
            for (Instruction instruction : function.block(block)) {
                Key key = instruction.opcode().key();
                if (key != Key.S_NOP && key != Key.S_CODE_END && (key != Key.S_ENDPGM || isNamed)) {
                    return false;
                }
            }
        }
        return routine.descriptor() == null;
    }

    private void write(Routine routine) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", routine.name().isEmpty() ? routine.section() : routine.name());
        json.writeStringField(
                "title", routine.name().isEmpty() ? routine.section() : Demangler.demangle(routine.name()));
        json.writeStringField("target", routine.target().targetId());
        json.writeNumberField("waveSize", routine.target().waveSize());
        writeResources(routine);
        MachineFunction function = routine.code().function();
        Liveness liveness = new Liveness(function);
        Map<String, String> names = labels.of(routine);
        json.writeNumberField("object", objectIndex);
        if (function.blockCount() > 0) {
            json.writeStringField(
                    "alias",
                    SymbolicText.label(routine, function.block(0).get(0).tag()));
        }
        json.writeArrayFieldStart("blocks");
        for (int block = 0; block < function.blockCount(); block++) {
            writeBlock(routine, block, liveness.counts(block), names);
        }
        json.writeEndArray();
        writeFindings(routine);
        json.writeEndObject();
    }

    private void writeResources(Routine routine) throws IOException {
        CodeObject.Kernel kernel = kernels.get(routine.name());
        if (kernel == null || routine.descriptor() == null) {
            return;
        }
        KernelResources resources = KernelResources.of(kernel, input.object().target());
        json.writeObjectFieldStart("kernel");
        json.writeNumberField("sgprs", resources.sgprs());
        json.writeNumberField("vgprs", resources.vgprs());
        json.writeNumberField("lds", resources.ldsBytes());
        json.writeNumberField("scratch", resources.scratchBytes());
        json.writeNumberField("spills", resources.vgprSpills() + resources.sgprSpills());
        json.writeNumberField("waves", resources.occupancy().waves());
        json.writeNumberField("maxWaves", resources.occupancy().mostWaves());
        json.writeStringField("limitedBy", resources.occupancy().limit().label());
        json.writeFieldName("extras");
        json.writeArray(
                resources.extras().toArray(new String[0]), 0, resources.extras().size());
        json.writeEndObject();
    }

    private void writeBlock(Routine routine, int block, List<Liveness.Count> live, Map<String, String> names)
            throws IOException {
        MachineFunction function = routine.code().function();
        List<Instruction> code = function.block(block);
        List<String> lines = text.lines(routine, block);
        json.writeStartObject();
        json.writeFieldName("successors");
        json.writeArray(function.successors(block), 0, function.successors(block).length);
        json.writeArrayFieldStart("code");
        for (int i = 0; i < code.size(); i++) {
            json.writeStartArray();
            json.writeNumber(routine.base() + code.get(i).tag());
            int lastWord = lines.get(i).lastIndexOf(' ') + 1;
            String target = lines.get(i).substring(lastWord);
            json.writeString(lines.get(i).substring(0, lastWord) + names.getOrDefault(target, target));
            json.writeNumber(live.get(i).sgprs());
            json.writeNumber(live.get(i).vgprs() + live.get(i).agprs());
            writeAccesses(code.get(i));
            writeMore(
                    routine,
                    code.get(i),
                    names.get(SymbolicText.label(routine, code.get(i).tag())));
            json.writeEndArray();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeMore(Routine routine, Instruction instruction, @Nullable String label) throws IOException {
        long address = routine.base() + instruction.tag();
        LineTable.Line line = programLine(routine, address);
        line = line != null ? line : assemblyLine(routine, address);
        Counters counts = heat.at(routine, instruction);
        if (label == null && line == null && counts == null) {
            return;
        }
        json.writeStartObject();
        if (label != null) {
            json.writeStringField("label", label);
        }
        if (line != null) {
            json.writeNumberField("file", excerpts.add(line.path(), line.number()));
            json.writeNumberField("line", line.number());
        }
        if (counts != null) {
            json.writeObjectFieldStart("counts");
            ProfileJson.writeCounters(json, counts);
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private LineTable.@Nullable Line programLine(Routine routine, long address) {
        return lineTable == null ? null : lineTable.at(routine.sectionIndex(), address);
    }

    private LineTable.@Nullable Line assemblyLine(Routine routine, long address) {
        SourceMap map = input.sourceMap();
        int number = map == null ? 0 : map.lineAt(routine.section(), address);
        return map == null || number == 0
                ? null
                : new LineTable.Line("", map.source().name(), number, 0);
    }

    /** Where a mend would be made: in the assembly if there is one. */
    private String place(Routine routine, long address) {
        LineTable.Line line =
                input.sourceMap() != null ? assemblyLine(routine, address) : programLine(routine, address);
        return line == null ? "" : line.file().substring(line.file().lastIndexOf('/') + 1) + ":" + line.number();
    }

    /** For each range: its first operand code, its size, and 1 for a write plus 2 for a read. */
    private void writeAccesses(Instruction instruction) throws IOException {
        instruction.listRegisters(registers);
        json.writeStartArray();
        for (int i = 0; i < registers.size(); i++) {
            json.writeNumber(registers.first(i));
            json.writeNumber(registers.dwords(i));
            json.writeNumber((registers.isWritten(i) ? 1 : 0) + (registers.isRead(i) ? 2 : 0));
        }
        json.writeEndArray();
    }

    private void writeFindings(Routine routine) throws IOException {
        json.writeArrayFieldStart("findings");
        for (Report.Fault fault : linter.lint(routine)) {
            json.writeStartObject();
            json.writeNumberField("address", fault.at().address());
            json.writeStringField(
                    "message", fault.message() + " [" + fault.rule().id() + "]");
            json.writeStringField("place", place(routine, fault.at().address()));
            json.writeFieldName("mend");
            json.writeArray(fault.mend().toArray(new String[0]), 0, fault.mend().size());
            if (fault.cause() != null) {
                json.writeNumberField("cause", fault.cause().address());
                json.writeStringField("causePlace", place(routine, fault.cause().address()));
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("gaps");
        for (DecodedFunction.Gap gap : routine.code().gaps()) {
            json.writeStartObject();
            json.writeNumberField("address", routine.base() + gap.offset());
            json.writeStringField("message", gap.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
