/** Checks and mends whole code objects and assembly files. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.lint {
    requires dev.wavesmith.analysis;
    requires dev.wavesmith.assembler;
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.isa;
    requires static org.jspecify;

    exports dev.wavesmith.lint to
            dev.wavesmith.api,
            dev.wavesmith.cli;
}
