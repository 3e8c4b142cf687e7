/** Finds the directives in a check file. */
package dev.wavesmith.filecheck.directive;
