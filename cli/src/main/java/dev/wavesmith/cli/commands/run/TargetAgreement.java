package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;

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
        return code.runsOn(asked);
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
                case "xnack" -> code.has(Feature.XNACK) ? code.xnack().agreesWith(setting) : !on;
                case "sramecc" -> code.has(Feature.SRAMECC) ? code.sramecc().agreesWith(setting) : !on;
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
