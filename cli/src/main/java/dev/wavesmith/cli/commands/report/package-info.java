/** The parts of the {@code report} command. */
package dev.wavesmith.cli.commands.report;
