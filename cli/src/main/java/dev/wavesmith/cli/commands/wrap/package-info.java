/** The parts of {@code wavesmith wrap}: clang's plan for a command line, and the jobs in it that Wavesmith takes over. */
package dev.wavesmith.cli.commands.wrap;
