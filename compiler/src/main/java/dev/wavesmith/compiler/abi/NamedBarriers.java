package dev.wavesmith.compiler.abi;

import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the named barriers. The IR declares them as LDS variables, but they take no memory: the address of one holds
 * its number. Each has one number in the whole module, and shares it with barriers that no kernel has together with it.
 */
final class NamedBarriers {
    /** The address of barrier 0, which stands for none. */
    private static final long FIRST_ADDRESS = 0x802000;

    private static final int BYTES = 16;
    private static final int NUMBER_MASK = 0x3f;

    /** The numbers that one kernel uses. */
    private record Holder(LdsLayout layout, BitSet taken) {}

    private NamedBarriers() {}

    /** Whether the variable is a barrier, or an aggregate that starts with one. */
    static boolean isOne(GlobalVariable variable) {
        IrType type = variable.valueType();
        while (type.isArray() || type.isStruct() && !type.isOpaque() && type.count() > 0) {
            type = type.member(0);
        }
        return type.kind() == IrType.Kind.TARGET && type.toString().contains("amdgcn.named.barrier");
    }

    static void number(CallGraph calls, Map<FunctionUse, LdsLayout> kernels, LdsLayout shared) {
        Map<GlobalVariable, List<Holder>> users = new LinkedHashMap<>();
        kernels.forEach((kernel, layout) -> {
            Holder holder = new Holder(layout, new BitSet());
            for (FunctionUse use : calls.reachableFrom(kernel)) {
                for (GlobalVariable barrier : use.namedBarriers) {
                    users.computeIfAbsent(barrier, unused -> new ArrayList<>()).add(holder);
                }
            }
        });
        // Those that an earlier lowering has numbered go first.
        for (boolean fixed : new boolean[] {true, false}) {
            users.forEach((barrier, holders) -> {
                if (LdsLayout.fixedAddress(barrier) >= 0 == fixed) {
                    shared.offsets.put(barrier, place(barrier, holders));
                }
            });
        }
    }

    private static long place(GlobalVariable barrier, List<Holder> holders) {
        int count = (int) Math.min(barrier.valueType().size() / BYTES, Short.MAX_VALUE);
        long address = LdsLayout.fixedAddress(barrier);
        if (address < 0) {
            BitSet taken = new BitSet();
            holders.forEach(holder -> taken.or(holder.taken));
            int free = 1;
            while (!taken.get(free, free + count).isEmpty()) {
                free++;
            }
            address = FIRST_ADDRESS + (long) BYTES * free;
        }
        int first = (int) (address / BYTES) & NUMBER_MASK;
        for (Holder holder : holders) {
            holder.taken.set(first, first + count);
            holder.layout.offsets.put(barrier, address);
            holder.layout.namedBarriers = Math.max(holder.layout.namedBarriers, first + count - 1);
        }
        return address;
    }
}
