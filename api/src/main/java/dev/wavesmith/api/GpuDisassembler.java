package dev.wavesmith.api;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.assembler.ObjectDump;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.RoutineFinder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns machine code into instruction objects, or back into source. */
public final class GpuDisassembler {
    private static final int DWORD = 4;

    private GpuDisassembler() {}

    /**
     * Decodes bare machine code from its first byte, at address 0, to its last. A dword that starts no instruction gives
     * an entry that is not {@linkplain DecodedInstruction#isValid valid}.
     *
     * @throws IllegalArgumentException if the length is no multiple of four
     */
    public static List<DecodedInstruction> decode(GpuTarget target, byte[] machineCode) {
        if (machineCode.length % DWORD != 0) {
            throw new IllegalArgumentException("machine code is whole dwords, not " + machineCode.length + " bytes");
        }
        InstructionSet set = target.target().instructions();
        byte[] code = machineCode.clone();
        List<DecodedInstruction> decoded = new ArrayList<>();
        for (int at = 0; at < code.length; ) {
            Interruption.check();
            DecodedInstruction next = new DecodedInstruction(at, set.decode(code, at, code.length), code, at);
            decoded.add(next);
            at += next.size();
        }
        return Collections.unmodifiableList(decoded);
    }

    /**
     * Decodes each function, following its branches so that data and padding are left out. Code that has no symbol takes
     * the name of the nearest one and its offset, or else that of its section.
     *
     * @return each function's instructions, in the order of their addresses
     */
    public static Map<String, List<DecodedInstruction>> decode(GpuCode code) {
        return Calls.onDeepStack(code.name(), () -> {
            CodeInput input = code.forAnalysis();
            Map<Integer, byte[]> sections = new LinkedHashMap<>();
            Map<String, List<DecodedInstruction>> functions = new LinkedHashMap<>();
            RoutineFinder.forEach(input, routine -> {
                byte[] section = sections.computeIfAbsent(
                        routine.sectionIndex(),
                        index -> input.object()
                                .elf()
                                .contents(input.object().elf().section(index)));
                String name = routine.name().isEmpty() ? routine.section() : routine.name();
                List<DecodedInstruction> decoded = functions.computeIfAbsent(name, unused -> new ArrayList<>());
                MachineFunction function = routine.code().function();
                for (int block = 0; block < function.blockCount(); block++) {
                    for (Instruction instruction : function.block(block)) {
                        int at = instruction.tag();
                        decoded.add(new DecodedInstruction(routine.base() + at, instruction, section, at));
                    }
                }
            });
            functions.replaceAll((name, decoded) -> decoded.stream()
                    .sorted(Comparator.comparingLong(DecodedInstruction::address))
                    .toList());
            return Collections.unmodifiableMap(functions);
        });
    }

    /** Returns source that can be edited, and that assembles to the same code, descriptors and metadata. */
    public static String toSource(GpuCode code) {
        byte[] text = Calls.onDeepStack(
                code.name(),
                () -> ObjectDump.toSource(code.object(), code.target().target()));
        return new String(text, StandardCharsets.UTF_8);
    }
}
