/** The rules of the language. Not part of the API. */
package dev.wavesmith.ir.verify;
