package dev.wavesmith.api.ir;

import dev.wavesmith.ir.DebugLocation;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Metadata;
import dev.wavesmith.ir.MetadataNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each instruction the line of Java that built it, as LLVM's debug information. */
final class SourceLines {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final int DEBUG_INFO_VERSION = 3;

    private record Line(String file, int number) {}

    /** The lines of one function. Helpers in other files may build parts of it. */
    final class InFunction {
        private final String name;
        private final Map<String, MetadataNode> scopes = new HashMap<>();
        private final Map<Line, MetadataNode> locations = new HashMap<>();
        private @Nullable MetadataNode subprogram;

        InFunction(String name) {
            this.name = name;
        }

        @Nullable
        MetadataNode subprogram() {
            return subprogram;
        }

        /** The place of the innermost caller that is neither the builder nor the JDK; null if lines are left out. */
        @Nullable
        MetadataNode here() {
            if (omitted) {
                return null;
            }
            Line caller = WALKER.walk(
                            frames -> frames.filter(SourceLines::isUsers).findFirst())
                    .map(SourceLines::lineOf)
                    .orElse(new Line("unknown", 0));
            return locations.computeIfAbsent(caller, line -> {
                MetadataNode scope = scopes.computeIfAbsent(line.file, unused -> newScope(line));
                return node("DILocation", false, "line scope", literal(line.number), scope);
            });
        }

        private MetadataNode newScope(Line first) {
            MetadataNode file =
                    node("DIFile", false, "filename directory", text(Symbols.spelled(first.file)), text(""));
            if (subprogram != null) {
                return node("DILexicalBlockFile", false, "scope file discriminator", subprogram, file, literal(0));
            }
            subprogram = node(
                    "DISubprogram",
                    true,
                    "name scope file line type spFlags unit",
                    text(name),
                    file,
                    file,
                    literal(first.number),
                    node("DISubroutineType", false, "types", new MetadataNode()),
                    literal("DISPFlagDefinition"),
                    unit(file));
            return subprogram;
        }
    }

    private final IrModule module;
    private @Nullable MetadataNode unit;
    private boolean omitted;

    SourceLines(IrModule module) {
        this.module = module;
    }

    void omit() {
        if (unit != null) {
            throw new IllegalStateException("source lines must be left out before the first instruction");
        }
        omitted = true;
    }

    /** For messages: " at File.java:12", or nothing. */
    static String at(@Nullable IrInstruction instruction) {
        DebugLocation place = DebugLocation.of(instruction == null ? null : instruction.metadata("dbg"));
        return place == null ? "" : " at " + place.file() + ":" + place.line();
    }

    private static boolean isUsers(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return type.getClassLoader() != null && !type.getPackageName().equals(SourceLines.class.getPackageName());
    }

    /** A class file names its source without a folder, and the package is the usual one. */
    private static Line lineOf(StackWalker.StackFrame frame) {
        String folder = frame.getDeclaringClass().getPackageName().replace('.', '/');
        String file = Objects.requireNonNullElse(frame.getFileName(), "unknown");
        return new Line(folder.isEmpty() ? file : folder + "/" + file, Math.max(0, frame.getLineNumber()));
    }

    private MetadataNode unit(MetadataNode file) {
        if (unit == null) {
            unit = node(
                    "DICompileUnit",
                    true,
                    "language file emissionKind",
                    literal("DW_LANG_Java"),
                    file,
                    literal("LineTablesOnly"));
            module.namedMetadata().put("llvm.dbg.cu", List.of(unit));
            module.addModuleFlag("Debug Info Version", DEBUG_INFO_VERSION);
        }
        return unit;
    }

    private static MetadataNode node(String kind, boolean distinct, String fieldNames, Metadata... fields) {
        MetadataNode node = new MetadataNode();
        node.define(kind, distinct, fieldNames.split(" ", -1), fields);
        return node;
    }

    private static Metadata text(String text) {
        return new Metadata.Text(text);
    }

    private static Metadata literal(Object spelling) {
        return new Metadata.Literal(spelling.toString());
    }
}
