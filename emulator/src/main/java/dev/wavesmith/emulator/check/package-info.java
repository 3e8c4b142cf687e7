/** The run-time checks. */
package dev.wavesmith.emulator.check;
