package dev.wavesmith.assembler.emit;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds sizes for all gaps that agree with each other. */
final class Layout {
    /** The branch offset that RDNA 1 executes wrongly, in bytes from the end of the branch. */
    private static final int FAULTY_BRANCH_DISTANCE = 0x3f * 4;

    private static final int MOST_PASSES = 1000;

    private final Evaluator evaluator;
    private final Origin fallback;

    Layout(Evaluator evaluator, Origin fallback) {
        this.evaluator = evaluator;
        this.fallback = fallback;
    }

    void settle(List<SectionBuffer> sections) {
        evaluator.useLayout(false);
        for (int pass = 0; resizeAll(sections); pass++) {
            Interruption.check();
            if (pass == MOST_PASSES) {
                throw new InputException(fallback.error("the layout does not settle: a size depends on itself"));
            }
        }
        for (SectionBuffer section : sections) {
            for (Gap gap : section.gaps) {
                if (gap.value < 0 && (gap.kind == Gap.Kind.ORIGIN || gap.kind == Gap.Kind.FILL)) {
                    throw error(gap, gap.kind == Gap.Kind.FILL ? "the size is negative" : ".org cannot move backwards");
                }
            }
            if (!section.gaps.isEmpty()) {
                Gap last = section.gaps.get(section.gaps.size() - 1);
                try {
                    section.closeGaps();
                } catch (AssemblyException tooLarge) {
                    throw error(last, String.valueOf(tooLarge.getMessage()));
                }
            }
        }
        evaluator.useLayout(true);
    }

    /** Sizes each gap for the present layout, then moves everything, and tells whether anything moved. */
    private boolean resizeAll(List<SectionBuffer> sections) {
        boolean moved = false;
        for (SectionBuffer section : sections) {
            for (Gap gap : section.gaps) {
                try {
                    resize(gap);
                } catch (AssemblyException fault) {
                    throw error(gap, String.valueOf(fault.getMessage()));
                }
            }
            long shift = 0;
            for (Gap gap : section.gaps) {
                if (gap.kind == Gap.Kind.ALIGNMENT) {
                    long padding = -gap.start.offset() & constant(gap) - 1;
                    gap.size = padding > gap.limit ? 0 : padding;
                }
                shift += gap.size - gap.firstSize;
                moved |= gap.shift != shift;
                gap.shift = shift;
            }
        }
        return moved;
    }

    private void resize(Gap gap) {
        switch (gap.kind) {
            case ALIGNMENT -> {}
            case BRANCH_PADDING -> {
                Long target = offsetInSection(gap);
                if (target != null && target - gap.start.offset() == FAULTY_BRANCH_DISTANCE) {
                    gap.size = 4;
                }
            }
            case FILL -> {
                gap.value = constant(gap);
                gap.size = Math.max(0, Math.min(gap.value, Integer.MAX_VALUE)) * gap.patternSize;
            }
            case ORIGIN -> {
                Long target = offsetInSection(gap);
                gap.value = (target != null ? target : constant(gap)) - gap.start.offset();
                gap.size = Math.max(0, gap.value);
            }
            // A LEB never shrinks, or the layout might swing for ever.
            case UNSIGNED_LEB, SIGNED_LEB -> {
                gap.value = constant(gap);
                gap.size = Math.max(gap.size, SectionBuffer.lebSize(gap.value, gap.kind == Gap.Kind.SIGNED_LEB));
            }
        }
    }

    private @Nullable Long offsetInSection(Gap gap) {
        Value value = evaluator.evaluate(gap.operand);
        Position place =
                value == null || value.added() == null || value.subtracted() != null ? null : value.added().position;
        return value != null && place != null && place.section() == gap.start.section()
                ? place.offset() + value.constant()
                : null;
    }

    private long constant(Gap gap) {
        Value value = evaluator.evaluate(gap.operand);
        if (value == null || !value.isAbsolute()) {
            throw new AssemblyException("expected an expression whose value is known when assembly ends");
        }
        return value.constant();
    }

    private InputException error(Gap gap, String message) {
        return new InputException((gap.origin != null ? gap.origin : fallback).error(message));
    }
}
