/** The parts of {@code wavesmith exec}. */
package dev.wavesmith.cli.commands.exec;
