/** Makes random kernels, of the parts in the package {@code model}. */
package dev.wavesmith.differential.generate;
