package dev.wavesmith.analysis;

import dev.wavesmith.isa.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place where code breaks a rule.
 *
 * @param isError false if the code does not show whether it goes wrong
 * @param at the instruction that goes wrong
 * @param cause the earlier instruction that it conflicts with, if there is one
 * @param mend what to put in front of {@code at}; empty if no insertion helps
 */
public record Finding(
        Rule rule,
        boolean isError,
        String message,
        Instruction at,
        @Nullable Instruction cause,
        List<Instruction> mend) {}
