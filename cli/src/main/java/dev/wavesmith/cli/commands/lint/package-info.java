/** The options and the report formats of the {@code lint} command. */
package dev.wavesmith.cli.commands.lint;
