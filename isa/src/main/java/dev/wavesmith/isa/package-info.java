/** Processors, formats and instructions: encode, decode, print. */
package dev.wavesmith.isa;
