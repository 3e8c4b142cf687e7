/** A function laid out in arrays, the walks over it, and the mends that every rule asks for. */
package dev.wavesmith.analysis.code;
