package dev.wavesmith.differential;

import dev.wavesmith.emulator.KernelArgument;
import java.util.List;
import java.util.Map;

/**
 * The inputs of one launch.
 *
 * @param arguments of a kernel under test; a wrapper finds its function's in memory
 * @param memory the contents of buffers and variables, by name
 */
record Trial(int items, List<KernelArgument> arguments, Map<String, byte[]> memory) {}
