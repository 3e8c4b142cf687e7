package dev.wavesmith.compiler;

/**
 * The target, as llc's {@code -mtriple}, {@code -mcpu} and {@code -mattr} give it. What is left empty is taken from the
 * module, and a missing triple is {@code amdgcn-amd-amdhsa}.
 */
public record TargetRequest(String triple, String processor, String attributes) {}
