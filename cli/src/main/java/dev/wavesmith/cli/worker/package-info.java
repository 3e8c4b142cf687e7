/** The persistent worker: Bazel's JSON worker protocol on standard input and output. */
package dev.wavesmith.cli.worker;
