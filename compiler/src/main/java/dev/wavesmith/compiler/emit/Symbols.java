package dev.wavesmith.compiler.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Linkage;
import java.util.Objects;

/** The assembler's symbol for each global. */
final class Symbols {
    private final IrModule module;
    private final Emitter out;

    Symbols(IrModule module, Emitter out) {
        this.module = module;
        this.out = out;
    }

    /** A leading byte 1 asks for the rest of the name exactly. */
    static String name(GlobalValue global) {
        String name = global.name();
        if (name.startsWith("\1")) {
            return name.substring(1);
        }
        String spelled = name.isEmpty() || Character.isDigit(name.charAt(0)) ? "__unnamed_" + name : name;
        return global.linkage() == Linkage.PRIVATE ? ".L" + spelled : spelled;
    }

    Symbol of(String name) {
        return of(Objects.requireNonNull(module.find(name)));
    }

    Symbol of(GlobalValue global) {
        return out.symbol(name(global));
    }

    /** States the symbol's binding and visibility. */
    Symbol declare(GlobalValue global) {
        Symbol symbol = of(global);
        if (global.visibility() != GlobalValue.Visibility.DEFAULT) {
            boolean isHidden = global.visibility() == GlobalValue.Visibility.HIDDEN;
            out.visibility(symbol, isHidden ? Symbol.Visibility.HIDDEN : Symbol.Visibility.PROTECTED);
        }
        switch (global.linkage()) {
            case PRIVATE, INTERNAL, AVAILABLE_EXTERNALLY -> {}
            case EXTERNAL, APPENDING -> {
                if (!global.isDeclaration()) {
                    out.binding(symbol, Symbol.Binding.GLOBAL);
                }
            }
            default -> out.binding(symbol, Symbol.Binding.WEAK);
        }
        return symbol;
    }
}
