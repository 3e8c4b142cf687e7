package dev.wavesmith.emulator.memory;

import static dev.wavesmith.emulator.numeric.FloatFormat.F16;
import static dev.wavesmith.emulator.numeric.FloatFormat.F32;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.Arrays;

/** A buffer load or store that converts between a format in memory and up to four channels in registers. */
final class FormattedTransfer extends Transfer {
    private static final int UNORM = 0;
    private static final int SNORM = 1;
    private static final int USCALED = 2;
    private static final int SSCALED = 3;
    private static final int UINT = 4;
    private static final int SINT = 5;
    private static final int FLOAT = 7;
    private static final int IDENTITY_SELECTORS = 07654;

    /** The widths of each data format's components, from the lowest bits on. */
    private static final int[][] LAYOUTS = {
        {},
        {8},
        {16},
        {8, 8},
        {32},
        {16, 16},
        {11, 11, 10},
        {10, 11, 11},
        {2, 10, 10, 10},
        {10, 10, 10, 2},
        {8, 8, 8, 8},
        {32, 32},
        {16, 16, 16, 16},
        {32, 32, 32},
        {32, 32, 32, 32},
        {}
    };

    // From gfx10 on, one number counts through the number formats that each data format has. These are their masks.
    private static final int[] GFX10_NUMBER_FORMATS = {
        0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0
    };
    private static final int[] GFX11_NUMBER_FORMATS = {
        0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0
    };

    private final int[] widths;
    private final int numberFormat;
    private final int selectors;
    private final int register;
    private final int channels;
    private final int channelBits;
    /** How many elements of {@link #channelBits} lie between two channels, and before the first. */
    private final int channelStep;

    private final int firstElement;

    private FormattedTransfer(Instruction instruction, Access access, int format, int selectors, Settings settings) {
        super(access);
        String key = instruction.opcode().key().text();
        this.widths = LAYOUTS[format & 15];
        this.numberFormat = format >> 4;
        this.selectors = selectors;
        this.register = instruction.get(access.writes() ? Role.DATA0 : Role.DST);
        this.channels = key.length() - key.lastIndexOf('_') - 1;
        this.channelBits = key.contains("_d16") ? 16 : 32;
        this.channelStep = channelBits == 16 && settings.has(Feature.UNPACKED_D16) ? 2 : 1;
        this.firstElement = key.contains("_hi_") ? 1 : 0;
    }

    static FormattedTransfer of(Instruction instruction, BufferDescriptor descriptor, Settings settings) {
        boolean typed = instruction.opcode().encoding() == Encoding.MTBUF;
        int given = typed ? instruction.get(Modifier.FORMAT) : descriptor.format();
        int format = settings.isBefore(Generation.GFX10)
                ? given
                : split(given, settings.isBefore(Generation.GFX11) ? GFX10_NUMBER_FORMATS : GFX11_NUMBER_FORMATS);
        int[] widths = LAYOUTS[format & 15];
        boolean tinyFloat = format >> 4 == FLOAT && widths.length > 0 && widths[0] < 16;
        if (widths.length == 0 || format >> 4 == 6 || tinyFloat) {
            throw Fault.unsupported("the buffer format " + given);
        }
        Access.Kind kind = instruction.opcode().is(Trait.STORE) ? Access.Kind.STORE : Access.Kind.LOAD;
        Access access = new Access(kind, Arrays.stream(widths).sum() / 8, Spaces.isCoherent(instruction, settings));
        int selectors = typed ? IDENTITY_SELECTORS : descriptor.channelSelectors();
        return new FormattedTransfer(instruction, access, format, selectors, settings);
    }

    /** The number of a format with components of one width, as a descriptor holds it; or 0 if there is none. */
    static int formatOf(Generation generation, int components, int width, int numberFormat) {
        int[] wanted = new int[components];
        Arrays.fill(wanted, width);
        boolean isOld = generation.isBefore(Generation.GFX10);
        int[] known = generation.isBefore(Generation.GFX11) ? GFX10_NUMBER_FORMATS : GFX11_NUMBER_FORMATS;
        for (int unified = 1; unified < 128; unified++) {
            int format = split(unified, known);
            if (format >> 4 == numberFormat && Arrays.equals(LAYOUTS[format & 15], wanted)) {
                return isOld ? numberFormat | (format & 15) << 3 : unified;
            }
        }
        return 0;
    }

    private static int split(int unified, int[] numberFormats) {
        int next = 0;
        for (int data = 0; data < numberFormats.length; data++) {
            for (int number = 0; number < 8; number++) {
                if ((numberFormats[data] >> number & 1) != 0 && next++ == unified) {
                    return data | number << 4;
                }
            }
        }
        return 0;
    }

    @Override
    void run(Wave wave, Region region, int[] offsets, long lanes) {
        long[] components = new long[4];
        int unit = Math.min(4, access.size());
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int bit = 0;
            for (int i = 0; i < widths.length; bit += widths[i++]) {
                int at = offsets[lane] + bit / 32 * 4;
                long field = ((1L << widths[i]) - 1) << bit % 32;
                long word = region.get(at, unit);
                if (access.writes()) {
                    long value = i < channels ? Elements.get(wave, register, lane, element(i), channelBits) : 0;
                    region.put(at, unit, (word & ~field) | (encode(value, widths[i]) << bit % 32 & field));
                } else {
                    components[i] = decode((word & field) >>> bit % 32, widths[i]);
                }
            }
            if (!access.writes()) {
                components[3] = widths.length < 4 ? one() : components[3];
                deliver(wave, lane, components);
            }
        }
    }

    @Override
    void miss(Wave wave, long lanes) {
        for (long rest = access.writes() ? 0 : lanes; rest != 0; rest &= rest - 1) {
            deliver(wave, Long.numberOfTrailingZeros(rest), new long[4]);
        }
    }

    private void deliver(Wave wave, int lane, long[] components) {
        for (int channel = 0; channel < channels; channel++) {
            int selector = selectors >> 3 * channel & 7;
            long value = selector >= 4 ? components[selector - 4] : selector == 1 ? one() : 0;
            Elements.put(wave, register, lane, element(channel), channelBits, value);
        }
    }

    private int element(int channel) {
        return firstElement + channel * channelStep;
    }

    private FloatFormat channelFormat() {
        return channelBits == 16 ? F16 : F32;
    }

    private long one() {
        return numberFormat == UINT || numberFormat == SINT
                ? 1
                : channelFormat().encode(1);
    }

    private long decode(long bits, int width) {
        long signed = bits << -width >> -width;
        long highest = (1L << width) - 1;
        return switch (numberFormat) {
            case UNORM -> channelFormat().encode((double) bits / (double) highest);
            case SNORM -> channelFormat().encode(Math.max(-1, (double) signed / (double) (highest >> 1)));
            case USCALED -> channelFormat().encode((double) bits);
            case SSCALED -> channelFormat().encode((double) signed);
            case UINT -> bits;
            case SINT -> signed;
            default -> width == channelBits ? bits : channelFormat().encode((width == 16 ? F16 : F32).decode(bits));
        };
    }

    private long encode(long channel, int width) {
        double value = channelFormat().decode(channel);
        long highest = (1L << width) - 1;
        long positive = highest >> 1;
        return switch (numberFormat) {
            case UNORM -> Arithmetic.toInteger(Math.rint(value * (double) highest), 0, highest);
            case SNORM -> Arithmetic.toInteger(Math.rint(value * (double) positive), -positive, positive);
            case USCALED -> Arithmetic.toInteger(value, 0, highest);
            case SSCALED -> Arithmetic.toInteger(value, ~positive, positive);
            case UINT -> Math.min(channel, highest);
            case SINT -> Arithmetic.saturate(channel << -channelBits >> -channelBits, ~positive, positive);
            default -> width == channelBits ? channel : (width == 16 ? F16 : F32).encode(value);
        };
    }
}
