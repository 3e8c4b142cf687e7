/** What a debugger needs to know of a launch, and the machine does not keep. */
package dev.wavesmith.emulator.debug;
