/** The build step that turns the text tables into one resource for each instruction set. Only {@code Layout} is used at run time. */
package dev.wavesmith.isa.tables;
