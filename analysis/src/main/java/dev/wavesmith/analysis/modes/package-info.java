/** The modes of a gfx12.5 wave that change what its instructions mean, above all which VGPRs they name. */
package dev.wavesmith.analysis.modes;
