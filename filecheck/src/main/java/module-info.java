/** Checks text against FileCheck directives. */
@SuppressWarnings("module") // Its users are compiled after it.
module dev.wavesmith.filecheck {
    requires dev.wavesmith.base;
    requires static org.jspecify;

    exports dev.wavesmith.filecheck to
            dev.wavesmith.cli;
}
