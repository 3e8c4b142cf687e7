package dev.wavesmith.emulator;

/**
 * What a kernel has printed.
 *
 * @param all both streams, in the order of printing
 * @param errors what is meant for standard error, as the message of a failed assertion is
 */
public record Printed(String all, String output, String errors) {}
