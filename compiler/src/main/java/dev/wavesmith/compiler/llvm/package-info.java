/** LLVM IR in, LLVM IR out. This package has the edits that the optimiser and the lowering share. */
package dev.wavesmith.compiler.llvm;
