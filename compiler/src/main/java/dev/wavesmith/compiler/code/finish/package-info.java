/** Turns allocated code into final instructions: copies, frames, branches, short encodings, waits and hazards. */
package dev.wavesmith.compiler.code.finish;
