/** Chooses machine instructions for the SSA form, and writes the code that manages {@code exec}. */
package dev.wavesmith.compiler.machine.select;
