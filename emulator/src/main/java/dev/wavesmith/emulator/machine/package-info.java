/** The state of the emulated machine: memory, workgroups and waves. */
package dev.wavesmith.emulator.machine;
