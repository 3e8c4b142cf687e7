package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.Arrays;

/**
 * The tensor data mover, which copies a tile between global memory and LDS whatever EXEC is. The copy is done at once; the
 * checks follow the waits. To observers it is a series of ordinary accesses, with a piece of a row in each lane.
 */
final class TensorCopy implements Operation {
    private static final int STAGING = 8;
    private static final int[] PIECE_SIZES = {16, 4, 1};
    private static final Role[] GROUP_ROLES = {Role.SRC0, Role.SRC1, Role.SRC2, Role.SRC3};

    private final Spaces spaces;
    private final boolean toLds;
    private final int[] groupRegisters = new int[GROUP_ROLES.length];
    private final Transfer[] loads = new Transfer[PIECE_SIZES.length];
    private final Transfer[] stores = new Transfer[PIECE_SIZES.length];
    private final Transfer arrival = LdsBarrier.arrival(Operands.OFF, Operands.OFF);

    TensorCopy(Instruction instruction, Settings settings) {
        boolean coherent = Spaces.isCoherent(instruction, settings);
        this.spaces = new Spaces(settings);
        this.toLds = instruction.opcode().is(Trait.LOAD);
        Arrays.setAll(groupRegisters, group -> instruction.get(GROUP_ROLES[group]));
        for (int i = 0; i < PIECE_SIZES.length; i++) {
            DataType type = new DataType(PIECE_SIZES[i], false, false, false);
            loads[i] = new Load(STAGING, type, toLds && coherent, settings);
            stores[i] = new Store(STAGING, type, Access.Kind.STORE, !toLds && coherent);
        }
    }

    @Override
    public void execute(Wave wave) {
        TensorDescriptor descriptor = descriptor(wave);
        if (descriptor.isNull()) {
            return;
        }
        descriptor.validate();
        wave.group.copiesTensors = true;
        if (toLds) {
            Multicast.check(wave, descriptor.multicastMask());
        }
        if (descriptor.tileSize(0) > 0) {
            new Walk(wave, descriptor).all();
        }
        if (descriptor.arrives()) {
            wave.offsets[0] = descriptor.barrierAddress();
            spaces.lds(wave, arrival, 1);
        }
    }

    /** A group that is left out reads as zeros. */
    private TensorDescriptor descriptor(Wave wave) {
        int[] starts = TensorDescriptor.GROUPS;
        int[] words = new int[starts[groupRegisters.length] + 1];
        for (int group = 0; group < groupRegisters.length; group++) {
            int register = groupRegisters[group];
            if (register != Operands.OFF && register != Operands.NULL) {
                System.arraycopy(wave.scalar, register, words, starts[group], starts[group + 1] - starts[group]);
            }
        }
        return new TensorDescriptor(words);
    }

    /** One execution's way through the tile, in the order of LDS. */
    private final class Walk {
        private final TensorDescriptor descriptor;
        private final int interval;
        private final int padding;
        private final Batch[] copies = new Batch[PIECE_SIZES.length];
        private final Batch[] zeros = new Batch[PIECE_SIZES.length];

        private long lds;
        private int sincePadding;

        Walk(Wave wave, TensorDescriptor descriptor) {
            this.descriptor = descriptor;
            this.padding = toLds ? descriptor.paddingBytes() : 0;
            this.interval = padding == 0 ? Integer.MAX_VALUE : descriptor.paddingInterval();
            Arrays.setAll(copies, sort -> new Batch(wave, sort, false));
            Arrays.setAll(zeros, sort -> new Batch(wave, sort, true));
        }

        void all() {
            for (int iteration = 0; iteration < descriptor.iterations(); iteration++) {
                lds = descriptor.ldsAddress() + iteration * descriptor.ldsStep();
                sincePadding = 0;
                long start = descriptor.globalAddress() + iteration * descriptor.globalStep();
                slices(TensorDescriptor.DIMENSIONS - 1, start, true);
                for (int sort = 0; sort < PIECE_SIZES.length; sort++) {
                    copies[sort].flush();
                    zeros[sort].flush();
                }
            }
        }

        private void slices(int dimension, long start, boolean inside) {
            int count = descriptor.tileSize(dimension);
            boolean gathers = dimension == 1 && descriptor.gathers();
            if (dimension == 0) {
                int present = inside ? (int) Math.min(count, descriptor.tensorSize(0)) : 0;
                run(copies, start, present * descriptor.elementBytes());
                run(zeros, 0, (count - present) * descriptor.elementBytes());
            } else if (count == 0 && !gathers) {
                slices(dimension - 1, start, inside);
            } else {
                for (int place = 0; place < count; place++) {
                    long index = gathers ? descriptor.gatheredRow(place) : place;
                    slices(
                            dimension - 1,
                            start + index * descriptor.stride(dimension),
                            inside && index < descriptor.tensorSize(dimension));
                }
            }
        }

        private void run(Batch[] batches, long start, int bytes) {
            for (int done = 0; done < bytes; ) {
                int sort = 0;
                while (PIECE_SIZES[sort] > Math.min(bytes - done, interval - sincePadding)) {
                    sort++;
                }
                batches[sort].add(start + done, lds);
                done += PIECE_SIZES[sort];
                lds += PIECE_SIZES[sort];
                sincePadding += PIECE_SIZES[sort];
                if (sincePadding == interval) {
                    lds += padding;
                    sincePadding = 0;
                }
            }
        }
    }

    /** Pieces of one size. Those outside the tensor load as zeros, and are not stored. */
    private final class Batch {
        private final Wave wave;
        private final int sort;
        private final boolean isOutside;
        private final long[] addresses;
        private final int[] offsets;
        private int count;

        Batch(Wave wave, int sort, boolean isOutside) {
            this.wave = wave;
            this.sort = sort;
            this.isOutside = isOutside;
            this.addresses = new long[wave.lanes];
            this.offsets = new int[wave.lanes];
        }

        void add(long global, long lds) {
            addresses[count] = global;
            offsets[count] = (int) Math.min(lds, Integer.MAX_VALUE);
            if (++count == wave.lanes) {
                flush();
            }
        }

        void flush() {
            long lanes = (1L << count) - 1;
            count = 0;
            if (lanes == 0 || (isOutside && !toLds)) {
                return;
            }
            if (!toLds) {
                inLds(loads[sort], lanes);
                inGlobal(stores[sort], lanes);
                return;
            }
            if (isOutside) {
                loads[sort].miss(wave, lanes);
            } else {
                inGlobal(loads[sort], lanes);
            }
            inLds(stores[sort], lanes);
        }

        private void inLds(Transfer transfer, long lanes) {
            System.arraycopy(offsets, 0, wave.offsets, 0, wave.lanes);
            spaces.lds(wave, transfer, lanes);
        }

        private void inGlobal(Transfer transfer, long lanes) {
            System.arraycopy(addresses, 0, wave.addresses, 0, wave.lanes);
            spaces.global(wave, transfer, lanes);
        }
    }
}
