/** Turns stack objects into SSA values, where their uses allow it. */
package dev.wavesmith.compiler.llvm.allocas;
