/** The commands and the persistent worker. */
package dev.wavesmith.cli;
