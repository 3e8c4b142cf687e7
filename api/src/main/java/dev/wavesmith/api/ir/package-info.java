/**
 * Builds LLVM IR from Java calls. Start with a {@link ModuleBuilder}.
 *
 * <p>Each {@link Type} has its own class of {@link Value}, so javac refuses to add a float to an integer or to branch on
 * a pointer. Widths, signedness and vector lengths are checked by the call that mixes them, which throws {@link
 * IllegalArgumentException}; nothing converts silently. A value's methods append instructions to the current block of
 * its function.
 *
 * <p>A module and all that comes from it are for one thread at a time. Types are immutable, and so is what {@link
 * ModuleBuilder#build} returns.
 */
@NullMarked
package dev.wavesmith.api.ir;

import org.jspecify.annotations.NullMarked;
