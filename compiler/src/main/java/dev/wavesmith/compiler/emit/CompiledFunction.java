package dev.wavesmith.compiler.emit;

import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.finish.Listing;
import dev.wavesmith.compiler.finish.Usage;

/** A function whose code is final. */
public record CompiledFunction(Signature signature, Listing listing, Usage usage) {}
