package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/**
 * The register side of a CALL.
 *
 * @param callee the function's name, or null unless the call is sure to run this module's definition
 * @param registers the operand code of the register that takes each argument dword; any further ones go on the stack
 * @param isGraphics whether the callee has the {@code amdgpu_gfx} convention
 * @param changesConvention whether the callee may change SGPRs that the caller must preserve
 */
public record CallSite(@Nullable String callee, int[] registers, boolean isGraphics, boolean changesConvention) {}
