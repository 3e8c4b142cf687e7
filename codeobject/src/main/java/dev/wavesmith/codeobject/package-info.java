/** ELF, kernel descriptors, metadata and linking. */
package dev.wavesmith.codeobject;
