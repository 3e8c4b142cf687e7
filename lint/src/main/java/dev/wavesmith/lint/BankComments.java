package dev.wavesmith.lint;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Holds the comments in which a compiler names the VGPRs that it means against the banks that its code selects. */
final class BankComments {
    private static final Pattern COMMENT = Pattern.compile(" /\\*v\\[?(\\d++)[\\d:\\].lh]*+\\*/");

    private BankComments() {}

    /** The first such instruction under each {@code s_set_vgpr_msb}, in each block. */
    static List<Report.Fault> check(Routine routine, SourceMap map, boolean isError) {
        List<Report.Fault> faults = new ArrayList<>();
        MachineFunction function = routine.code().function();
        for (int block = 0; block < function.blockCount(); block++) {
            boolean isReported = false;
            for (Instruction instruction : function.block(block)) {
                isReported &= !instruction.opcode().is(Key.S_SET_VGPR_MSB);
                List<String> meant =
                        isReported ? List.of() : registers(statement(routine.place(instruction.tag()), map));
                if (!meant.isEmpty() && !meant.equals(registers(Routine.text(instruction, null)))) {
                    Place place = routine.place(instruction);
                    String message =
                            "the selected VGPR banks make this '" + SymbolicText.withRealRegisters(place.instruction())
                                    + "', which is not what its comments say";
                    faults.add(new Report.Fault(Rule.VGPR_BANK, isError, message, place, null, List.of()));
                    isReported = true;
                }
            }
        }
        return faults;
    }

    private static String statement(Place place, SourceMap map) {
        if (!map.isWrittenOut(place)) {
            return "";
        }
        byte[] text = map.source().bytes();
        int start = map.position(place);
        int end = start;
        while (end < text.length && text[end] != '\n' && text[end] != ';') {
            end++;
        }
        return new String(text, start, end - start, StandardCharsets.ISO_8859_1);
    }

    private static List<String> registers(String statement) {
        return COMMENT.matcher(statement)
                .results()
                .map(comment -> comment.group(1))
                .toList();
    }
}
