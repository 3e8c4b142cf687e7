package dev.wavesmith.cli;

import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The run that {@code bin/wavesmith} watches to learn which classes and lambdas belong in its class-data archive. It
 * runs the commands in {@code rehearsal/commands.txt}, then prints the names of all of Wavesmith's own classes.
 */
public final class Rehearsal {
    private static final String INPUT = "%input/";

    private Rehearsal() {}

    /** Takes a folder for scratch files. */
    public static void main(String[] args) throws IOException {
        perform(Path.of(args[0]), OutputStream.nullOutputStream());
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.startsWith("dev/wavesmith/") && name.endsWith(".class")) {
                    System.out.println(name.substring(0, name.length() - ".class".length()));
                }
            }
        }
        // Last, the real entry point, which exits. Its line must not join the list of classes.
        System.out.print("# ");
        System.out.flush();
        Main.main(new String[] {"--version"});
    }

    /** Runs every command, and returns those that failed. */
    static List<String> perform(Path folder, OutputStream log) throws IOException {
        List<String> failed = new ArrayList<>();
        for (String line : new String(resource("commands.txt"), StandardCharsets.UTF_8).split("\n", -1)) {
            if (line.isBlank() || line.startsWith("#")) {
                continue;
            }
            List<String> words = new ArrayList<>();
            for (String word : line.split(" ", -1)) {
                if (word.startsWith(INPUT)) {
                    String name = word.substring(INPUT.length());
                    words.add(Files.write(folder.resolve(name), resource(name)).toString());
                } else {
                    words.add(word.replace("%scratch", folder.toString()));
                }
            }
            if (Main.run(words, new Context(InputStream.nullInputStream(), log, log, Map.of())) != 0) {
                failed.add(line);
            }
        }
        return failed;
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream stream = Rehearsal.class.getResourceAsStream("rehearsal/" + name)) {
            return Objects.requireNonNull(stream, name).readAllBytes();
        }
    }
}
