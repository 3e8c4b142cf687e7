/** Optimisations of the SSA form, beyond the folding that its builder does. */
package dev.wavesmith.compiler.graph.fuse;
