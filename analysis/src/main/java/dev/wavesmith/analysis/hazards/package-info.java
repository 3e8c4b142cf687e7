/** Dependencies that the hardware does not check. */
package dev.wavesmith.analysis.hazards;
