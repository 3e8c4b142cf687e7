/** Instructions that make code faster and never change its result. */
package dev.wavesmith.analysis.hints;
