/** Wavesmith as a library: an AMD GPU compiler, assembler, disassembler, checker and emulator. */
module dev.wavesmith.api {
    requires dev.wavesmith.analysis;
    requires dev.wavesmith.assembler;
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.compiler;
    requires dev.wavesmith.emulator;
    requires dev.wavesmith.ir;
    requires dev.wavesmith.isa;
    requires dev.wavesmith.lint;
    requires static org.jspecify;

    exports dev.wavesmith.api;
    exports dev.wavesmith.api.ir;
}
