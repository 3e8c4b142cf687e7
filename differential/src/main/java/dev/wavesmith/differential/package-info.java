/** Runs the functions of IR files on the emulator, as built by llc and by Wavesmith, and compares what they write. */
package dev.wavesmith.differential;
