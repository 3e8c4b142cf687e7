/**
 * Expands Zstandard frames, as RFC 8878 defines them. The libraries that do so need native code or {@code
 * sun.misc.Unsafe}, which makes Java 24 and later print a warning in the program that uses Wavesmith.
 */
package dev.wavesmith.codeobject.zstd;
