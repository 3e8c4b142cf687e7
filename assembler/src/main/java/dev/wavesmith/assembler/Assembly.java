package dev.wavesmith.assembler;

import dev.wavesmith.assembler.source.Place;
import dev.wavesmith.assembler.source.SourceAssembler.Located;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import java.util.ArrayList;
import java.util.List;

/** What assembling one source gave. */
public final class Assembly {
    /**
     * Where an instruction lies in the object, and where it came from.
     *
     * @param sourceOffset of the mnemonic in the source or, if {@code expanded}, of the macro call, repetition or include
     */
    public record Position(String section, long offset, int sourceOffset, boolean expanded) {}

    private final byte[] output;
    private final List<Diagnostic> diagnostics;
    private final boolean failed;
    private final String printed;
    private final List<Located> instructions;

    Assembly(byte[] output, List<Diagnostic> diagnostics, boolean failed, String printed, List<Located> instructions) {
        this.output = output;
        this.diagnostics = List.copyOf(diagnostics);
        this.failed = failed;
        this.printed = printed;
        this.instructions = instructions;
    }

    /** Whether there was an error. */
    public boolean failed() {
        return failed;
    }

    /** Errors and warnings in the order found, each followed by its notes. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /**
     * The object, code object or text.
     *
     * @throws InputException with all the diagnostics, if there was an error
     */
    public byte[] bytes() {
        if (failed) {
            throw new InputException(diagnostics);
        }
        return output;
    }

    /** The output even after an error: a listing of the good lines, or nothing for an object. */
    public byte[] partialBytes() {
        return output;
    }

    /** What the source printed with {@code .print}. */
    public String printed() {
        return printed;
    }

    /** Every instruction's place, in the order of the source; empty unless {@link Assembler#keepPositions} was called. */
    public List<Position> positions() {
        List<Position> positions = new ArrayList<>(instructions.size());
        for (Located located : instructions) {
            String section = located.position().section().section().name();
            Place place = located.place();
            positions.add(
                    new Position(section, located.position().offset(), place.outermostOffset(), place.isNested()));
        }
        return positions;
    }
}
