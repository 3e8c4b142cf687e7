/** What the runtime does for a kernel on the host: printf, through its buffer or through host calls. */
package dev.wavesmith.emulator.host;
