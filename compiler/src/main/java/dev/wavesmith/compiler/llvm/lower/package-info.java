/**
 * Passes on LLVM IR that remove what the rest of the compiler does not handle. Each leaves valid IR. Those that work on
 * one function need {@link dev.wavesmith.compiler.llvm.UnreachableBlocks} to have run first.
 */
package dev.wavesmith.compiler.llvm.lower;
