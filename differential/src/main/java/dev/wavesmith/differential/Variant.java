package dev.wavesmith.differential;

/**
 * One way to run a subject.
 *
 * @param kernelPrefix says which compiler built the kernel
 * @param prefix says which built the subject
 * @param callee the function that the kernel wraps, or empty if the subject is the kernel
 */
record Variant(String description, String kernel, String kernelPrefix, String prefix, String callee) {}
