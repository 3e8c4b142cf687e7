/** What the readers share. Not part of the API. */
package dev.wavesmith.ir.support;
