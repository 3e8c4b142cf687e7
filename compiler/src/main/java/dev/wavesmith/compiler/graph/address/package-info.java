/** Passes over the graph that make addresses cheap: shared and stepped bases, merged accesses, addressing modes. */
package dev.wavesmith.compiler.graph.address;
