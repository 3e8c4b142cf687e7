/**
 * Compiles, assembles, inspects, checks and runs AMD GPU code. This package and {@link dev.wavesmith.api.ir} are all of
 * Wavesmith that a program may use.
 *
 * <p>{@link GpuCompiler} and {@link GpuAssembler} turn an {@link Input} into {@link GpuCode} for a {@link GpuTarget}.
 * {@link GpuDisassembler}, {@link GpuLinter} and {@link GpuEmulator} take such code, whoever made it.
 *
 * <p>These rules hold throughout the package:
 *
 * <ul>
 *   <li>Every class is safe for use by several threads, and all but {@link GpuEmulator} and {@link DeviceBuffer} are
 *       immutable. Arrays are copied on the way in and out, and lists cannot be modified.
 *   <li>Nothing prints, exits the JVM or sets a system property.
 *   <li>Input that is malformed or unsupported raises {@link WavesmithException}. A wrong call raises {@link
 *       IllegalArgumentException} or {@link IllegalStateException}. No argument or result is null.
 *   <li>When its thread is interrupted, a method that does the work of a tool soon throws {@link
 *       java.util.concurrent.CancellationException}, and the thread stays interrupted.
 *   <li>A later release may add constants to an enum, and reword any message.
 * </ul>
 */
@NullMarked
package dev.wavesmith.api;

import org.jspecify.annotations.NullMarked;
