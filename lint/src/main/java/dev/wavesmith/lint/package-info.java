/** Finds the functions of code objects and assembly, checks each by the rules of {@code analysis}, and mends them. */
package dev.wavesmith.lint;
