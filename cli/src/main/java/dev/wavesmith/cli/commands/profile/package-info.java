/** Shows profiles, on the terminal and as JSON. */
package dev.wavesmith.cli.commands.profile;
