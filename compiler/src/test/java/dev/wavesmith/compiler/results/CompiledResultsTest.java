package dev.wavesmith.compiler.results;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Compiles each file under {@code results} for every generation, and runs its cases. The line
 * {@code ; CASE name x4: 1 2 -> 3} runs that kernel with four work-items (else one) on a buffer of results and a buffer
 * with the dwords 1 and 2, and expects the dword 3. Expected values come from the language reference. A file may name the processors that it is for, in a line that starts with {@code ; ONLY}, and end in a library, after the line {@code ; LIBRARY}.
 */
class CompiledResultsTest {
    private static final List<String> PROCESSORS = List.of(
            "gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200",
            "gfx1250");
    private static final Pattern CASE =
            Pattern.compile("^; CASE (\\w+)(?: x(\\d+))?: (.*) -> (.*)$", Pattern.MULTILINE);

    private static final Pattern ONLY = Pattern.compile("^; ONLY (.*)$", Pattern.MULTILINE);

    @TestFactory
    List<DynamicTest> kernelsGiveWhatTheLanguageSays() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/results"))) {
            for (Path file : files.sorted().toList()) {
                Matcher only = ONLY.matcher(Files.readString(file));
                for (String processor : only.find() ? List.of(only.group(1).split(" ", -1)) : PROCESSORS) {
                    String name = file.getFileName() + " on " + processor;
                    tests.add(DynamicTest.dynamicTest(name, () -> check(file, processor, false)));
                    tests.add(DynamicTest.dynamicTest(name + ", optimised", () -> check(file, processor, true)));
                }
            }
        }
        return tests;
    }

    private static void check(Path file, String processor, boolean optimizes) throws IOException {
        String[] parts = Files.readString(file).split("\n; LIBRARY\n", -1);
        String text = parts[0];
        Device device = Builds.load(text, processor, "", optimizes, Arrays.copyOfRange(parts, 1, parts.length));
        Matcher line = CASE.matcher(text);
        assertTrue(line.find(), "no cases");
        do {
            String place = file.getFileName() + " on " + processor + ": " + line.group();
            int[] expected = dwords(line.group(4));
            int[] given = dwords(line.group(3));
            ByteBuffer input = ByteBuffer.allocate(4 * given.length).order(ByteOrder.LITTLE_ENDIAN);
            input.asIntBuffer().put(given);
            Buffer out = device.allocate("out", new byte[4 * expected.length]);
            Dimensions items = Dimensions.of(line.group(2) == null ? 1 : Integer.parseInt(line.group(2)));
            Outcome outcome = device.run(new Launch(line.group(1), items, items)
                    .arguments(List.of(
                            new KernelArgument.Pointer(out),
                            new KernelArgument.Pointer(device.allocate("in", input.array()))))
                    .check(true));
            assertTrue(outcome.isClean(), place + ": " + outcome.findings());
            int[] actual = new int[expected.length];
            ByteBuffer.wrap(out.read())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asIntBuffer()
                    .get(actual);
            assertArrayEquals(expected, actual, place);
        } while (line.find());
    }

    private static int[] dwords(String numbers) {
        return Arrays.stream(numbers.split(" +", -1))
                .mapToInt(number -> Long.decode(number).intValue())
                .toArray();
    }
}
