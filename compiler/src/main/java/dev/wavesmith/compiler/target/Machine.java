package dev.wavesmith.compiler.target;

import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A target as the compiler sees it: its instructions by key, and the limits on their operands. */
public final class Machine {
    private final Target target;
    private final Platform platform;
    private final InstructionSet instructions;
    private final MemoryLimits memory;
    private final boolean scalarizesGlobalLoads;
    private final @Nullable Path includeDirectory;

    public Machine(Target target, Platform platform, boolean scalarizesGlobalLoads, @Nullable Path includeDirectory) {
        this.includeDirectory = includeDirectory;
        this.platform = platform;
        this.scalarizesGlobalLoads = scalarizesGlobalLoads;
        this.target = target;
        this.instructions = target.instructions();
        memory = new MemoryLimits(target, platform.isHsa());
    }

    /** Whether the compiler knows this processor's scratch set-up, memory model and kernel inputs. */
    public static boolean isSupported(Target target) {
        return target.generation().isBefore(Generation.GFX12_5);
    }

    public Target target() {
        return target;
    }

    /** Whether a load outside the constant address space may be scalar. */
    public boolean scalarizesGlobalLoads() {
        return scalarizesGlobalLoads;
    }

    /** Where the files that inline assembly includes are found; null if it may read none. */
    public @Nullable Path includeDirectory() {
        return includeDirectory;
    }

    public boolean isHsa() {
        return platform.isHsa();
    }

    /** Whether the implicit arguments are those of code object version 4, which leaves the rest to the queue. */
    public boolean hasShortImplicitArguments() {
        return platform.isHsa() && platform.codeObjectVersion() == 4;
    }

    public boolean isMesa() {
        return platform.os().equals("mesa3d");
    }

    public boolean isPal() {
        return platform.os().equals("amdpal");
    }

    public MemoryLimits memory() {
        return memory;
    }

    public boolean isAtLeast(Generation generation) {
        return target.generation().atLeast(generation);
    }

    public boolean has(String key) {
        return instructions.find(key) != null;
    }

    public boolean has(Feature feature) {
        return target.has(feature);
    }

    /** The size of a lane mask. */
    public int maskDwords() {
        return target.waveSize() / 32;
    }

    /** How many SGPRs and literals one vector instruction may read. */
    public int constantBusLimit() {
        return has(Feature.VOP3_LITERAL) ? 2 : 1;
    }

    /** Whether a load may run again after a page fault, and so needs its address intact. */
    public boolean mayReplayLoads() {
        return has(Feature.XNACK) && target.xnack() != Target.Setting.OFF;
    }

    public boolean isInline(long bits, ValueType type) {
        return instructions.inlineConstant(bits, type) != Operands.LITERAL;
    }

    /** The instruction in the encoding that takes the most kinds of operand, or null if the target lacks it. */
    public @Nullable Opcode find(String key) {
        Opcode shortest = instructions.find(key);
        Opcode wide = shortest == null ? null : shortest.in(Encoding.VOP3);
        return wide != null ? wide : shortest;
    }

    public Opcode opcode(String key) {
        Opcode opcode = find(key);
        if (opcode == null) {
            throw new UnsupportedException("the instruction " + key + " on " + target.name());
        }
        return opcode;
    }

    public Instruction instruction(String key) {
        return new Instruction(opcode(key));
    }

    /** The vector instruction that gives the same result with its first two sources exchanged, or null. */
    public @Nullable Opcode swapped(Opcode opcode) {
        String key = opcode.key().text();
        return switch (key) {
            case "v_add_f16",
                    "v_add_f32",
                    "v_mul_f16",
                    "v_mul_f32",
                    "v_min_f16",
                    "v_min_f32",
                    "v_max_f16",
                    "v_max_f32",
                    "v_add_nc_u32",
                    "v_add_co_u32",
                    "v_add_co_ci_u32",
                    "v_mul_u32_u24",
                    "v_mul_i32_i24",
                    "v_and_b32",
                    "v_or_b32",
                    "v_xor_b32",
                    "v_min_i32",
                    "v_min_u32",
                    "v_max_i32",
                    "v_max_u32",
                    "v_fma_f32",
                    "v_fmac_f32",
                    "v_mac_f32" -> opcode;
            case "v_sub_f16", "v_sub_f32", "v_sub_nc_u32", "v_sub_co_u32", "v_sub_co_ci_u32" ->
                find("v_subrev" + key.substring(5));
            default -> opcode.is(Trait.COMPARE) ? swappedComparison(key) : null;
        };
    }

    private @Nullable Opcode swappedComparison(String key) {
        int at = key.lastIndexOf('_') - 2;
        String mirrored = switch (key.substring(at, at + 2)) {
            case "lt" -> "gt";
            case "gt" -> "lt";
            case "le" -> "ge";
            case "ge" -> "le";
            case "eq", "ne", "lg" -> key.substring(at, at + 2);
            default -> "";
        };
        return mirrored.isEmpty() ? null : find(key.substring(0, at) + mirrored + key.substring(at + 2));
    }

    /** The one-dword encoding of a vector instruction, or null. */
    public static @Nullable Opcode shortForm(Opcode opcode) {
        Opcode binary = opcode.in(opcode.is(Trait.COMPARE) ? Encoding.VOPC : Encoding.VOP2);
        return binary != null ? binary : opcode.in(Encoding.VOP1);
    }

    /** A scalar instruction on lane masks: {@code s_and} is {@code s_and_b32} or {@code s_and_b64}. */
    public Opcode maskOpcode(String stem) {
        return opcode(stem + (maskDwords() == 1 ? "_b32" : "_b64"));
    }
}
