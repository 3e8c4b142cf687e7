/** The semantics of scalar arithmetic and control instructions. */
package dev.wavesmith.emulator.scalar;
