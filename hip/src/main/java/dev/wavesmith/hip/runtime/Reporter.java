package dev.wavesmith.hip.runtime;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.hip.Listener;
import dev.wavesmith.hip.Problem;
import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.process.SourceLines;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives problems their source lines, and passes each on once. Any thread may use it. */
public final class Reporter {
    private static final Pattern BLOCK_NAME = Pattern.compile(Block.NAME + "(\\d+)");
    private static final Pattern SOURCE_LINE = Pattern.compile("(.*):(\\d+):(\\d+)");

    /** How many freed blocks are remembered for their notes. */
    private static final int REMEMBERED = 1 << 14;

    private final SourceLines lines;
    private final Listener listener;
    private final boolean checks;
    private final Set<List<Object>> seen = new HashSet<>();
    private final Map<String, Block> named = new HashMap<>();
    private final Deque<Block> freed = new ArrayDeque<>();

    /**
     * One party to a problem.
     *
     * @param kernel its mangled name, or empty
     * @param site the instruction, if it is known
     */
    public record Party(Origin origin, String kernel, Finding.@Nullable Site site) {
        public static Party of(Origin origin) {
            return new Party(origin, "", null);
        }

        /** What it is, in a message. */
        public String name() {
            return kernel.isEmpty() ? origin.function() : "kernel " + Demangler.demangle(kernel);
        }

        private Object identity() {
            return site != null ? kernel + site.address() : kernel + origin.function() + origin.callers()[0];
        }
    }

    Reporter(SourceLines lines, Listener listener, boolean checks) {
        this.lines = lines;
        this.listener = listener;
        this.checks = checks;
    }

    synchronized void allocated(Block block) {
        named.put(block.name(), block);
    }

    /** Returns a block that is forgotten to make room, or null. */
    synchronized @Nullable Block freed(Block block) {
        freed.add(block);
        return freed.size() > REMEMBERED ? named.remove(freed.remove().name()) : null;
    }

    public synchronized void warn(String message) {
        if (seen.add(List.of(message))) {
            listener.warn(message);
        }
    }

    public void failed(Throwable cause) {
        listener.failed(cause);
    }

    /** Says so, once, and gives the refusal to throw. */
    public Refusal unsupported(String what) {
        warn(what + " is not supported");
        return Status.NOT_SUPPORTED.refusal();
    }

    /** A call was wrong. That is a finding if the run is checked, and the refusal to throw in any case. */
    public Refusal misuse(String kind, Origin origin, String message) {
        if (checks) {
            report(kind, message, Party.of(origin), null, "");
        }
        return Status.INVALID_VALUE.refusal();
    }

    /** Each block that the message names gets notes. {@code role} says what the other party is. */
    public synchronized void report(String kind, String message, Party party, @Nullable Party other, String role) {
        if (!seen.add(List.of(kind, party.identity(), other == null ? "" : other.identity()))) {
            return;
        }
        List<Problem.Remark> notes = new ArrayList<>();
        Set<String> kernels = new LinkedHashSet<>();
        addLaunch(party, notes, kernels);
        if (other != null) {
            notes.add(remark(other, role));
            if (other.origin != party.origin) {
                addLaunch(other, notes, kernels);
            }
        }
        Matcher name = BLOCK_NAME.matcher(message);
        Block block = name.find() ? named.get(name.group()) : null;
        if (block != null) {
            if (block.origin != party.origin) {
                notes.add(remark(Party.of(block.origin), block.name() + " is from this " + block.origin.function()));
            }
            Origin freeing = block.freedBy;
            if (freeing != null) {
                notes.add(remark(Party.of(freeing), "it was freed by this " + freeing.function()));
            }
        }
        listener.found(new Problem(kind, remark(party, message), List.copyOf(kernels), notes));
    }

    private void addLaunch(Party party, List<Problem.Remark> notes, Set<String> kernels) {
        if (!party.kernel.isEmpty()) {
            kernels.add(Demangler.demangle(party.kernel));
        }
        if (party.site != null) {
            notes.add(remark(Party.of(party.origin), "the kernel is launched by this " + party.origin.function()));
        }
    }

    private Problem.Remark remark(Party party, String message) {
        Finding.Site site = party.site;
        if (site == null) {
            return new Problem.Remark(lines.of(party.origin), message, List.of());
        }
        Matcher line = SOURCE_LINE.matcher(site.sourceLine());
        Problem.Place place = line.matches()
                ? new Problem.Place(line.group(1), Long.parseLong(line.group(2)), Long.parseLong(line.group(3)))
                : new Problem.Place("<device code>", 0, 0);
        return new Problem.Remark(
                place,
                message,
                List.of(
                        "0x" + Long.toHexString(site.address()) + ": " + site.instruction(),
                        "kernel " + Demangler.demangle(site.kernel()) + ", workgroup " + site.workgroup()
                                + ", work-item " + site.workItem()));
    }
}
