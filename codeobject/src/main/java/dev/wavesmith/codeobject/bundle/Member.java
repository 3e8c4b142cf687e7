package dev.wavesmith.codeobject.bundle;

/** A member of an archive, or a section of a host's ELF file. */
record Member(String name, Span contents) {}
