/** Answers questions about LLVM IR, and changes nothing. */
package dev.wavesmith.compiler.llvm.analysis;
