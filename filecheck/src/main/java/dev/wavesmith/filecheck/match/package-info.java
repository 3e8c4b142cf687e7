/** Matches directives against an input, and explains the outcome. */
package dev.wavesmith.filecheck.match;
