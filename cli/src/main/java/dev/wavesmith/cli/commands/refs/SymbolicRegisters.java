package dev.wavesmith.cli.commands.refs;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the registers that assembly names through symbols, expressions and the arguments of macros. */
public final class SymbolicRegisters {
    /** Instructions are not parsed, so any processor does for a source that names none. */
    private static final String ANY_PROCESSOR = "gfx900";

    private final Path workingDirectory;
    private final List<String> includeDirectories;

    public SymbolicRegisters(Path workingDirectory, List<String> includeDirectories) {
        this.workingDirectory = workingDirectory;
        this.includeDirectories = includeDirectories;
    }

    /** The bits of {@link Use} for each line that has any. A macro's count both where it is written and where it is called. */
    Map<Integer, Integer> usesByLine(Source source, CodeScanner scanner) {
        Assembler assembler;
        try {
            assembler = Assembler.forSource(source, "", "", "");
        } catch (IllegalArgumentException namesNoTarget) {
            assembler = Assembler.forSource(source, "amdgcn-amd-amdhsa", ANY_PROCESSOR, "");
        }
        assembler.workingDirectory(workingDirectory);
        includeDirectories.stream().map(Path::of).forEach(assembler::includeDirectory);
        Map<Integer, Integer> uses = new HashMap<>();
        assembler.expand(source, (instruction, lines) -> {
            int found = scanner.scanAssembly(instruction);
            if (found != 0) {
                lines.get().forEach(line -> uses.merge(line, found, (left, right) -> left | right));
            }
        });
        return uses;
    }
}
