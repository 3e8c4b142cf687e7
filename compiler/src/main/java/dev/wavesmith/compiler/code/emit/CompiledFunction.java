package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.finish.Listing;
import dev.wavesmith.compiler.code.finish.Usage;

/** A function whose code is final. */
public record CompiledFunction(Signature signature, Listing listing, Usage usage) {}
