/** The semantics of vector arithmetic and lane instructions. */
package dev.wavesmith.emulator.vector;
