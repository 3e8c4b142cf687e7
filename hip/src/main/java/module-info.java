/** HIP's runtime over the emulator. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.hip {
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.emulator;
    requires dev.wavesmith.isa;
    requires static org.jspecify;

    exports dev.wavesmith.hip to
            dev.wavesmith.cli;
}
