/** ELF, kernel descriptors, metadata, linking and offload bundles. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.codeobject {
    requires dev.wavesmith.base;
    requires dev.wavesmith.isa;
    requires org.snakeyaml.engine;
    requires static org.jspecify;

    exports dev.wavesmith.codeobject to
            dev.wavesmith.api,
            dev.wavesmith.assembler,
            dev.wavesmith.cli,
            dev.wavesmith.compiler,
            dev.wavesmith.emulator,
            dev.wavesmith.hip,
            dev.wavesmith.lint;
}
