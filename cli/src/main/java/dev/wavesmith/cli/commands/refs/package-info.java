/** The parts of the {@code refs} command. */
package dev.wavesmith.cli.commands.refs;
