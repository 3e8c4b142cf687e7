/** Processors, formats and instructions. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.isa {
    requires dev.wavesmith.base;
    requires static org.jspecify;

    exports dev.wavesmith.isa to
            dev.wavesmith.analysis,
            dev.wavesmith.api,
            dev.wavesmith.assembler,
            dev.wavesmith.cli,
            dev.wavesmith.codeobject,
            dev.wavesmith.compiler,
            dev.wavesmith.emulator,
            dev.wavesmith.hip,
            dev.wavesmith.lint;
}
