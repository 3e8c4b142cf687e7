package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Bounds the bytes of LDS that each access may touch, from bounds on the registers that its address is made of. */
final class LdsRanges {
    /**
     * The bytes from {@code first} to just before {@code end}.
     *
     * @param isFilled whether a whole wave writes every one of them
     */
    record Range(long first, long end, boolean isFilled) {
        boolean overlaps(Range other) {
            return first < other.end && other.first < end;
        }

        boolean isFilledOver(Range other) {
            return isFilled && first <= other.first && other.end <= end;
        }

        Range with(Range other) {
            return equals(other) ? this : new Range(Math.min(first, other.first), Math.max(end, other.end), false);
        }
    }

    static final Range ALL = new Range(0, Long.MAX_VALUE, false);

    /** After this many changes at the start of a block, a bound that still moves is given up. */
    private static final int MOST_CHANGES = 4;

    private static final int LONG_STRIDE = 64;

    private final Code code;
    private final Map<Instruction, Range> ranges = new HashMap<>();

    private LdsRanges(Code code) {
        this.code = code;
    }

    static Map<Instruction, Range> find(Code code) {
        LdsRanges finder = new LdsRanges(code);
        Bounds[] entries = new Bounds[code.blockCount()];
        int[] changes = new int[entries.length];
        entries[0] = new Bounds(code);
        BitSet waiting = new BitSet();
        for (int block = 0; block >= 0; ) {
            waiting.clear(block);
            Bounds bounds = finder.walk(block, entries[block]);
            for (int successor : code.graph().successors(block)) {
                if (entries[successor] == null) {
                    entries[successor] = new Bounds(bounds);
                    waiting.set(successor);
                } else if (entries[successor].include(bounds, changes[successor] >= MOST_CHANGES)) {
                    changes[successor]++;
                    waiting.set(successor);
                }
            }
            block = waiting.nextSetBit(block);
            block = block < 0 ? waiting.nextSetBit(0) : block;
        }
        return finder.ranges;
    }

    private Bounds walk(int block, Bounds entry) {
        Bounds bounds = new Bounds(entry);
        for (int index = code.start(block); index < code.end(block); index++) {
            if (code.is(index, Facts.TO_LDS | Facts.DS)) {
                Instruction access = code.instruction(index);
                ranges.merge(
                        access,
                        code.is(index, Facts.DS)
                                ? ofAccess(access, bounds)
                                : code.is(index, Facts.COPY) ? ofCopy(access, bounds) : ofLoad(access, bounds),
                        Range::with);
            }
            bounds.step(index);
        }
        return bounds;
    }

    /** Each lane's data goes to its own place after M0 and the offset. */
    private Range ofLoad(Instruction load, Bounds bounds) {
        int stride = switch (load.opcode().key()) {
            case BUFFER_LOAD_B96, BUFFER_LOAD_B128, GLOBAL_LOAD_LDS_DWORDX3, GLOBAL_LOAD_LDS_DWORDX4 -> 16;
            default -> 4;
        };
        long least = bounds.least(Operands.M0) + load.get(Modifier.OFFSET);
        long most = bounds.most(Operands.M0) + load.get(Modifier.OFFSET);
        return within(least, most + (long) stride * code.target().waveSize(), least == most);
    }

    /** A tensor's tile starts where the second dword of its descriptor says, and its size is not followed. */
    private Range ofCopy(Instruction copy, Bounds bounds) {
        int address = copy.get(Role.DATA1);
        if (!Operands.isVgpr(address)) {
            int descriptor = copy.get(Role.SRC0);
            return Operands.isSgpr(descriptor)
                    ? within(bounds.least(descriptor + 1), code.target().ldsBytes(), false)
                    : ALL;
        }
        long least = bounds.least(address) + copy.get(Modifier.OFFSET);
        long most = bounds.most(address) + copy.get(Modifier.OFFSET);
        return within(least, most + bytesCopied(copy), least == most);
    }

    /** By each lane of an asynchronous copy. */
    static int bytesCopied(Instruction copy) {
        return switch (copy.opcode().key()) {
            case GLOBAL_LOAD_ASYNC_TO_LDS_B128, CLUSTER_LOAD_ASYNC_TO_LDS_B128, GLOBAL_STORE_ASYNC_FROM_LDS_B128 -> 16;
            case GLOBAL_LOAD_ASYNC_TO_LDS_B64, CLUSTER_LOAD_ASYNC_TO_LDS_B64, GLOBAL_STORE_ASYNC_FROM_LDS_B64 -> 8;
            case GLOBAL_LOAD_ASYNC_TO_LDS_B32, CLUSTER_LOAD_ASYNC_TO_LDS_B32, GLOBAL_STORE_ASYNC_FROM_LDS_B32 -> 4;
            default -> 1;
        };
    }

    private Range ofAccess(Instruction access, Bounds bounds) {
        int address = access.get(Role.ADDR);
        if (!Operands.isVgpr(address)) {
            return ALL;
        }
        int bytes = 4 * Math.max(access.dwords(Role.DST), access.dwords(Role.DATA0));
        int low = access.get(Modifier.OFFSET);
        int high = low;
        if (access.opcode().has(Modifier.OFFSET1)) {
            bytes = access.opcode().has(Role.DST) ? 2 * access.dwords(Role.DST) : bytes;
            int step = hasLongStride(access.opcode().key()) ? LONG_STRIDE * bytes : bytes;
            low = step * Math.min(access.get(Modifier.OFFSET0), access.get(Modifier.OFFSET1));
            high = step * Math.max(access.get(Modifier.OFFSET0), access.get(Modifier.OFFSET1));
        }
        return within(bounds.least(address) + low, bounds.most(address) + high + bytes, false);
    }

    /** An address beyond LDS may wrap, or lose its high bits. */
    private Range within(long first, long end, boolean isFilled) {
        return first < 0 || end > code.target().ldsBytes() ? ALL : new Range(first, end, isFilled);
    }

    private static boolean hasLongStride(Key key) {
        return switch (key) {
            case DS_LOAD_2ADDR_STRIDE64_B32,
                    DS_LOAD_2ADDR_STRIDE64_B64,
                    DS_STORE_2ADDR_STRIDE64_B32,
                    DS_STORE_2ADDR_STRIDE64_B64,
                    DS_STOREXCHG_2ADDR_STRIDE64_RTN_B32,
                    DS_STOREXCHG_2ADDR_STRIDE64_RTN_B64 -> true;
            default -> false;
        };
    }
}
