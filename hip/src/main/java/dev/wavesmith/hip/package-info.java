/** HIP's runtime over the emulator, for programs in other processes. */
package dev.wavesmith.hip;
