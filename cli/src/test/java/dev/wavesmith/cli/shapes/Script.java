package dev.wavesmith.cli.shapes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Words;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The {@code RUN:} lines of one file, in the part of lit's shell syntax that tests of code shape need. */
final class Script {
    private static final Map<String, String> LLVM_NAMES =
            Map.of("FileCheck", "filecheck", "llvm-mc", "mc", "llvm-objdump", "objdump");

    private final Path file;
    private final Path scratch;

    Script(Path file, Path scratch) {
        this.file = file;
        this.scratch = scratch;
    }

    /** Throws an {@link AssertionError} at the first command that ends with the wrong status. */
    void run() throws IOException {
        run(null);
    }

    /** With an observer, each {@code filecheck} is not run; the observer gets its arguments and its input instead. */
    void run(BiConsumer<List<String>, String> observer) throws IOException {
        List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
        StringBuilder pending = new StringBuilder();
        boolean ran = false;
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).matches("\\W*RUN:.*")) {
                continue;
            }
            String text = lines.get(i).substring(lines.get(i).indexOf(':') + 1).strip();
            if (text.endsWith("\\")) {
                pending.append(text, 0, text.length() - 1).append(' ');
                continue;
            }
            runLine(Words.split(pending + text), file + ":" + (i + 1), observer);
            pending.setLength(0);
            ran = true;
        }
        if (!ran || !pending.isEmpty()) {
            throw new AssertionError(
                    file + ": " + (pending.isEmpty() ? "no RUN: line" : "the last RUN: line is unfinished"));
        }
    }

    private void runLine(List<String> words, String place, BiConsumer<List<String>, String> observer)
            throws IOException {
        List<String> command = new ArrayList<>();
        byte[] input = new byte[0];
        for (String word : words) {
            if (word.equals("|") || word.equals("&&")) {
                byte[] output = runCommand(command, input, place, observer);
                input = word.equals("|") ? output : new byte[0];
                command.clear();
            } else {
                command.add(substitute(word));
            }
        }
        runCommand(command, input, place, observer);
    }

    private String substitute(String word) {
        return word.replace("%%", "\0")
                .replace("%s", file.toString())
                .replace("%S", file.getParent().toString())
                .replace("%t", scratch.resolve("t").toString())
                .replace('\0', '%');
    }

    private byte[] runCommand(
            List<String> command, byte[] piped, String place, BiConsumer<List<String>, String> observer)
            throws IOException {
        List<String> words = new ArrayList<>(command);
        boolean mustFail = words.indexOf("not") == 0 && words.remove("not");
        boolean merged = words.remove("2>&1");
        Path from = takeRedirection(words, "<");
        Path to = takeRedirection(words, ">");
        Path errorsTo = takeRedirection(words, "2>");
        if (words.isEmpty()) {
            throw new AssertionError(place + ": a command is missing");
        }
        words.set(0, LLVM_NAMES.getOrDefault(words.get(0), words.get(0)));
        byte[] input = from == null ? piped : Files.readAllBytes(from);
        if (observer != null && words.get(0).equals("filecheck")) {
            observer.accept(words, new String(input, UTF_8));
            return new byte[0];
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = merged ? out : new ByteArrayOutputStream();
        int status = Main.run(words, new Context(new ByteArrayInputStream(input), out, err, Map.of()));
        String complaint = err.toString(UTF_8);
        // A crash or a misspelt command is not the failure that `not` waits for.
        boolean broken = complaint.contains(": error: internal error") || complaint.contains("error: unknown command");
        if ((status != 0) != mustFail || broken) {
            throw new AssertionError(
                    place + ": exit status " + status + " from: " + String.join(" ", command) + "\n" + complaint);
        }
        if (errorsTo != null) {
            Files.write(errorsTo, err.toByteArray());
        }
        if (to != null) {
            Files.write(to, out.toByteArray());
            return new byte[0];
        }
        return out.toByteArray();
    }

    private static Path takeRedirection(List<String> words, String operator) {
        int index = words.indexOf(operator);
        if (index < 0) {
            return null;
        }
        words.remove(index);
        return Path.of(words.remove(index));
    }
}
