package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Aliasing;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.MetadataValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one function's {@code !alias.scope} and {@code !noalias}. */
final class AliasScopes {

    private final Map<Attached, Aliasing> known = new HashMap<>();
    private @Nullable Set<Object> redeclared;

    private record Attached(
            @Nullable Object distinctObject,
            @Nullable MetadataNode scopes,
            @Nullable MetadataNode excluded) {
        // Linking a record's own equals and hashCode takes a tenth of a cold compilation.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Attached that
                    && Objects.equals(distinctObject, that.distinctObject)
                    && Objects.equals(scopes, that.scopes)
                    && Objects.equals(excluded, that.excluded);
        }

        @Override
        public int hashCode() {
            return Objects.hash(distinctObject, scopes, excluded);
        }
    }

    Aliasing of(IrInstruction access, @Nullable Object distinctObject) {
        if (access.attachments() == null && distinctObject == null) {
            return Aliasing.UNKNOWN;
        }
        Attached key = new Attached(distinctObject, access.metadata("alias.scope"), access.metadata("noalias"));
        Aliasing aliasing = known.get(key);
        if (aliasing == null) {
            aliasing = read(key, access.parent().function());
            known.put(key, aliasing);
        }
        return aliasing;
    }

    private Aliasing read(Attached key, IrFunction function) {
        Map<Object, Set<Object>> byDomain = new HashMap<>();
        for (MetadataNode scope : members(key.scopes)) {
            MetadataNode domain = scope.size() > 1 ? scope.node(1) : null;
            if (domain != null) {
                byDomain.computeIfAbsent(domain, unused -> new HashSet<>()).add(scope);
            }
        }
        Set<Object> excluded = new HashSet<>(members(key.excluded));
        if (!excluded.isEmpty()) {
            excluded.removeAll(redeclared(function));
        }
        return new Aliasing(key.distinctObject, byDomain, excluded);
    }

    /** A scope that may be declared again, as in a loop, says nothing about the accesses of two different trips. */
    private Set<Object> redeclared(IrFunction function) {
        if (redeclared == null) {
            redeclared = new HashSet<>();
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction : block) {
                    if (block != function.entry()
                            && "llvm.experimental.noalias.scope.decl".equals(instruction.intrinsic())
                            && instruction.operand(0) instanceof MetadataValue declared
                            && declared.metadata() instanceof MetadataNode list) {
                        redeclared.addAll(members(list));
                    }
                }
            }
        }
        return redeclared;
    }

    private static List<MetadataNode> members(@Nullable MetadataNode list) {
        List<MetadataNode> members = new ArrayList<>();
        for (int i = 0; list != null && i < list.size(); i++) {
            MetadataNode member = list.node(i);
            if (member != null) {
                members.add(member);
            }
        }
        return members;
    }
}
