package dev.wavesmith.cli.commands.refs;

import dev.wavesmith.analysis.MachineFunction;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Routine;
import dev.wavesmith.lint.RoutineFinder;
import dev.wavesmith.lint.SymbolicText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Goes through files line by line, and prints the references to one name. */
public final class Search {
    private static final Pattern IR_DEFINITION = Pattern.compile("(?m)^\\s*(?:define|declare|target triple)\\b");

    private final Query query;
    private final int wanted;
    private final Output out;
    private final CodeScanner scanner;
    private boolean foundAny;

    /** {@code only} is "def", "use" or empty. */
    public Search(String name, String only, Output out) {
        query = new Query(name);
        wanted = only.isEmpty() ? Use.BOTH : only.equals("def") ? Use.DEFINES : Use.USES;
        this.out = out;
        scanner = new CodeScanner(query);
    }

    public boolean foundAny() {
        return foundAny;
    }

    public void inText(Source source, SymbolicRegisters symbolic) {
        String text = new String(source.bytes(), StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw source.error(-1, "this is neither text nor a code object");
        }
        boolean isIr =
                source.name().endsWith(".ll") || IR_DEFINITION.matcher(text).find();
        CheckScanner checks = new CheckScanner(query, scanner, text);
        Map<Integer, Integer> hidden =
                isIr || !query.namesRegisters() ? Map.of() : symbolic.usesByLine(source, scanner);
        Comments comments = new Comments(isIr);
        String[] lines = text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            String real = SymbolicText.withRealRegisters(lines[i]);
            String code = comments.strip(real);
            if (query.mayBeIn(lines[i])) {
                // A check file need not hide its directives in comments.
                boolean bare = checks.startsWithDirective(code);
                int uses = bare ? 0 : isIr ? scanner.scanIr(code) : scanner.scanAssembly(code);
                if (bare || !code.equals(real)) {
                    uses |= checks.scan(real);
                }
                // The assembler knows only the registers that are encoded.
                uses |= real.equals(lines[i]) ? hidden.getOrDefault(i + 1, 0) : 0;
                print(source.name() + ":" + (i + 1), uses, lines[i].strip());
            }
        }
    }

    public void inObject(CodeInput input) {
        ElfFile elf = input.object().elf();
        for (ElfFile.Symbol symbol : elf.symbols()) {
            if (symbol.isInSection() && symbol.type() != Elf.STT_SECTION && query.isSymbol(symbol.name())) {
                String place = elf.name() + ":" + elf.section(symbol.section()).name() + ":0x"
                        + Long.toHexString(symbol.value());
                print(place, Use.DEFINES, SymbolicText.quoted(symbol.name()) + ":");
            }
        }
        SymbolicText text = new SymbolicText(input.object());
        RoutineFinder.forEach(input, routine -> inRoutine(elf.name(), routine, text));
    }

    private void inRoutine(String file, Routine routine, SymbolicText text) {
        MachineFunction function = routine.code().function();
        for (int block = 0; block < function.blockCount(); block++) {
            List<Instruction> code = function.block(block);
            List<String> lines = text.lines(routine, block);
            for (int i = 0; i < code.size(); i++) {
                String place = file + ":" + routine.name() + ":0x"
                        + Long.toHexString(routine.base() + code.get(i).tag());
                String label = i == 0 ? SymbolicText.label(routine, code.get(i).tag()) : "";
                print(place, query.isSymbol(label) ? Use.DEFINES : 0, label + ":");
                if (query.mayBeIn(lines.get(i))) {
                    print(place, scanner.scanAssembly(lines.get(i)), lines.get(i));
                }
            }
        }
    }

    private void print(String place, int uses, String line) {
        if ((uses & wanted) != 0) {
            foundAny = true;
            out.println(
                    place + ": " + (uses == Use.BOTH ? "def+use" : uses == Use.DEFINES ? "def" : "use") + ": " + line);
        }
    }
}
