/** The parts of {@code wavesmith cc}. */
package dev.wavesmith.cli.commands.cc;
