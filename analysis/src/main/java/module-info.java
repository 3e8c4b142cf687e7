/** Control flow, wait counters and hazards of machine code. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.analysis {
    requires dev.wavesmith.base;
    requires dev.wavesmith.isa;
    requires static org.jspecify;

    exports dev.wavesmith.analysis to
            dev.wavesmith.api,
            dev.wavesmith.cli,
            dev.wavesmith.compiler,
            dev.wavesmith.lint;
}
