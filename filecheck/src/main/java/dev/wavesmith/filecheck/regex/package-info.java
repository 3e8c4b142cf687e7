/** POSIX extended regular expressions over bytes: leftmost-longest, with POSIX submatches and back-references. */
package dev.wavesmith.filecheck.regex;
