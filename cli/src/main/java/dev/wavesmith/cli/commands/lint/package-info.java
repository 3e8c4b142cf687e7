/** The parts of the {@code lint} command. */
package dev.wavesmith.cli.commands.lint;
