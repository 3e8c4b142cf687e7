package dev.wavesmith.emulator;

import dev.wavesmith.emulator.debug.Trail;
import dev.wavesmith.emulator.dispatch.Dispatch;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.SharedScratch;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.VgprBanks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wave of a {@link Timeline}, as it is now. The view lasts until its workgroup ends or time goes back. Addresses of
 * code are those of a disassembly.
 */
public final class WaveView {
    /** Names a wave for the whole launch. The workgroup is its place in the order of dispatch. */
    public record Id(long workgroup, int wave) {}

    private final Wave wave;
    private final Trail trail;
    private final Dispatch dispatch;
    private final long codeBase;

    WaveView(Wave wave, Trail trail, Dispatch dispatch) {
        this.wave = wave;
        this.trail = trail;
        this.dispatch = dispatch;
        this.codeBase = dispatch.codeBase();
    }

    public Id id() {
        return new Id(wave.group.index, wave.index);
    }

    public boolean is(Id id) {
        return wave.index == id.wave && wave.group.index == id.workgroup;
    }

    /** False for the unused places of a partial workgroup. */
    boolean exists() {
        return wave.index < wave.group.waveCount;
    }

    /** A fault leaves the program counter past the instruction, or past its whole block. */
    void standAtLastInstruction() {
        wave.pc = wave.stepAddress;
    }

    public boolean hasBegun() {
        return trail.begun;
    }

    public boolean hasEnded() {
        return wave.state == Wave.State.ENDED;
    }

    public boolean isAtBarrier() {
        return wave.state == Wave.State.AT_BARRIER
                || wave.state == Wave.State.AT_NAMED_BARRIER
                || wave.state == Wave.State.AT_CLUSTER_BARRIER
                || wave.state == Wave.State.AT_GLOBAL_SYNC;
    }

    /** The address of its next instruction, or of its last if it has ended. */
    public long pc() {
        return (hasEnded() ? wave.stepAddress : wave.pc) - codeBase;
    }

    public int lanes() {
        return wave.lanes;
    }

    /** The lanes that have a work-item, which are the lowest. */
    public int usedLanes() {
        return (int) Math.min(wave.lanes, workgroupSize().volume() - (long) wave.index * wave.lanes);
    }

    public long exec() {
        return wave.exec();
    }

    public Dimensions workgroup() {
        return dispatch.workgroup(wave.group.index);
    }

    public Dimensions workgroupSize() {
        return dispatch.sizeOf(workgroup());
    }

    /** A lane's position within the workgroup. */
    public Dimensions workItem(int lane) {
        return workgroupSize().position(wave.workItem(lane));
    }

    /** Its position in the grid, with the global offset. */
    public Dimensions globalId(int lane) {
        return dispatch.globalId(workgroup(), workItem(lane));
    }

    public boolean hasRegister(int code) {
        return !Operands.isVector(code) || wave.vector[code] != null;
    }

    /** By its operand code. A scalar register is the same for every lane. */
    public int register(int code, int lane) {
        return Operands.isVector(code) ? wave.vector[code][lane] : wave.scalar[code];
    }

    public int mode() {
        return wave.mode | VgprBanks.toMode(wave.banks);
    }

    /** The setting of {@link VgprBanks}. */
    public int banks() {
        return wave.banks;
    }

    public int callDepth() {
        return trail.calls.size();
    }

    /** The addresses of the calls that have not returned, the innermost first. */
    public List<Long> calls() {
        return addresses(trail.calls);
    }

    /** For each wait counter, the addresses of the memory instructions that no wait has covered yet. */
    public Map<String, List<Long>> outstanding() {
        Map<String, List<Long>> counters = new LinkedHashMap<>();
        trail.outstanding(dispatch.target()).forEach((name, steps) -> counters.put(name, addresses(steps)));
        return counters;
    }

    private List<Long> addresses(Iterable<Step> steps) {
        List<Long> addresses = new ArrayList<>();
        steps.forEach(step -> addresses.add(step.address() - codeBase));
        return addresses;
    }

    /** Up to 8 bytes as a lane would load them, or null if they do not exist. */
    public @Nullable Long load(Timeline.Address address, int size, int lane) {
        long offset = address.offset();
        return switch (address.space()) {
            case GLOBAL ->
                SharedScratch.contains(offset) ? loadShared(offset, size) : loadGlobal(wave.group.memory, offset, size);
            case LDS -> load(wave.group.lds, 0, wave.group.lds.size, offset, size);
            case PRIVATE -> load(wave.scratch, lane * wave.group.privateSize, wave.group.privateSize, offset, size);
        };
    }

    /** What a generic pointer leads to, for one of its lanes. */
    public Timeline.Address flat(long address, int lane) {
        int within = SharedScratch.privateAddress(address);
        return address == SharedScratch.address(wave, lane, within)
                ? new Timeline.Address(Timeline.Space.PRIVATE, within)
                : Timeline.Address.flat(address);
    }

    private @Nullable Long loadShared(long address, int size) {
        int privateSize = wave.group.privateSize;
        try {
            Region scratch = SharedScratch.owner(wave, 0, address).scratch;
            int start = SharedScratch.lane(address) * privateSize;
            return load(scratch, start, privateSize, SharedScratch.privateAddress(address), size);
        } catch (Fault outside) {
            return null;
        }
    }

    private static @Nullable Long loadGlobal(Memory memory, long address, int size) {
        Region region = memory.find(address);
        return region == null ? null : load(region, 0, region.size, address - region.base, size);
    }

    private static @Nullable Long load(Region region, int start, int length, long offset, int size) {
        return offset < 0 || offset > length - size ? null : region.get(start + (int) offset, size);
    }
}
