/** Comparisons with LLVM's tools, and measures of scaling. Run them from the root of a checkout, on a quiet machine. */
package dev.wavesmith.benchmarks;
