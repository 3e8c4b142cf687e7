/** Recovers the control flow of machine code, through calls and jumps to addresses in registers. */
package dev.wavesmith.analysis.flow;
