/** What a kernel gets from the runtime and a function from its caller, and where: LLVM's AMDGPU conventions for HSA. */
package dev.wavesmith.compiler.abi;
