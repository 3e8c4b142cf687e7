package dev.wavesmith.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs each example in the manual, and compares what it prints with the block that follows it. */
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile("```java\n([^`]*)```\n(?:\n```text\n([^`]*)```)?");

    @TempDir
    static Path folder;

    @TestFactory
    List<DynamicTest> examples() throws IOException {
        Path library = Files.write(folder.resolve("libkernels.so"), Samples.bundle("gfx942", "gfx1100"));
        String pages = Files.readString(Path.of("../docs/java-api.md"))
                + Files.readString(Path.of("../docs/java-builder.md"))
                + Files.readString(Path.of("../README.md"));
        Matcher block = EXAMPLE.matcher(pages.replace("\"examples/", "\"../examples/")
                .replace("libkernels.so", library.toString().replace('\\', '/')));
        assertThat(block.find()).isTrue();
        StringBuilder program = new StringBuilder(block.group(1)).append("public class Manual {\n");
        List<DynamicTest> tests = new ArrayList<>();
        while (block.find()) {
            String method = "example" + tests.size();
            String expected = block.group(2);
            program.append("public static void " + method + "() throws Exception {\n" + block.group(1) + "}\n");
            tests.add(DynamicTest.dynamicTest(
                    method, () -> assertThat(run(method)).isEqualToNormalizingNewlines(expected)));
        }
        Path source = Files.writeString(folder.resolve("Manual.java"), program.append("}\n"));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-proc:none", source.toString());
        assertThat(status).as(messages.toString(UTF_8)).isZero();
        assertThat(tests).hasSize(pages.split("```java", -1).length - 2);
        return tests;
    }

    private static String run(String method) throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, ManualTest.class.getClassLoader())) {
            return Samples.printedBy(
                    () -> loader.loadClass("Manual").getMethod(method).invoke(null));
        }
    }
}
