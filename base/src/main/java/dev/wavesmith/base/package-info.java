/** Source positions, diagnostics and byte buffers. */
package dev.wavesmith.base;
