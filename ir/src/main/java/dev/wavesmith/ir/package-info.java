/** LLVM IR: model, readers, printer and verifier. */
package dev.wavesmith.ir;
