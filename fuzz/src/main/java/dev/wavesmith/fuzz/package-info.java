/** A Jazzer target for each parser. A target lets every exception through but the refusal of its input. */
package dev.wavesmith.fuzz;
