/** LLVM IR: its model, readers, printer and verifier. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.ir {
    requires dev.wavesmith.base;
    requires static org.jspecify;

    exports dev.wavesmith.ir to
            dev.wavesmith.api,
            dev.wavesmith.cli,
            dev.wavesmith.compiler;
}
