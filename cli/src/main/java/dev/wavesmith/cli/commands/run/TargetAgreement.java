package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.stream.Stream;

/** Holds -mcpu and -mattr against a code object, which they cannot change. */
final class TargetAgreement {
    private TargetAgreement() {}

    /** Whether code for a target runs on a processor, which may be given as a target id. */
    static boolean suits(Target code, String processor) {
        Target asked;
        try {
            asked = Target.of(processor);
        } catch (IllegalArgumentException unknown) {
            throw new CommandException(String.valueOf(unknown.getMessage()));
        }
        return (code.name().equals(asked.name()) || isMember(asked, code))
                && agree(code.xnack(), asked.xnack())
                && agree(code.sramecc(), asked.sramecc());
    }

    private static boolean isMember(Target processor, Target generic) {
        if (!generic.isGeneric() || processor.generation() != generic.generation()) {
            return false;
        }
        // CDNA 1 and 2 have no generic processor, though they are gfx9.
        return Stream.of(Feature.MAI, Feature.GFX940_INSTS, Feature.GFX10_1_HAZARDS)
                .allMatch(feature -> processor.has(feature) == generic.has(feature));
    }

    private static boolean agree(Target.Setting one, Target.Setting other) {
        return !(one == Target.Setting.ON && other == Target.Setting.OFF)
                && !(one == Target.Setting.OFF && other == Target.Setting.ON);
    }

    static void require(
            String file,
            Target code,
            KernelDescriptor descriptor,
            String processor,
            String attributes,
            Context context) {
        if (!processor.isEmpty() && !suits(code, processor)) {
            throw new CommandException(
                    file + " is code for " + code.targetId() + ", which -mcpu=" + processor + " contradicts");
        }
        boolean wave32 = code.has(Feature.WAVE32) && descriptor.has(KernelDescriptor.Field.WAVEFRONT_SIZE32);
        boolean cuMode =
                !code.has(Feature.WGP_MODE) || !descriptor.has(KernelDescriptor.Field.WORKGROUP_PROCESSOR_MODE);
        for (String attribute : attributes.split(",", -1)) {
            boolean on = !attribute.startsWith("-");
            Target.Setting setting = on ? Target.Setting.ON : Target.Setting.OFF;
            boolean holds = switch (attribute.replaceFirst("^[+-]", "")) {
                case "" -> true;
                case "wavefrontsize32" -> on == wave32;
                case "wavefrontsize64" -> on != wave32;
                case "cumode" -> on == cuMode;
                case "xnack" -> code.has(Feature.XNACK) ? agree(code.xnack(), setting) : !on;
                case "sramecc" -> code.has(Feature.SRAMECC) ? agree(code.sramecc(), setting) : !on;
                default -> {
                    context.err()
                            .println(file + ": warning: -mattr=" + attribute
                                    + " has no effect on code that is already built");
                    yield true;
                }
            };
            if (!holds) {
                throw new CommandException("the kernel in " + file + " is for " + code.targetId() + ", in wave"
                        + (wave32 ? 32 : 64) + (cuMode ? " and CU mode" : " and WGP mode") + ", which -mattr="
                        + attribute + " contradicts");
            }
        }
    }
}
