/** Races between streams, and between a stream and the host. */
package dev.wavesmith.hip.check;
