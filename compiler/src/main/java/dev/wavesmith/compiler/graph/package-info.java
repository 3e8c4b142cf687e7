/**
 * The compiler's own SSA form. Values are flags or runs of dwords with no other type: vectors, aggregates and odd
 * widths are gone, and a bit cast costs nothing.
 */
package dev.wavesmith.compiler.graph;
