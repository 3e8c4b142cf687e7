/** Whole-process comparisons with LLVM's tools. Run them from the root of a checkout, on a quiet machine. */
package dev.wavesmith.benchmarks;
