package dev.wavesmith.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code bin/wavesmith} tells the JVM, in system properties. */
final class Launch {
    private static final List<String> SET_FOR_THE_JVM = List.of("LC_ALL", "LANGUAGE", "MALLOC_ARENA_MAX");

    /** Parsers and graph walks recurse. Only the pages of a stack that are touched cost memory. */
    private static final long STACK_MEBIBYTES = 256;

    private Launch() {}

    /** Less than usual where address space is limited. */
    static long stackBytes() {
        return Long.getLong("wavesmith.stack", STACK_MEBIBYTES) << 20;
    }

    /** The environment as it was before the launcher changed it. */
    static Map<String, String> callersEnvironment() {
        Map<String, String> environment = System.getenv();
        for (String name : SET_FOR_THE_JVM) {
            String value = System.getProperty("wavesmith.caller." + name);
            if (value != null) {
                environment = new HashMap<>(environment);
                environment.remove(name);
                if (!value.isEmpty()) {
                    environment.put(name, value);
                }
            }
        }
        return environment;
    }

    /** Standard output (0) or error (1), less the bytes that a server wrote to it before it gave this command up. */
    static OutputStream undelivered(OutputStream stream, int which) {
        String counts = System.getProperty("wavesmith.delivered");
        if (counts == null) {
            return stream;
        }
        return new FilterOutputStream(stream) {
            private long toSkip = Long.parseLong(counts.split(",", -1)[which]);

            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                int skipped = (int) Math.min(toSkip, length);
                toSkip -= skipped;
                out.write(bytes, offset + skipped, length - skipped);
            }
        };
    }
}
