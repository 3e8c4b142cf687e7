/** Writes compiled functions, kernel descriptors, metadata and global data through the assembler's emitter. */
package dev.wavesmith.compiler.code.emit;
