/** What a process has on its device: memory, code, streams and the work that they hold. */
package dev.wavesmith.hip.runtime;
