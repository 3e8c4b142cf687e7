package dev.wavesmith.cli.commands.run;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.emulator.Guard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks the compiler for a gap after each variable, and remembers where they are. */
final class Guards implements PassObserver {
    private static final int BYTES = 64;

    private final Set<String> globals = new HashSet<>();
    private final Map<String, List<Guard>> ldsByKernel = new HashMap<>();

    @Override
    public int guardBytes() {
        return BYTES;
    }

    @Override
    public void guardedGlobal(String variable) {
        globals.add(variable);
    }

    @Override
    public void guardedLds(String kernel, String variable, long address, long size) {
        ldsByKernel
                .computeIfAbsent(kernel, unused -> new ArrayList<>())
                .add(new Guard(variable, true, address, size, BYTES));
    }

    boolean takeLds() {
        return !ldsByKernel.isEmpty();
    }

    List<Guard> of(CodeObject object, CodeObject.Kernel kernel) {
        List<Guard> guards = new ArrayList<>(ldsByKernel.getOrDefault(kernel.name(), List.of()));
        for (ElfFile.Symbol symbol : object.elf().symbols()) {
            if (symbol.type() == Elf.STT_OBJECT && globals.contains(symbol.name())) {
                guards.add(new Guard(symbol.name(), false, symbol.value(), symbol.size(), BYTES));
            }
        }
        return guards;
    }
}
