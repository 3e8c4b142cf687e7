/** Gives control flow the shape that a wave can follow, and finds where its lanes part ways. */
package dev.wavesmith.compiler.graph.flow;
