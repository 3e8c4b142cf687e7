package dev.wavesmith.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** The real launcher and client in a folder, with a jar that points at the classes under test, and servers of its own. */
public record Installation(Path root) {
    public static Installation in(Path root) throws IOException {
        Files.createDirectories(root.resolve("bin"));
        Files.createDirectories(root.resolve("lib"));
        Files.createDirectories(root.resolve("work"));
        Files.copy(Path.of("../bin/wavesmith"), root.resolve("bin/wavesmith"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.copy(Path.of("../examples/saxpy.ll"), root.resolve("work/saxpy.ll"));
        Installation installation = new Installation(root);
        installation.writeJar();
        return installation;
    }

    void writeJar() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        String classes = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" "));
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classes);
        Path draft = root.resolve("lib/draft");
        new JarOutputStream(Files.newOutputStream(draft), manifest).close();
        Files.move(draft, root.resolve("lib/wavesmith.jar"), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Skips the test if there is no C compiler. */
    public void buildClient() throws Exception {
        String printed = run("sh '" + Path.of("../native/build").toAbsolutePath() + "' ../lib/native");
        boolean built = Files.exists(root.resolve("lib/native/wavesmith-client"));
        assumeTrue(built || System.getenv("WAVESMITH_REQUIRE_CC") != null, "there is no C compiler");
        assertThat(printed).isEmpty();
    }

    /** Starts a script, with both of its outputs in one pipe. Without a home folder, no class-data archive is made. */
    public Process start(String script) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script);
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("PATH", System.getenv("PATH"));
        environment.put("W", root.resolve("bin/wavesmith").toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("XDG_RUNTIME_DIR", root.toString());
        return builder.directory(root.resolve("work").toFile())
                .redirectErrorStream(true)
                .start();
    }

    /** What a script prints. This returns only when nothing holds its pipe open. */
    public String run(String script) throws IOException {
        Process process = start(script);
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    /** The servers that were started from here. */
    List<ProcessHandle> servers() {
        String mark = Server.FLAG + " " + root.resolve("wavesmith") + "/";
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(mark))
                .toList();
    }

    String status() {
        return String.join("\n", new Servers(root.resolve("wavesmith").toFile()).status());
    }

    void killServers() throws Exception {
        servers().forEach(ProcessHandle::destroyForcibly);
        await(() -> servers().isEmpty());
    }

    /** The test's time limit ends a wait in vain. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(10);
        }
    }
}
