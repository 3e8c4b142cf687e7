package dev.wavesmith.cli.commands.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.wavesmith.analysis.DecodedFunction;
import dev.wavesmith.analysis.Liveness;
import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Demangler;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.Routine;
import dev.wavesmith.lint.RoutineFinder;
import dev.wavesmith.lint.SymbolicText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the JSON for the functions of one code object, as the page's script reads it. */
final class FunctionData {
    private final JsonGenerator json;
    private final CodeInput input;
    private final ObjectLinter linter;
    private final SymbolicText text;
    private final Map<String, CodeObject.Kernel> kernels = new HashMap<>();
    private final RegisterList registers = new RegisterList();

    FunctionData(JsonGenerator json, CodeInput input) {
        this.json = json;
        this.input = input;
        linter = new ObjectLinter(input);
        text = new SymbolicText(input.object());
        for (CodeObject.Kernel kernel : input.object().kernels()) {
            kernels.put(kernel.name(), kernel);
        }
    }

    void writeAll() {
        RoutineFinder.forEach(input, routine -> {
            try {
                write(routine);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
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
        json.writeArrayFieldStart("blocks");
        for (int block = 0; block < function.blockCount(); block++) {
            writeBlock(routine, block, liveness.counts(block));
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
        json.writeEndObject();
    }

    private void writeBlock(Routine routine, int block, List<Liveness.Count> live) throws IOException {
        MachineFunction function = routine.code().function();
        List<Instruction> code = function.block(block);
        List<String> lines = text.lines(routine, block);
        json.writeStartObject();
        json.writeStringField("label", SymbolicText.label(routine, code.get(0).tag()));
        json.writeFieldName("successors");
        json.writeArray(function.successors(block), 0, function.successors(block).length);
        json.writeArrayFieldStart("code");
        for (int i = 0; i < code.size(); i++) {
            json.writeStartArray();
            json.writeNumber(routine.base() + code.get(i).tag());
            json.writeString(lines.get(i));
            json.writeNumber(live.get(i).sgprs());
            json.writeNumber(live.get(i).vgprs() + live.get(i).agprs());
            writeAccesses(code.get(i));
            json.writeEndArray();
        }
        json.writeEndArray();
        json.writeEndObject();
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
            json.writeStringField("mend", String.join("; ", fault.mend()));
            if (fault.cause() != null) {
                json.writeNumberField("cause", fault.cause().address());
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
