/** The text after a directive: literal text, regular expressions, and string and numeric variables. */
package dev.wavesmith.filecheck.pattern;
