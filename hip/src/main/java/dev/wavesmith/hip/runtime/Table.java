package dev.wavesmith.hip.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This package's text tables, whose first column is the key. */
final class Table {
    private static final Map<String, List<String>> LINES = new ConcurrentHashMap<>();

    private Table() {}

    /** The last column may hold spaces. */
    static String @Nullable [] row(String table, String key, int columns) {
        for (String line : LINES.computeIfAbsent(table, Table::read)) {
            if (line.startsWith(key + " ")) {
                return line.split(" +", columns);
            }
        }
        return null;
    }

    private static List<String> read(String table) {
        try (InputStream in = Objects.requireNonNull(Table.class.getResourceAsStream(table))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
