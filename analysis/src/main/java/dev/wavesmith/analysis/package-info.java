/** Control flow, wait counters and hazards of machine code. */
package dev.wavesmith.analysis;
