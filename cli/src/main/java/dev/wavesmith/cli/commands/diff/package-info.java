/** Compares two builds. */
package dev.wavesmith.cli.commands.diff;
