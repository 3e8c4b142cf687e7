/** The commands and the persistent worker. */
module dev.wavesmith.cli {
    requires com.fasterxml.jackson.core;
    requires dev.wavesmith.analysis;
    requires dev.wavesmith.assembler;
    requires dev.wavesmith.base;
    requires dev.wavesmith.codeobject;
    requires dev.wavesmith.compiler;
    requires dev.wavesmith.emulator;
    requires dev.wavesmith.filecheck;
    requires dev.wavesmith.hip;
    requires dev.wavesmith.ir;
    requires dev.wavesmith.isa;
    requires dev.wavesmith.lint;
    requires io.github.javadiffutils;
    requires jopt.simple;
    requires org.eclipse.lsp4j.debug;
    requires org.eclipse.lsp4j.jsonrpc;
    requires static org.jspecify;
}
