package dev.wavesmith.codeobject;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A kernel descriptor as assembly states it: register counts and not granules, with defaults for what is left out. A
 * value that is out of range or contradicts another raises {@link IllegalArgumentException} with a message for the user.
 */
public final class KernelSettings {
    private static final KernelSetting[] ALL = KernelSetting.values();

    private static final int SGPRS_WITH_INIT_BUG = 96;

    private final Target target;
    private final long[] values = new long[ALL.length];
    private final boolean[] stated = new boolean[ALL.length];

    public KernelSettings(Target target) {
        this.target = target;
    }

    /** Settings that encode to this descriptor, its entry offset aside; null if it has bits that no directive sets. */
    public static @Nullable KernelSettings decode(KernelDescriptor descriptor, Target target) {
        KernelSettings settings = new KernelSettings(target);
        for (KernelSetting setting : ALL) {
            Field field = setting.field(target);
            if (field != null) {
                settings.setWhereSupported(setting, Integer.toUnsignedLong(descriptor.get(field)));
            }
        }
        settings.set(
                KernelSetting.NEXT_FREE_VGPR,
                (descriptor.get(Field.GRANULATED_VGPR_COUNT) + 1L) * settings.vgprGranule());
        settings.setWhereSupported(KernelSetting.ACCUM_OFFSET, (descriptor.get(Field.ACCUM_OFFSET) + 1L) * 4);
        int sgprs = descriptor.allocatedSgprs() - settings.extraSgprs();
        boolean counted = target.generation().isBefore(Generation.GFX10);
        settings.set(
                KernelSetting.NEXT_FREE_SGPR,
                counted ? Math.min(sgprs, target.addressableSgprs()) : target.addressableSgprs());
        try {
            byte[] again =
                    settings.encode().setEntryOffset(descriptor.entryOffset()).encode();
            return Arrays.equals(again, descriptor.encode()) ? settings : null;
        } catch (IllegalArgumentException contradictory) {
            return null;
        }
    }

    /** The SGPRs that the hardware takes, beyond those that a kernel names, for the special registers that it uses. */
    public static int extraSgprs(Target target, boolean vcc, boolean flatScratch, boolean xnackMask) {
        int forVcc = vcc ? 2 : 0;
        if (target.generation().atLeast(Generation.GFX10)) {
            return forVcc;
        }
        if (target.generation().isBefore(Generation.GFX8)) {
            return flatScratch ? 4 : forVcc;
        }
        return flatScratch || target.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? 6 : xnackMask ? 4 : forVcc;
    }

    /** The same, for the registers that these settings reserve. */
    public int extraSgprs() {
        return extraSgprs(
                target,
                get(KernelSetting.RESERVE_VCC) != 0,
                get(KernelSetting.RESERVE_FLAT_SCRATCH) != 0,
                get(KernelSetting.RESERVE_XNACK_MASK) != 0);
    }

    public KernelSettings set(KernelSetting setting, long value) {
        if (!setting.existsOn(target)) {
            throw new IllegalArgumentException(setting.directive(target) + " does not exist on " + target.name());
        }
        if (value < 0 || value > setting.maximum(target)) {
            throw new IllegalArgumentException(
                    setting.directive(target) + " must be from 0 to " + setting.maximum(target) + ", not " + value);
        }
        if (setting == KernelSetting.RESERVE_XNACK_MASK && value != setting.defaultOn(target)) {
            throw new IllegalArgumentException(".amdhsa_reserve_xnack_mask contradicts the target id "
                    + target.targetId() + (value == 0 ? "; ask for xnack- to turn XNACK off" : ""));
        }
        values[setting.ordinal()] = value;
        stated[setting.ordinal()] = true;
        return this;
    }

    /** Sets a value, unless the target has no such setting. */
    public KernelSettings setWhereSupported(KernelSetting setting, long value) {
        return setting.existsOn(target) ? set(setting, value) : this;
    }

    /** The value that was set, or else the default. */
    public long get(KernelSetting setting) {
        if (stated[setting.ordinal()]) {
            return values[setting.ordinal()];
        }
        return setting == KernelSetting.USER_SGPR_COUNT ? impliedUserSgprs() : setting.defaultOn(target);
    }

    /** The descriptor, with an entry offset of 0. */
    public KernelDescriptor encode() {
        KernelDescriptor descriptor = new KernelDescriptor();
        require(
                get(KernelSetting.USER_SGPR_COUNT) <= KernelSetting.USER_SGPR_COUNT.maximum(target),
                "too many user SGPRs are enabled");
        for (KernelSetting setting : ALL) {
            Field field = setting.field(target);
            if (!setting.existsOn(target)) {
                continue;
            }
            if (field != null) {
                descriptor.set(field, get(setting));
            } else if (setting.isRequired() && !stated[setting.ordinal()]) {
                throw new IllegalArgumentException(setting.directive(target) + " is required");
            }
        }
        require(
                get(KernelSetting.USER_SGPR_COUNT) >= impliedUserSgprs(),
                ".amdhsa_user_sgpr_count is smaller than the number of user SGPRs that are enabled");
        long preloaded = get(KernelSetting.USER_SGPR_KERNARG_PRELOAD_LENGTH);
        long kernargSize = get(KernelSetting.KERNARG_SIZE);
        require(
                preloaded == 0
                        || kernargSize == 0
                        || 4 * (preloaded + get(KernelSetting.USER_SGPR_KERNARG_PRELOAD_OFFSET)) <= kernargSize,
                "the preloaded kernel arguments lie beyond .amdhsa_kernarg_size");
        encodeVgprs(descriptor);
        if (target.generation().isBefore(Generation.GFX10)) {
            descriptor.set(
                    Field.GRANULATED_SGPR_COUNT, (Math.max(1, allocatedSgprs()) - 1) / KernelDescriptor.SGPR_GRANULE);
        }
        return descriptor;
    }

    /** Appends one line for each directive, as they stand between {@code .amdhsa_kernel} and its end. */
    public void print(ByteSink out, int codeObjectVersion) {
        for (KernelSetting setting : ALL) {
            boolean implied = setting == KernelSetting.RESERVE_XNACK_MASK
                    || setting == KernelSetting.IGNORED_SGPR_GRANULES && get(setting) == 0
                    || setting == KernelSetting.USES_DYNAMIC_STACK && codeObjectVersion < 5 && get(setting) == 0;
            if (setting.existsOn(target) && !implied) {
                out.text("\t\t")
                        .text(setting.directive(target))
                        .put8(' ')
                        .decimal(get(setting))
                        .put8('\n');
            }
        }
    }

    private void encodeVgprs(KernelDescriptor descriptor) {
        long vgprs = Math.max(1, get(KernelSetting.NEXT_FREE_VGPR));
        long blocks = (vgprs - 1) / vgprGranule();
        require(blocks <= Field.GRANULATED_VGPR_COUNT.maximum(), ".amdhsa_next_free_vgpr is too large");
        descriptor.set(Field.GRANULATED_VGPR_COUNT, blocks);
        if (KernelSetting.ACCUM_OFFSET.existsOn(target)) {
            long offset = get(KernelSetting.ACCUM_OFFSET);
            require(
                    offset >= 4 && offset <= 256 && offset % 4 == 0,
                    ".amdhsa_accum_offset must be a multiple of 4 from 4 to 256");
            require(offset <= (vgprs + 3 & ~3), ".amdhsa_accum_offset lies beyond .amdhsa_next_free_vgpr");
            descriptor.set(Field.ACCUM_OFFSET, offset / 4 - 1);
        }
        long shared = get(KernelSetting.SHARED_VGPR_COUNT);
        require(shared == 0 || get(KernelSetting.WAVEFRONT_SIZE32) == 0, ".amdhsa_shared_vgpr_count needs wave64");
        require(
                2 * shared + blocks <= Field.GRANULATED_VGPR_COUNT.maximum(),
                "shared and own VGPRs together are too many");
    }

    /** How many SGPRs the code may name, beside the special registers that these settings reserve. */
    public int mostNamedSgprs() {
        boolean fixed = target.has(Feature.SGPR_INIT_BUG);
        // From gfx8 on the special registers lie beyond the ones that can be named.
        boolean extrasCount = fixed || target.generation().isBefore(Generation.GFX8);
        return (fixed ? SGPRS_WITH_INIT_BUG : target.addressableSgprs()) - (extrasCount ? extraSgprs() : 0);
    }

    private long allocatedSgprs() {
        long named = get(KernelSetting.NEXT_FREE_SGPR);
        int most = mostNamedSgprs();
        if (named > most) {
            throw new IllegalArgumentException(".amdhsa_next_free_sgpr can be at most " + most + " here, not " + named);
        }
        return target.has(Feature.SGPR_INIT_BUG) ? SGPRS_WITH_INIT_BUG : named + extraSgprs();
    }

    private int vgprGranule() {
        // The descriptor's own wave size counts, which need not be the one that the code was assembled for.
        int waveSize = get(KernelSetting.WAVEFRONT_SIZE32) != 0 ? 32 : 64;
        return target.vgprEncodingGranule() * target.waveSize() / waveSize;
    }

    private long impliedUserSgprs() {
        long pointers = get(KernelSetting.USER_SGPR_DISPATCH_PTR)
                + get(KernelSetting.USER_SGPR_QUEUE_PTR)
                + get(KernelSetting.USER_SGPR_KERNARG_SEGMENT_PTR)
                + get(KernelSetting.USER_SGPR_DISPATCH_ID)
                + get(KernelSetting.USER_SGPR_FLAT_SCRATCH_INIT);
        return 4 * get(KernelSetting.USER_SGPR_PRIVATE_SEGMENT_BUFFER)
                + 2 * pointers
                + get(KernelSetting.USER_SGPR_PRIVATE_SEGMENT_SIZE)
                + get(KernelSetting.USER_SGPR_KERNARG_PRELOAD_LENGTH);
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }

    /** How many SGPRs a dispatch can fill for a kernel. */
    public static int mostUserSgprs(Target target) {
        return target.generation().atLeast(Generation.GFX12_5) ? 32 : 16;
    }
}
