/** The resident server, which runs commands for the client in {@code native}. */
package dev.wavesmith.cli.server;
