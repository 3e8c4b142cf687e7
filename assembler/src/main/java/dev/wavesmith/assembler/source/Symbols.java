package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.Map;

/** The names of a source: variables that may change, numbered labels that may repeat, and the predefined symbols. */
final class Symbols {
    /** Defined here and in no other assembler, so that a source can guard what only this one understands. */
    static final String OWN_SYMBOL = ".wavesmith";

    final RegisterCounts registerCounts;

    private final ObjectEmitter emitter;
    private final Map<Long, SymbolState> previousNumbered = new HashMap<>();
    private final Map<Long, SymbolState> nextNumbered = new HashMap<>();
    private int numberedCount;

    Symbols(ObjectEmitter emitter) {
        this.emitter = emitter;
        Target target = emitter.target();
        boolean hsa = emitter.platform().isHsa();
        predefine(hsa ? ".amdgcn.gfx_generation_number" : ".option.machine_version_major", target.majorVersion());
        predefine(hsa ? ".amdgcn.gfx_generation_minor" : ".option.machine_version_minor", target.minorVersion());
        predefine(hsa ? ".amdgcn.gfx_generation_stepping" : ".option.machine_version_stepping", target.stepping());
        predefine("UC_VERSION_GFX7", 0);
        predefine("UC_VERSION_GFX10", 4);
        predefine("UC_VERSION_GFX11", 6);
        predefine("UC_VERSION_GFX12", 9);
        predefine("UC_VERSION_W64_BIT", 0x2000);
        predefine("UC_VERSION_W32_BIT", 0x4000);
        predefine("UC_VERSION_MDP_BIT", 0x8000);
        predefine(OWN_SYMBOL, 1);
        registerCounts = new RegisterCounts(
                target,
                predefine(hsa ? ".amdgcn.next_free_sgpr" : ".kernel.sgpr_count", 0),
                predefine(hsa ? ".amdgcn.next_free_vgpr" : ".kernel.vgpr_count", 0),
                hsa ? null : predefine(".kernel.agpr_count", 0));
    }

    private SymbolState predefine(String name, long value) {
        SymbolState symbol = emitter.symbol(name);
        symbol.value = Expression.of(value);
        symbol.temporary = true;
        return symbol;
    }

    /** What a name stands for in an expression here: its value if that is a number, or else the symbol. */
    Expression use(String name) {
        SymbolState symbol = emitter.symbol(name);
        registerCounts.refresh(symbol);
        if (symbol.value instanceof Expression.Constant constant) {
            return constant;
        }
        symbol.referenced = true;
        return symbol;
    }

    boolean isDefined(String name) {
        SymbolState symbol = emitter.findSymbol(name);
        return symbol != null && symbol.isDefined();
    }

    /** Gives a variable a value. Expressions that already refer to it keep the value that it had. */
    SymbolState assign(String name, Expression value) {
        SymbolState symbol = emitter.symbol(name);
        if (symbol.isDefined() && symbol.value == null) {
            throw new AssemblyException("'" + name + "' is a label, and cannot be given a value");
        }
        registerCounts.refresh(symbol);
        if (symbol.value != null && symbol.referenced) {
            SymbolState old = symbol;
            symbol = emitter.newSymbol(name);
            symbol.binding = old.binding;
            symbol.visibility = old.visibility;
            symbol.type = old.type;
            symbol.size = old.size;
            symbol.temporary = old.temporary;
            old.binding = null;
            old.temporary = true;
        }
        symbol.value = value;
        symbol.origin =
                value instanceof Expression.Constant ? null : emitter.origin().frozen();
        return symbol;
    }

    /** The symbol for a label {@code number:} that is being defined here. */
    SymbolState defineNumbered(long number) {
        SymbolState symbol = nextNumbered.remove(number);
        symbol = symbol != null ? symbol : newNumbered();
        previousNumbered.put(number, symbol);
        return symbol;
    }

    /** The symbol that {@code 1b} or {@code 1f} refers to. */
    SymbolState useNumbered(long number, boolean forward, int offset) {
        SymbolState symbol = (forward ? nextNumbered : previousNumbered).get(number);
        if (symbol == null && !forward) {
            throw new AssemblyException(offset, "there is no earlier label " + number);
        }
        if (symbol == null) {
            symbol = newNumbered();
            symbol.origin = emitter.origin().frozen();
            nextNumbered.put(number, symbol);
        }
        return symbol;
    }

    /** The forward references to numbered labels that are still open. */
    Map<Long, SymbolState> openNumbered() {
        return nextNumbered;
    }

    private SymbolState newNumbered() {
        String name;
        do {
            name = ".Ltmp" + numberedCount++;
        } while (emitter.findSymbol(name) != null);
        // Not entered under its name, which the source is free to use for a label of its own later.
        return new SymbolState(name);
    }
}
