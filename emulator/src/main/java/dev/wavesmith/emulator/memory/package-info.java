/** The semantics of memory instructions. */
package dev.wavesmith.emulator.memory;
