/** The commands: each turns options into calls of one library module, and prints the result. */
package dev.wavesmith.cli.commands;
