package dev.wavesmith.filecheck;

import java.util.ArrayList;
import java.util.List;

/** A check file, an input and options. The two texts hold one byte per character. */
record Case(String checks, String input, CheckOptions options) {
    /** The options as LLVM's FileCheck takes them. */
    List<String> flags() {
        List<String> flags = new ArrayList<>();
        options.checkPrefixes().forEach(prefix -> flags.add("-check-prefix=" + prefix));
        options.definitions().forEach(definition -> flags.add("-D" + definition));
        options.implicitCheckNots().forEach(pattern -> flags.add("-implicit-check-not=" + pattern));
        flags.add("-strict-whitespace=" + options.strictWhitespace());
        flags.add("-match-full-lines=" + options.matchFullLines());
        flags.add("-ignore-case=" + options.ignoreCase());
        flags.add("-enable-var-scope=" + options.scopedVariables());
        flags.add("-allow-empty=" + options.allowEmptyInput());
        flags.add("-allow-unused-prefixes=" + options.allowUnusedPrefixes());
        flags.add("-allow-deprecated-dag-overlap=" + options.allowDagOverlap());
        flags.add(List.of("-v=false", "-v", "-vv").get(options.verbosity()));
        flags.add("-dump-input="
                + switch (options.dump()) {
                    case ALWAYS -> "always";
                    case ON_FAILURE -> "fail";
                    case NEVER -> "never";
                });
        flags.add("-dump-input-filter="
                + switch (options.dumpFilter()) {
                    case ALL -> "all";
                    case ANNOTATION_FULL -> "annotation-full";
                    case ANNOTATION -> "annotation";
                    case ERROR -> "error";
                });
        flags.add("-dump-input-context=" + options.dumpContext());
        flags.add("-color=" + options.color());
        return flags;
    }
}
