/** Checks text against FileCheck directives. */
package dev.wavesmith.filecheck;
