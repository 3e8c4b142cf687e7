/** The semantics of matrix instructions. */
package dev.wavesmith.emulator.matrix;
