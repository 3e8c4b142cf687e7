/** Graphs, their capture from streams, and their launch. */
package dev.wavesmith.hip.graph;
