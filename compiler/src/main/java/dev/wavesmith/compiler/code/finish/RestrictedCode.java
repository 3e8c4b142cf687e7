package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.Restrictions;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;

/** Holds a function's final instructions to its {@link Restrictions}. */
public final class RestrictedCode {
    private RestrictedCode() {}

    /** For {@code +precise-memory}: waits after each memory access, so that a fault is reported where it happens. */
    public static void awaitAccesses(Listing listing, Machine machine) {
        int all = WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES | WaitRequest.LDS | WaitRequest.SCALAR;
        for (Listing.Part part : listing.parts) {
            ArrayList<Instruction> code = new ArrayList<>();
            for (Instruction instruction : part.code) {
                code.add(instruction);
                Unit unit = instruction.opcode().unit();
                if ((unit == Unit.VMEM || unit == Unit.SMEM || unit == Unit.LDS)
                        && instruction.tag() != Listing.VERBATIM) {
                    code.add(WaitRequest.of(machine.target(), all));
                }
            }
            part.code = code;
        }
    }

    /** Refuses a function that uses a withheld instruction all the same. */
    public static void check(Listing listing, Restrictions restrictions) {
        for (Listing.Part part : listing.parts) {
            for (Instruction instruction : part.code) {
                Opcode opcode = instruction.opcode();
                if (restrictions.withholds(opcode)) {
                    throw new UnsupportedException("the instruction " + opcode.mnemonic() + " with the feature -"
                            + restrictions.withheld().get(opcode.key()));
                }
            }
        }
    }
}
