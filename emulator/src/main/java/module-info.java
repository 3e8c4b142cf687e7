/** Runs code objects on the CPU. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.emulator {
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.isa;
    requires org.objectweb.asm;
    requires static org.jspecify;

    exports dev.wavesmith.emulator to
            dev.wavesmith.api,
            dev.wavesmith.cli,
            dev.wavesmith.hip;
}
