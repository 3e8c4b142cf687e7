/** Runs code objects on the CPU. */
package dev.wavesmith.emulator;
