/** HIP's functions, by family: their arguments, structures and error codes. */
package dev.wavesmith.hip.calls;
