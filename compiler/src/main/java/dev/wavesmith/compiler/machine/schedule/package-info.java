/** Reorders instructions within blocks, to overlap their latencies without costing waves their place. */
package dev.wavesmith.compiler.machine.schedule;
