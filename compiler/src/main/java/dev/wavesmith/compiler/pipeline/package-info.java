/** The table of passes, and the driver that takes a module through it. */
package dev.wavesmith.compiler.pipeline;
