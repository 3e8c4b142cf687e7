/** Source positions, diagnostics and byte buffers. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.base {
    requires static org.jspecify;

    exports dev.wavesmith.base to
            dev.wavesmith.analysis,
            dev.wavesmith.api,
            dev.wavesmith.assembler,
            dev.wavesmith.cli,
            dev.wavesmith.codeobject,
            dev.wavesmith.compiler,
            dev.wavesmith.emulator,
            dev.wavesmith.filecheck,
            dev.wavesmith.hip,
            dev.wavesmith.ir,
            dev.wavesmith.isa,
            dev.wavesmith.lint;
}
