/** The parts of the {@code run} command: loading, arguments, results and reports. */
package dev.wavesmith.cli.commands.run;
