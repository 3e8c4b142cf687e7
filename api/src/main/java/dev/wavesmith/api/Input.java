package dev.wavesmith.api;

import dev.wavesmith.base.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The contents of a file, and the name that diagnostics give it: IR as text or bitcode, assembly, or machine code. */
public final class Input {
    private final String name;
    private final byte[] bytes;

    private Input(String name, byte[] bytes) {
        this.name = Objects.requireNonNull(name);
        this.bytes = bytes;
    }

    /** Makes an input of text. */
    public static Input of(String name, String text) {
        return new Input(name, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Makes an input of bytes. If they are text, it is in UTF-8 or UTF-16. */
    public static Input of(String name, byte[] bytes) {
        return new Input(name, bytes.clone());
    }

    /**
     * Reads a file.
     *
     * @throws IOException if it cannot be read
     */
    public static Input read(Path file) throws IOException {
        return new Input(file.toString(), Files.readAllBytes(file));
    }

    /** Returns the name in diagnostics. */
    public String name() {
        return name;
    }

    /** Returns the contents. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the contents as text. */
    public String text() {
        return new String(Calls.here(this::source).bytes(), StandardCharsets.UTF_8);
    }

    Source source() {
        return Source.ofText(name, bytes);
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name;
    }
}
