package dev.wavesmith.emulator.check;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Guard;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds an access that leaves its variable. Machine code does not say which variable an address was made from. So it has
 * to touch a guard, to lie across the variable's end, or to be one of a row of evenly spaced lanes that runs over it.
 */
final class Overflows {
    /** Fewer lanes than this may just as well have picked different variables. */
    private static final int SHORTEST_ROW = 3;

    private final Subject subject;
    private final List<Guard> guards;
    private final Guard[] ldsGuards;

    /** The code object's variables by address. A library has many, so they are listed when a wave first needs them. */
    private volatile @Nullable TreeMap<Long, Guard> globals;

    Overflows(Subject subject, List<Guard> guards) {
        this.subject = subject;
        this.guards = guards;
        this.ldsGuards = guards.stream().filter(Guard::inLds).toArray(Guard[]::new);
    }

    private TreeMap<Long, Guard> globals() {
        TreeMap<Long, Guard> known = globals;
        if (known == null) {
            known = new TreeMap<>();
            for (ElfFile.Symbol symbol : subject.object().elf().symbols()) {
                Map.Entry<Long, Guard> holder = known.floorEntry(symbol.value());
                // An alias may name a part of a variable.
                boolean isPart = holder != null && symbol.value() + symbol.size() <= end(holder.getValue());
                if (symbol.type() == Elf.STT_OBJECT && symbol.isInSection() && symbol.size() > 0 && !isPart) {
                    known.subMap(symbol.value(), symbol.value() + symbol.size()).clear();
                    known.put(symbol.value(), new Guard(symbol.name(), false, symbol.value(), symbol.size(), 0));
                }
            }
            for (Guard guard : guards) {
                if (!guard.inLds()) {
                    known.put(guard.address(), guard);
                }
            }
            globals = known;
        }
        return known;
    }

    private static long end(Guard variable) {
        return variable.address() + variable.size();
    }

    void accessingLds(Reporter reporter, Wave wave, Access access, int[] offsets, long lanes) {
        for (Guard guard : ldsGuards) {
            int first = (int) end(guard) - (access.writes() ? access.size() - 1 : 0);
            int length = (int) end(guard) + guard.bytes() - first;
            for (int lane = 0; lane < offsets.length; lane++) {
                if (Integer.compareUnsigned(offsets[lane] - first, length) < 0 && (lanes >>> lane & 1) != 0) {
                    report(reporter, wave, lane, access, offsets[lane], guard);
                    return;
                }
            }
        }
    }

    void accessingGlobal(Reporter reporter, Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (!region.equals(subject.image())) {
            return;
        }
        Guard variable = null;
        int previous = 0;
        int stride = 0;
        int row = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int offset = offsets[lane];
            row = row > 0 && offset - previous == stride ? row + 1 : Math.min(row + 1, 2);
            stride = offset - previous;
            previous = offset;
            if (variable == null || offset < variable.address() || offset >= end(variable)) {
                if (variable != null && row >= SHORTEST_ROW && isRow(variable, offsets, lanes, lane, stride)) {
                    report(reporter, wave, lane, access, offset, variable);
                    return;
                }
                Map.Entry<Long, Guard> before = globals().floorEntry((long) offset);
                variable = before == null ? null : before.getValue();
                if (variable != null && offset >= end(variable) + variable.bytes()) {
                    variable = null;
                }
            }
            // Compilers widen loads, but not stores.
            if (variable != null && offset + (access.writes() ? access.size() : 1) > end(variable)) {
                report(reporter, wave, lane, access, offset, variable);
                return;
            }
        }
    }

    /** Whether the two lanes before this one are in the variable, and all the wave's lanes keep their distance. */
    private static boolean isRow(Guard variable, int[] offsets, long lanes, int lane, int stride) {
        long twoBefore = offsets[lane] - 2L * stride;
        int expected = offsets[Long.numberOfTrailingZeros(lanes)];
        for (long rest = lanes; rest != 0; rest &= rest - 1, expected += stride) {
            if (offsets[Long.numberOfTrailingZeros(rest)] != expected) {
                return false;
            }
        }
        return twoBefore >= variable.address() && twoBefore < end(variable);
    }

    private static void report(Reporter reporter, Wave wave, int lane, Access access, int offset, Guard variable) {
        String detail = access + " at offset " + (offset - variable.address()) + " of the "
                + (variable.inLds() ? "LDS " : "") + "variable '" + variable.variable() + "', which has "
                + variable.size() + " bytes";
        reporter.report(Finding.Kind.VARIABLE_OVERFLOW, wave, lane, detail, null);
    }
}
