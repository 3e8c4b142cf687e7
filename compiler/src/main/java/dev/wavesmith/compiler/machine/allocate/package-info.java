/** Gives each virtual register a place: a register for its whole life, or a spill slot. */
package dev.wavesmith.compiler.machine.allocate;
