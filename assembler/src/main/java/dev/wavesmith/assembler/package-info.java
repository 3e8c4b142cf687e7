/** Assembly source to objects, and objects back to source. */
package dev.wavesmith.assembler;
