/**
 * Kernels as trees of operations, each of which can be written as IR and evaluated on the host. It shares no code with
 * the toolchain, not even the layout of types, so the two can disagree.
 */
package dev.wavesmith.differential.model;
