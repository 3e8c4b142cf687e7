/**
 * Translates prepared LLVM IR to the compiler's SSA form, legalising as it goes. An IR value becomes a list of
 * <em>leaves</em>, one for each scalar in it. An {@code i1} leaf is a flag; any other is as many dwords as it needs,
 * and the bits above its width hold anything.
 */
package dev.wavesmith.compiler.graph.translate;
