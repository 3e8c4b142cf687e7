package dev.wavesmith.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** Runs LLVM's llc and opt, and keeps their output and complaints in a folder, named by a digest of the input. */
final class Llc {
    private static final int PATIENCE_SECONDS = 300;

    private final Path folder;

    /** llc could not build the text. The message is what it printed. */
    static final class Failure extends Exception {
        Failure(String message) {
            super(message);
        }
    }

    Llc(Path folder) {
        this.folder = folder;
    }

    static Path executable() {
        return Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llc");
    }

    byte[] compile(String text, Processor processor, String level) throws Failure {
        return outputOf(
                text,
                executable().toString(),
                level,
                "-mcpu=" + processor.name(),
                "-mattr=" + processor.attributes(),
                "-filetype=obj");
    }

    /** The text with every value that crosses blocks kept in memory. */
    String withoutPhis(String text) throws Failure {
        byte[] demoted = outputOf(text, executable().resolveSibling("opt").toString(), "-S", "-passes=reg2mem");
        return new String(demoted, StandardCharsets.UTF_8);
    }

    private byte[] outputOf(String text, String... command) throws Failure {
        String key = digest(List.of(command) + text);
        Path object = folder.resolve(key + ".out");
        Path complaint = folder.resolve(key + ".error");
        try {
            if (!Files.exists(object) && !Files.exists(complaint)) {
                run(text, command, object, complaint);
            }
            if (Files.exists(complaint)) {
                throw new Failure(Files.readString(complaint, StandardCharsets.ISO_8859_1));
            }
            return Files.readAllBytes(object);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    private void run(String text, String[] words, Path object, Path complaint) throws IOException {
        Files.createDirectories(folder);
        Path input = Files.writeString(Files.createTempFile(folder, "input", ".ll"), text);
        Path output = Files.createTempFile(folder, "output", ".tmp");
        Path errors = Files.createTempFile(folder, "errors", ".tmp");
        ProcessBuilder command = new ProcessBuilder(words);
        command.command().addAll(List.of(input.toString(), "-o", "-"));
        command.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
        Process llc = command.redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            if (llc.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) && llc.exitValue() == 0) {
                Files.move(output, object, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.move(errors, complaint, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while llc ran");
        } finally {
            llc.destroyForcibly();
            for (Path temporary : List.of(input, output, errors)) {
                Files.deleteIfExists(temporary);
            }
        }
    }

    static String digest(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
