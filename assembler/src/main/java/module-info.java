/** Assembly source to objects, and objects back to source. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.assembler {
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.isa;
    requires static org.jspecify;

    exports dev.wavesmith.assembler to
            dev.wavesmith.api,
            dev.wavesmith.cli,
            dev.wavesmith.compiler,
            dev.wavesmith.lint;
}
