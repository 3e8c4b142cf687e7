/** Buffers, and messages about them. Strings in this module hold one byte per character, so any encoding passes through. */
package dev.wavesmith.filecheck.text;
