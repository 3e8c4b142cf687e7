package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.Map;

/** Prints assembly in LLVM's layout. */
public final class TextEmitter implements Emitter {
    private final SourceFiles sourceFiles = new SourceFiles();
    private static final int BYTES_PER_LINE = 16;

    private final Target target;
    private final Platform platform;
    private final ByteSink out = new ByteSink(4096);
    private final Map<String, SymbolState> symbols = new HashMap<>();
    private Section current = Section.TEXT;
    private int functionEnds;
    private boolean namesIsa;

    public TextEmitter(Target target, Platform platform) {
        this.target = target;
        this.platform = platform;
    }

    /** The text so far, for what {@link Emitter} has no method for. */
    public ByteSink out() {
        return out;
    }

    /** Names the target as a compiler's output does. */
    public void header() {
        if (platform.isHsa() || platform.osAbi() == Elf.OSABI_PAL) {
            line(".amdgcn_target " + Syntax.string(platform.targetName(target)));
        }
        if (platform.isHsa()) {
            line(".amdhsa_code_object_version " + platform.codeObjectVersion());
        }
        namesIsa = !platform.isHsa();
        line(".text");
    }

    /** Prints one indented line. */
    public void line(String text) {
        out.put8('\t').text(text).put8('\n');
    }

    @Override
    public Symbol symbol(String name) {
        SymbolState symbol = symbols.get(name);
        if (symbol == null) {
            symbol = new SymbolState(name);
            symbols.put(name, symbol);
        }
        return symbol;
    }

    @Override
    public void section(Section section) {
        if (!isSame(section, current)) {
            current = section;
            boolean standard = isSame(section, Section.TEXT) || isSame(section, Section.DATA);
            line(standard ? section.name() : ".section\t" + Syntax.section(section, true));
        }
    }

    private static boolean isSame(Section left, Section right) {
        return left.name().equals(right.name()) && left.group().equals(right.group());
    }

    @Override
    public void align(int alignment) {
        if (alignment > 1) {
            line(".p2align\t" + Integer.numberOfTrailingZeros(alignment) + (current.isCode() ? "" : ", 0x0"));
        }
    }

    @Override
    public void binding(Symbol symbol, Symbol.Binding binding) {
        directive(
                binding == Symbol.Binding.GLOBAL ? ".globl" : binding == Symbol.Binding.WEAK ? ".weak" : ".local",
                symbol,
                "");
    }

    @Override
    public void visibility(Symbol symbol, Symbol.Visibility visibility) {
        switch (visibility) {
            case DEFAULT -> {}
            case INTERNAL -> directive(".internal", symbol, "");
            case HIDDEN -> directive(".hidden", symbol, "");
            case PROTECTED -> directive(".protected", symbol, "");
        }
    }

    @Override
    public void type(Symbol symbol, Symbol.Type type) {
        if (type != Symbol.Type.NONE) {
            directive(".type", symbol, type == Symbol.Type.FUNCTION ? ",@function" : ",@object");
        }
    }

    @Override
    public void size(Symbol symbol, long size) {
        directive(".size", symbol, ", " + size);
    }

    @Override
    public void endSymbol(Symbol symbol) {
        String name;
        do {
            name = ".Lfunc_end" + functionEnds++;
        } while (symbols.containsKey(name));
        Symbol end = symbol(name);
        label(end);
        directive(".size", symbol, ", " + Syntax.expression(Expression.minus(end, symbol)));
    }

    @Override
    public void label(Symbol symbol) {
        out.text(Syntax.name(symbol.name())).put8(':').put8('\n');
    }

    @Override
    public void assign(Symbol symbol, Expression value) {
        line(".set " + Syntax.name(symbol.name()) + ", " + Syntax.expression(value));
    }

    @Override
    public void bytes(byte[] data) {
        for (int i = 0; i < data.length; i++) {
            out.text(i % BYTES_PER_LINE == 0 ? "\t.byte\t" : ", ").decimal(data[i] & 0xff);
            if (i % BYTES_PER_LINE == BYTES_PER_LINE - 1 || i == data.length - 1) {
                out.put8('\n');
            }
        }
    }

    @Override
    public void zeros(long count) {
        if (count > 0) {
            line(".zero\t" + count);
        }
    }

    @Override
    public void value(Expression value, int size) {
        line((size == 1 ? ".byte\t" : size == 2 ? ".short\t" : size == 4 ? ".long\t" : ".quad\t")
                + Syntax.expression(value));
    }

    @Override
    public void instruction(Instruction instruction) {
        instruction.print(out.put8('\t'));
        out.put8('\n');
    }

    @Override
    public void instruction(Instruction instruction, Expression operand) {
        instruction.print(out.put8('\t'), Syntax.expression(operand));
        out.put8('\n');
    }

    @Override
    public void kernelDescriptor(Symbol kernel, KernelSettings settings) {
        Section code = current;
        section(Section.RODATA);
        align(64);
        descriptorHere(kernel.name(), settings);
        section(code);
    }

    /** Prints a kernel's descriptor at this place. */
    public void descriptorHere(String kernel, KernelSettings settings) {
        line(".amdhsa_kernel " + Syntax.name(kernel));
        settings.print(out, platform.codeObjectVersion());
        line(".end_amdhsa_kernel");
    }

    @Override
    public void metadata(Metadata root) {
        String directive = platform.osAbi() == Elf.OSABI_PAL ? "amdgpu_pal_metadata" : "amdgpu_metadata";
        line("." + directive);
        root.printYaml(out);
        line(".end_" + directive);
    }

    @Override
    public void endOfCode() {
        CodePadding padding = CodePadding.of(target, platform);
        if (padding != null) {
            line(".p2alignl " + Integer.numberOfTrailingZeros(padding.alignment()) + ", " + padding.word());
            line(".fill " + padding.words() + ", 4, " + padding.word());
        }
    }

    @Override
    public void sourceLine(String directory, String file, int line, int column) {
        int known = sourceFiles.count();
        int number = sourceFiles.numberOf(directory, file);
        if (number > known) {
            line(".file\t" + number + " " + Syntax.string(directory) + " " + Syntax.string(file));
        }
        line(".loc\t" + number + " " + line + " " + column);
    }

    @Override
    public void comment(String text) {
        out.text("; ").text(text.replace("\n", "\n; ")).put8('\n');
    }

    @Override
    public byte[] finish() {
        if (namesIsa) {
            line(".amd_amdgpu_isa " + Syntax.string(platform.targetName(target)));
        }
        return out.toArray();
    }

    private void directive(String name, Symbol symbol, String rest) {
        line(name + "\t" + Syntax.name(symbol.name()) + rest);
    }
}
