package dev.wavesmith.isa;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A processor and the modes that code for it is built in. Immutable, and cheap to make. */
public final class Target {
    /** The state of a target-id feature, in the order of its two bits in an ELF header's flags. */
    public enum Setting {
        UNSUPPORTED,
        ANY,
        OFF,
        ON;

        /** False only if one is on and the other off. */
        public boolean agreesWith(Setting other) {
            return !(this == ON && other == OFF) && !(this == OFF && other == ON);
        }
    }

    private final Processor processor;
    private int waveSize;
    private Setting xnack;
    private Setting sramecc;
    private boolean true16;
    private boolean cuMode;
    private @Nullable InstructionSet instructions;

    private Target(Processor processor) {
        this.processor = processor;
        waveSize = has(Feature.WAVE32) ? 32 : 64;
        xnack = has(Feature.XNACK) ? Setting.ANY : Setting.UNSUPPORTED;
        sramecc = has(Feature.SRAMECC) ? Setting.ANY : Setting.UNSUPPORTED;
        true16 = has(Feature.TRUE16_BY_DEFAULT);
        cuMode = !has(Feature.WGP_MODE);
    }

    /** A processor with its default modes. */
    public static Target of(String cpu) {
        return of(cpu, "");
    }

    /**
     * A target as {@code -mcpu} and {@code -mattr} name it.
     *
     * @param cpu a processor's name or old name, or a target id such as {@code gfx90a:xnack+}; empty for "generic"
     * @param attributes such as {@code +wavefrontsize64,-real-true16}. Those that {@link #isMode} does not know are left
     *     to the caller, and so is a mode that the processor cannot change.
     * @throws IllegalArgumentException with a message for the user, if there is no such processor or target id
     */
    public static Target of(String cpu, String attributes) {
        String[] parts = cpu.split(":", -1);
        Processor processor = Processor.named(parts[0].isEmpty() ? "generic" : parts[0]);
        if (processor == null) {
            throw new IllegalArgumentException("unknown processor '" + parts[0] + "'");
        }
        Target target = new Target(processor);
        for (int i = 1; i < parts.length; i++) {
            target.applyTargetId(parts[i]);
        }
        for (String attribute : attributes.split(",", -1)) {
            boolean signed = attribute.startsWith("+") || attribute.startsWith("-");
            target.apply(signed ? attribute.substring(1) : attribute, !attribute.startsWith("-"));
        }
        return target;
    }

    /** The name of the processor with this {@code EF_AMDGPU_MACH} value, or null. */
    public static @Nullable String processorOfElfMachine(int machine) {
        for (String name : Processor.names()) {
            Processor processor = Processor.named(name);
            if (processor != null && processor.elfMachine == machine) {
                return name;
            }
        }
        return null;
    }

    /** The names of all processors, without their old names. */
    public static List<String> processors() {
        return Processor.names();
    }

    /** Whether {@link #of} acts on this attribute, given without its sign. */
    public static boolean isMode(String attribute) {
        return switch (attribute) {
            case "wavefrontsize32", "wavefrontsize64", "xnack", "sramecc", "real-true16", "cumode" -> true;
            default -> false;
        };
    }

    private void applyTargetId(String part) {
        boolean supported = switch (part) {
            case "xnack+", "xnack-" -> has(Feature.XNACK);
            case "sramecc+", "sramecc-" -> has(Feature.SRAMECC);
            default -> false;
        };
        if (!supported) {
            throw new IllegalArgumentException("'" + part + "' is not a target-id feature of " + name());
        }
        apply(part.substring(0, part.length() - 1), part.endsWith("+"));
    }

    private void apply(String attribute, boolean on) {
        Setting setting = on ? Setting.ON : Setting.OFF;
        switch (attribute) {
            case "wavefrontsize32" -> waveSize = on && has(Feature.WAVE32) ? 32 : waveSize;
            case "wavefrontsize64" -> waveSize = on ? 64 : has(Feature.WAVE32) ? 32 : waveSize;
            case "xnack" -> xnack = has(Feature.XNACK) ? setting : xnack;
            case "sramecc" -> sramecc = has(Feature.SRAMECC) ? setting : sramecc;
            case "real-true16" -> true16 = on && has(Feature.HALF_REGISTERS);
            case "cumode" -> cuMode = on || !has(Feature.WGP_MODE);
            default -> {}
        }
    }

    /** This target with more attributes applied. */
    public Target with(String attributes) {
        return of(name(), attributes() + "," + attributes);
    }

    /** Attributes that give this target again when passed to {@link #of} with its name. */
    public String attributes() {
        return "+wavefrontsize" + waveSize
                + (true16 ? ",+real-true16" : ",-real-true16")
                + (cuMode ? ",+cumode" : ",-cumode")
                + (xnack == Setting.ON ? ",+xnack" : xnack == Setting.OFF ? ",-xnack" : "")
                + (sramecc == Setting.ON ? ",+sramecc" : sramecc == Setting.OFF ? ",-sramecc" : "");
    }

    /** The processor's name, such as {@code gfx803} even if it was asked for as {@code fiji}. */
    public String name() {
        return processor.name;
    }

    /** The name with the features that are set, such as {@code gfx90a:sramecc+:xnack-}. */
    public String targetId() {
        return name() + idPart(":sramecc", sramecc) + idPart(":xnack", xnack);
    }

    private static String idPart(String feature, Setting setting) {
        return setting == Setting.ON ? feature + "+" : setting == Setting.OFF ? feature + "-" : "";
    }

    public Generation generation() {
        return processor.generation;
    }

    public boolean has(Feature feature) {
        return processor.has(feature);
    }

    /** Whether this stands for a family, as {@code gfx11-generic} does. Such code needs code object version 6. */
    public boolean isGeneric() {
        return name().endsWith("-generic");
    }

    /** Whether code for this target runs on a processor. */
    public boolean runsOn(Target other) {
        // CDNA 1 and 2 have no generic processor, though they are gfx9.
        boolean isMember = isGeneric()
                && other.generation() == generation()
                && other.has(Feature.MAI) == has(Feature.MAI)
                && other.has(Feature.GFX940_INSTS) == has(Feature.GFX940_INSTS)
                && other.has(Feature.GFX10_1_HAZARDS) == has(Feature.GFX10_1_HAZARDS);
        return (name().equals(other.name()) || isMember)
                && xnack().agreesWith(other.xnack())
                && sramecc().agreesWith(other.sramecc());
    }

    public int majorVersion() {
        return processor.version[0];
    }

    public int minorVersion() {
        return processor.version[1];
    }

    public int stepping() {
        return processor.version[2];
    }

    /** The {@code EF_AMDGPU_MACH} value. */
    public int elfMachine() {
        return processor.elfMachine;
    }

    public int waveSize() {
        return waveSize;
    }

    public Setting xnack() {
        return xnack;
    }

    public Setting sramecc() {
        return sramecc;
    }

    /** Whether assembly text may name half registers, and the disassembler does. */
    public boolean true16() {
        return true16;
    }

    /** Whether all waves of a workgroup run on one compute unit. */
    public boolean cuMode() {
        return cuMode;
    }

    /** The most LDS that one workgroup can have. */
    public int ldsBytes() {
        return processor.ldsBytes;
    }

    /** How many of {@code s0, s1, ...} an instruction can name. */
    public int addressableSgprs() {
        return generation().atLeast(Generation.GFX10) ? 106 : generation().atLeast(Generation.GFX8) ? 102 : 104;
    }

    /** The most vector registers that a wave can have; with a unified file, VGPRs and AGPRs together. */
    public int addressableVgprs() {
        return has(Feature.VGPR_BANKS) ? 1024 : has(Feature.GFX90A_INSTS) ? 512 : 256;
    }

    /** The vector registers that the waves of one SIMD share. */
    public int totalVgprs() {
        if (generation().isBefore(Generation.GFX10)) {
            return addressableVgprs();
        }
        return (has(Feature.LARGE_VGPR_FILE) ? 768 : 512) * (64 / waveSize);
    }

    /** The step in which the hardware allocates VGPRs. */
    public int vgprAllocationGranule() {
        if (generation().isBefore(Generation.GFX10)) {
            return has(Feature.GFX90A_INSTS) ? 8 : 4;
        }
        return (has(Feature.LARGE_VGPR_FILE) ? 12 : has(Feature.GFX10_3_INSTS) ? 8 : 4) * (64 / waveSize);
    }

    /** The step in which a kernel descriptor counts VGPRs. */
    public int vgprEncodingGranule() {
        if (generation() == Generation.GFX12_5) {
            return waveSize == 32 ? 16 : 8;
        }
        return has(Feature.GFX90A_INSTS) || waveSize == 32 ? 8 : 4;
    }

    public int maxWavesPerSimd() {
        if (generation().isBefore(Generation.GFX10)) {
            return has(Feature.GFX90A_INSTS) ? 8 : 10;
        }
        return has(Feature.GFX10_3_INSTS) ? 16 : 20;
    }

    /** The instructions of this target. They are loaded once and shared. */
    public InstructionSet instructions() {
        InstructionSet known = instructions;
        if (known == null) {
            known = InstructionSet.of(this);
            instructions = known;
        }
        return known;
    }

    String tableName() {
        return processor.set;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Target that
                && name().equals(that.name())
                && waveSize == that.waveSize
                && xnack == that.xnack
                && sramecc == that.sramecc
                && true16 == that.true16
                && cuMode == that.cuMode;
    }

    @Override
    public int hashCode() {
        return name().hashCode() * 31 + waveSize + (true16 ? 1 : 0) + 2 * xnack.ordinal();
    }

    @Override
    public String toString() {
        return targetId();
    }
}
