/** The program's side: its connections, memory, threads and source lines. Nothing here knows a GPU. */
package dev.wavesmith.hip.process;
