/** Measures what each instruction costs, for statistics and profiles. */
package dev.wavesmith.emulator.profile;
