/** What the passes ask about the processor. */
package dev.wavesmith.compiler.target;
