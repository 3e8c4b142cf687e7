package dev.wavesmith.cli.commands.refs;

/** What a line does with a name, as bits. For a register, to define is to write. */
final class Use {
    static final int DEFINES = 1;
    static final int USES = 2;
    static final int BOTH = DEFINES | USES;

    private Use() {}
}
