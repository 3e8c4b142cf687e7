package dev.wavesmith.cli.commands.debug;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A breakpoint or a watchpoint. */
final class Breakpoint {
    /** What it stops at, and gdb's name for that. */
    enum Kind {
        CODE("Breakpoint"),
        WRITE("Watchpoint"),
        READ("Read watchpoint"),
        ACCESS("Access watchpoint");

        final String title;

        Kind(String title) {
            this.title = title;
        }
    }

    final int number;
    final Kind kind;

    /** The location, or the watched expression. */
    final String text;

    /** Null for a watchpoint, and while the kernel that runs has no such place. */
    CodeMap.@Nullable Place place;

    Value.@Nullable Array watched;

    @Nullable
    Expression condition;

    boolean enabled = true;
    boolean temporary;
    long hits;
    long ignored;
    List<String> commands = List.of();

    Breakpoint(int number, Kind kind, String text) {
        this.number = number;
        this.kind = kind;
        this.text = text;
    }

    @Override
    public String toString() {
        return (temporary ? "Temporary breakpoint" : kind.title) + " " + number;
    }
}
