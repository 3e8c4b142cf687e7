/** LLVM IR to machine code. */
package dev.wavesmith.compiler;
