package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.isa.Feature;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One file as the two compilers build it. A function that either cannot build is left out, and the rest is kept. */
final class Builds {
    static final String THEIRS = "llc.";
    static final String OURS = "ours.";
    private static final int LLC_ATTEMPTS = 4;
    private static final Pattern BLAMED = Pattern.compile("(?:function '?@?)llc\\.([\\w.]+)");
    /** llc sizes a kernel that calls through a pointer by its module's greediest function, and ours may be greedier. */
    private static final String GREEDY_FUNCTION = """
            define void @llc.greedy() "amdgpu-flat-work-group-size"="1,64" {
              call void asm sideeffect "", "~{v%d},~{s%d},~{vcc}"()
              ret void
            }
            """;

    private final Program theirs;
    private final Program ours;
    private final Processor processor;
    private final Llc llc;
    private final Report report;
    private final Set<String> subjects = new LinkedHashSet<>();
    private String theirText = "";

    Builds(Source file, Processor processor, boolean keepsPromises, Llc llc, Report report) {
        this.theirs = new Program(file, THEIRS, keepsPromises ? Promises.Handling.CHECKED : Promises.Handling.REMOVED);
        this.ours = new Program(file, OURS, keepsPromises ? Promises.Handling.KEPT : Promises.Handling.REMOVED);
        this.processor = processor;
        this.llc = llc;
        this.report = report;
        theirs.subjects().forEach((name, function) -> {
            if ((function.convention().isKernel() || Wrapper.canWrap(function))
                    && (!keepsPromises || theirs.makesPromises(function))) {
                subjects.add(name);
            }
        });
    }

    Program theirs() {
        return theirs;
    }

    Program ours() {
        return ours;
    }

    /**
     * Where s[0:3] holds the scratch descriptor, llc 22 passes {@code inreg} arguments from s0 on, though its functions
     * read them from s16 on. Our kernel then has to call llc's function for the reference.
     */
    boolean llcCannotCall(String name) {
        IrFunction function = theirs.subject(name);
        return !function.convention().isKernel()
                && !function.convention().equals(CallingConvention.AMDGPU_GFX)
                && !processor.target().has(Feature.ARCHITECTED_FLAT_SCRATCH)
                && IntStream.range(0, function.argumentCount())
                        .anyMatch(i -> function.argument(i).attributes().has("inreg"));
    }

    /** Those that no build so far has dropped. */
    Set<String> subjects() {
        return subjects;
    }

    /** llc's optimised object, or nothing if it fails on too many functions. */
    Optional<CodeObject> optimised() {
        for (int attempt = 0; attempt < LLC_ATTEMPTS && !subjects.isEmpty(); attempt++) {
            theirText = text(theirs, THEIRS, subjects, List.of(Wrapper.Call.INDIRECT), false)
                    + GREEDY_FUNCTION.formatted(processor.lastVgpr(), processor.lastSgpr());
            try {
                return Optional.of(CodeObject.read(theirs.name(), llc.compile(theirText, processor, "-O2")));
            } catch (Llc.Failure failure) {
                if (!dropBlamed(String.valueOf(failure.getMessage()))) {
                    break;
                }
            }
        }
        drop(List.copyOf(subjects));
        return Optional.empty();
    }

    /** Drops the functions that llc names, and those that use an intrinsic that it names. */
    private boolean dropBlamed(String complaint) {
        Set<String> blamed = new HashSet<>();
        BLAMED.matcher(complaint).results().forEach(match -> blamed.add(THEIRS + match.group(1)));
        return drop(subjects.stream()
                .filter(name -> Program.closure(theirs.subject(name)).stream()
                        .anyMatch(used -> blamed.contains(used.name())
                                || (used.intrinsic() != null && complaint.contains(used.intrinsic()))))
                .toList());
    }

    private boolean drop(List<String> names) {
        names.forEach(name -> report.add(Verdict.LLC_FAILS, name, ""));
        names.forEach(subjects::remove);
        return !names.isEmpty();
    }

    /** The text of {@link #optimised} again, without optimisation. */
    Optional<CodeObject> unoptimised() {
        return build(theirText, "-O0");
    }

    private Optional<CodeObject> build(String text, String level) {
        try {
            return Optional.of(CodeObject.read(theirs.name(), llc.compile(text, processor, level)));
        } catch (Llc.Failure failure) {
            return Optional.empty();
        }
    }

    /** One subject, with marks in place of the floats that it stores. */
    Optional<CodeObject> withFloatMarks(String name) {
        String text = text(theirs, THEIRS, List.of(name), List.of(Wrapper.Call.INDIRECT), true);
        return build(text, "-O2");
    }

    /** Unoptimised too, and from text with no phis, which llc can get wrong in irreducible loops at every level. */
    Optional<CodeObject> withoutPhis() {
        try {
            return build(llc.withoutPhis(theirText), "-O0");
        } catch (Llc.Failure failure) {
            return Optional.empty();
        }
    }

    /** Our objects' source: the subjects, with every kind of wrapper. */
    String ourText(Collection<String> names) {
        return text(ours, OURS, names, List.of(Wrapper.Call.values()), false);
    }

    Optional<CodeObject> ourObject() {
        try {
            return Optional.of(compile(subjects));
        } catch (InputException refusal) {
            dropRefused(List.copyOf(subjects));
            return subjects.isEmpty() ? Optional.empty() : Optional.of(compile(subjects));
        }
    }

    private void dropRefused(List<String> names) {
        try {
            compile(names);
        } catch (InputException refusal) {
            if (names.size() == 1) {
                String message = refusal.diagnostics().get(0).message();
                report.add(
                        message.contains("internal error") ? Verdict.INTERNAL_ERROR : Verdict.REFUSED,
                        names.get(0),
                        message);
                subjects.remove(names.get(0));
                return;
            }
            // Refusals come in runs, so halving would fail many times over.
            int step = names.size() > 12 ? 6 : 1;
            for (int start = 0; start < names.size(); start += step) {
                dropRefused(names.subList(start, Math.min(names.size(), start + step)));
            }
        }
    }

    private CodeObject compile(Collection<String> names) {
        return CodeObject.read(ours.name(), processor.compile(Source.of(ours.name(), ourText(names)), false));
    }

    private static String text(
            Program program, String prefix, Collection<String> names, List<Wrapper.Call> calls, boolean marksFloats) {
        StringBuilder text = new StringBuilder(program.text(names, marksFloats));
        Set<String> written = new HashSet<>();
        for (String name : names) {
            IrFunction function = program.subject(name);
            if (function.convention().isKernel()) {
                continue;
            }
            Wrapper wrapper = new Wrapper(function);
            for (Wrapper.Call call : calls) {
                if (written.add(wrapper.name(call, prefix))) {
                    text.append(wrapper.text(call, prefix));
                }
            }
        }
        return text.toString();
    }
}
