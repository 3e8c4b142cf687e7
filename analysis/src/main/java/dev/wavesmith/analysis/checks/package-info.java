/** The checks that only the linter makes, as no inserted instruction mends what they find. */
package dev.wavesmith.analysis.checks;
