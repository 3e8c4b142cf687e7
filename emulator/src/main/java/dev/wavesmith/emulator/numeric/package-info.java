/** Floating-point formats and arithmetic, as the hardware does them. */
package dev.wavesmith.emulator.numeric;
