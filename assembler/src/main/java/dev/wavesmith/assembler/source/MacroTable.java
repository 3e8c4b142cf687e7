package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.source.Input.Body;
import dev.wavesmith.assembler.source.MacroArguments.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The macros of one object. Its fragments of inline assembly share them. */
public final class MacroTable {
    static final class Macro {
        final List<Parameter> parameters;
        final Body body;
        long expansions;

        Macro(List<Parameter> parameters, Body body) {
            this.parameters = parameters;
            this.body = body;
        }
    }

    final Map<String, Macro> byName = new HashMap<>();
    long expansions;
}
