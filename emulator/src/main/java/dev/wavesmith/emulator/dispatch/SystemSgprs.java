package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.SharedScratch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;

/** The scalar registers that differ from wave to wave at the start. The descriptor is read once, as waves can be short. */
final class SystemSgprs {
    private final int first;
    private final boolean hasX;
    private final boolean hasY;
    private final boolean hasZ;
    private final boolean hasInfo;
    private final boolean hasScratch;
    private final boolean usesTtmps;
    private final boolean setsScratchBase;
    private final boolean sharesScratch;

    SystemSgprs(Target target, KernelDescriptor descriptor, int first) {
        this.first = first;
        this.hasX = descriptor.has(Field.ENABLE_SGPR_WORKGROUP_ID_X);
        this.hasY = descriptor.has(Field.ENABLE_SGPR_WORKGROUP_ID_Y);
        this.hasZ = descriptor.has(Field.ENABLE_SGPR_WORKGROUP_ID_Z);
        this.hasInfo = descriptor.has(Field.ENABLE_SGPR_WORKGROUP_INFO);
        this.hasScratch = descriptor.has(Field.ENABLE_PRIVATE_SEGMENT);
        this.usesTtmps = target.has(Feature.ARCHITECTED_SGPRS);
        this.setsScratchBase = target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        this.sharesScratch = target.has(Feature.GLOBALLY_ADDRESSABLE_SCRATCH);
    }

    /** {@code position} is that of the wave's workgroup, or of its cluster if it has one. */
    void set(Wave wave, Dimensions position) {
        int[] scalar = wave.scalar;
        int next = first;
        if (usesTtmps) {
            scalar[Operands.ttmp(9)] = (int) position.x();
            scalar[Operands.ttmp(8)] = wave.index << 25 | (hasY || hasZ ? 1 << 30 : 0);
            if (hasY || hasZ) {
                scalar[Operands.ttmp(7)] = ((int) position.y() & 0xffff) | (hasZ ? (int) position.z() << 16 : 0);
            }
        } else {
            if (hasX) {
                scalar[next++] = (int) position.x();
            }
            if (hasY) {
                scalar[next++] = (int) position.y();
            }
            if (hasZ) {
                scalar[next++] = (int) position.z();
            }
        }
        if (hasInfo) {
            scalar[next++] = (wave.index == 0 ? 1 << 31 : 0) | wave.group.waveCount;
        }
        if (sharesScratch) {
            wave.setPair(Operands.FLAT_SCRATCH, 0);
            wave.setPair(Operands.FLAT_SCRATCH_BASE, SharedScratch.base(wave));
        }
        if (hasScratch && setsScratchBase) {
            wave.setPair(Operands.FLAT_SCRATCH, wave.scratch.base);
        } else if (hasScratch) {
            scalar[next] = (int) (wave.scratch.base - Memory.SCRATCH_BACKING);
        }
    }
}
