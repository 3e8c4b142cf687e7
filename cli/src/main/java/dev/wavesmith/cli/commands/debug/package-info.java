/** The debugger: its expressions, breakpoints and movements, and gdb's commands for them. */
package dev.wavesmith.cli.commands.debug;
