package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
        String name = Names.decoded(global.name());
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

    /** The variable through which OpenCL's device code enqueues this kernel, if it does. */
    static @Nullable GlobalVariable runtimeHandle(IrFunction kernel) {
        MetadataNode link = kernel.metadata("associated");
        return link != null
                        && link.size() == 1
                        && link.value(0) instanceof GlobalVariable handle
                        && isRuntimeHandle(handle)
                ? handle
                : null;
    }

    private static boolean isRuntimeHandle(GlobalValue global) {
        return ".amdgpu.kernel.runtime.handle".equals(global.section());
    }

    /** States the symbol's binding and visibility. */
    Symbol declare(GlobalValue global) {
        Symbol symbol = of(global);
        if (isRuntimeHandle(global) || global instanceof IrFunction kernel && runtimeHandle(kernel) != null) {
            // The runtime looks both up by name, whatever their linkage.
            out.visibility(symbol, Symbol.Visibility.PROTECTED);
            out.binding(symbol, Symbol.Binding.GLOBAL);
            return symbol;
        }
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
