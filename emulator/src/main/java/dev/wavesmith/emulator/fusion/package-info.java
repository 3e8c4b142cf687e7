/** Compiles hot runs of instructions to bytecode: one loop over the lanes, with the values between them in locals. */
package dev.wavesmith.emulator.fusion;
