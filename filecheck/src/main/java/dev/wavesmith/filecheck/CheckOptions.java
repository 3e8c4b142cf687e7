package dev.wavesmith.filecheck;

import java.util.List;

/** FileCheck's options. {@link Builder} describes each. */
public record CheckOptions(
        List<String> checkPrefixes,
        List<String> commentPrefixes,
        List<String> definitions,
        List<String> implicitCheckNots,
        boolean strictWhitespace,
        boolean matchFullLines,
        boolean ignoreCase,
        boolean scopedVariables,
        boolean allowEmptyInput,
        boolean allowUnusedPrefixes,
        boolean allowDagOverlap,
        int verbosity,
        Dump dump,
        DumpFilter dumpFilter,
        int dumpContext,
        boolean color) {
    public static final CheckOptions DEFAULTS = builder().build();

    /** When the annotated input is shown. */
    public enum Dump {
        ALWAYS,
        ON_FAILURE,
        NEVER
    }

    /** The lines of interest in the annotated input. */
    public enum DumpFilter {
        ALL,
        /** Every line that an annotation covers. */
        ANNOTATION_FULL,
        /** Lines on which an annotation starts. */
        ANNOTATION,
        /** Lines on which an error's annotation starts. */
        ERROR
    }

    public CheckOptions {
        checkPrefixes = List.copyOf(checkPrefixes);
        commentPrefixes = List.copyOf(commentPrefixes);
        definitions = List.copyOf(definitions);
        implicitCheckNots = List.copyOf(implicitCheckNots);
        if (dumpContext < 0) {
            throw new IllegalArgumentException("dumpContext is negative");
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts from FileCheck's defaults. */
    public static final class Builder {
        private List<String> checkPrefixes = List.of();
        private List<String> commentPrefixes = List.of();
        private List<String> definitions = List.of();
        private List<String> implicitCheckNots = List.of();
        private boolean strictWhitespace;
        private boolean matchFullLines;
        private boolean ignoreCase;
        private boolean scopedVariables;
        private boolean allowEmptyInput;
        private boolean allowUnusedPrefixes;
        private boolean allowDagOverlap;
        private int verbosity;
        private Dump dump = Dump.ON_FAILURE;
        private DumpFilter dumpFilter = DumpFilter.ERROR;
        private int dumpContext = 5;
        private boolean color;

        private Builder() {}

        /** The words that open directives; when empty, {@code CHECK}. */
        public Builder checkPrefixes(List<String> value) {
            checkPrefixes = value;
            return this;
        }

        /** The words that open comments; when empty, {@code COM} and {@code RUN}. */
        public Builder commentPrefixes(List<String> value) {
            commentPrefixes = value;
            return this;
        }

        /** Variables, each {@code NAME=text} or {@code #NAME=expression}. */
        public Builder definitions(List<String> value) {
            definitions = value;
            return this;
        }

        /** Patterns that must not occur between matches. */
        public Builder implicitCheckNots(List<String> value) {
            implicitCheckNots = value;
            return this;
        }

        /** Whether spaces and tabs must match exactly. */
        public Builder strictWhitespace(boolean value) {
            strictWhitespace = value;
            return this;
        }

        /** Whether a match must cover its line. */
        public Builder matchFullLines(boolean value) {
            matchFullLines = value;
            return this;
        }

        /** Whether ASCII letters match in either case. */
        public Builder ignoreCase(boolean value) {
            ignoreCase = value;
            return this;
        }

        /** Whether each label clears the variables that do not start with {@code $}. */
        public Builder scopedVariables(boolean value) {
            scopedVariables = value;
            return this;
        }

        /** Whether an empty input is checked rather than refused. */
        public Builder allowEmptyInput(boolean value) {
            allowEmptyInput = value;
            return this;
        }

        /** Whether one check prefix in use is enough. */
        public Builder allowUnusedPrefixes(boolean value) {
            allowUnusedPrefixes = value;
            return this;
        }

        /** Whether the matches of a {@code -DAG} group may overlap. */
        public Builder allowDagOverlap(boolean value) {
            allowDagOverlap = value;
            return this;
        }

        /** 1 reports each match; 2 also each absence and each discarded match. */
        public Builder verbosity(int value) {
            verbosity = value;
            return this;
        }

        /** When the report shows the annotated input. */
        public Builder dump(Dump value) {
            dump = value;
            return this;
        }

        /** Which lines of the input it shows. */
        public Builder dumpFilter(DumpFilter value) {
            dumpFilter = value;
            return this;
        }

        /** How many lines it shows around those. */
        public Builder dumpContext(int value) {
            dumpContext = value;
            return this;
        }

        /** Whether the report has ANSI colours. */
        public Builder color(boolean value) {
            color = value;
            return this;
        }

        public CheckOptions build() {
            return new CheckOptions(
                    checkPrefixes,
                    commentPrefixes,
                    definitions,
                    implicitCheckNots,
                    strictWhitespace,
                    matchFullLines,
                    ignoreCase,
                    scopedVariables,
                    allowEmptyInput,
                    allowUnusedPrefixes,
                    allowDagOverlap,
                    verbosity,
                    dump,
                    dumpFilter,
                    dumpContext,
                    color);
        }
    }
}
