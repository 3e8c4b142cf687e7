/** Wait counters: which memory operations are outstanding, and where they must be waited for. */
package dev.wavesmith.analysis.waits;
