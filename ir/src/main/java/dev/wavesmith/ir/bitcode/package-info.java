/** The reader of LLVM bitcode. Not part of the API. */
package dev.wavesmith.ir.bitcode;
