/** LLVM IR to machine code. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.compiler {
    requires dev.wavesmith.analysis;
    requires dev.wavesmith.assembler;
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.ir;
    requires dev.wavesmith.isa;
    requires static org.jspecify;

    exports dev.wavesmith.compiler to
            dev.wavesmith.api,
            dev.wavesmith.cli;
}
