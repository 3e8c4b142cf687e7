package dev.wavesmith.emulator.machine;

/**
 * A step, as one work-item took it.
 *
 * @param workgroup its place in the order of dispatch
 * @param workItem its index within the workgroup
 */
public record Position(Step step, long workgroup, int workItem) {
    /** The step that a wave is executing. */
    public static Position of(Wave wave, int lane) {
        return new Position(wave.step(), wave.group.index, wave.workItem(lane));
    }
}
