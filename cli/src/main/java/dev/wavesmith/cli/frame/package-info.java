/** What every command stands on: options, streams and files, and the reporting of failures. */
package dev.wavesmith.cli.frame;
