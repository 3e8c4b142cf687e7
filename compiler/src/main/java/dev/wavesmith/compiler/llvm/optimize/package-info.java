/** The part of a middle end that GPU kernels depend on, for IR that no optimiser has seen. */
package dev.wavesmith.compiler.llvm.optimize;
