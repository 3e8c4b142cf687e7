/** The reader and printer of IR text. Not part of the API. */
package dev.wavesmith.ir.text;
