package dev.wavesmith.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Times {@code filecheck} on 100 MB of assembly with 100,000 directives, and on one small function. */
public final class FileCheckBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/filecheck");
    private static final int DIRECTIVES_PER_FUNCTION = 10;
    private static final int LARGE_FUNCTIONS = 100_000 / DIRECTIVES_PER_FUNCTION;
    private static final int FUNCTION_BYTES = 100_000_000 / LARGE_FUNCTIONS;

    /** Ten directives for one function, whose number stands for {@code @}. */
    private static final String LITERAL_CHECKS = """
            ; CHECK-LABEL: kernel_@:
            ; CHECK: s_load_b64 s[4:5], s[0:1], 0x10
            ; CHECK-NEXT: s_waitcnt lgkmcnt(0)
            ; CHECK-DAG: global_load_b32 v9, v0, s[4:5] offset:4
            ; CHECK-DAG: global_load_b32 v8, v0, s[4:5] offset:8
            ; CHECK-NOT: scratch_store_b32
            ; CHECK: v_max_f32_e32 v7, v8, v9
            ; CHECK: global_store_b32 v0, v7
            ; CHECK-SAME: s[4:5]
            ; CHECK: s_endpgm
            """;

    private static final String REGEX_CHECKS = """
            ; CHECK-LABEL: {{^}}kernel_@:
            ; CHECK: s_load_b64 [[BASE:s\\[[0-9]+:[0-9]+\\]]], s[0:1], 0x10
            ; CHECK-NEXT: s_waitcnt lgkmcnt(0)
            ; CHECK-DAG: global_load_b32 [[B:v[0-9]+]], v0, [[BASE]] offset:4
            ; CHECK-DAG: global_load_b32 [[A:v[0-9]+]], v0, [[BASE]] offset:8
            ; CHECK-NOT: scratch_{{load|store}}
            ; CHECK: v_max_f32{{(_e32)?}} v[[#SUM:]], [[A]], [[B]]
            ; CHECK: global_store_b32 v0, v[[#SUM]]
            ; CHECK-SAME: [[BASE]]
            ; CHECK: s_endpgm
            """;

    /** What the directives look for; each piece is followed by a stretch of other instructions. */
    private static final List<String> LANDMARKS = List.of(
            "\ts_load_b64 s[4:5], s[0:1], 0x10\n\ts_waitcnt lgkmcnt(0)\n",
            "\tglobal_load_b32 v8, v0, s[4:5] offset:8\n\tglobal_load_b32 v9, v0, s[4:5] offset:4\n",
            "\tv_max_f32_e32 v7, v8, v9\n",
            "\tglobal_store_b32 v0, v7, s[4:5]\n");

    private static final List<String> FILLERS = List.of(
            "\tv_add_f32_e32 v#, v#, v#\n",
            "\tv_fma_f32 v#, v#, s#, v#\n",
            "\tv_cndmask_b32_e64 v#, 0, v#, s#\n",
            "\ts_lshl_b32 s#, s#, #\n",
            "\tds_load_b32 v#, v# offset:#\n",
            "\ts_waitcnt vmcnt(#)\n",
            "\tv_mov_b32_e32 v#, s#                    ; copy\n");

    private FileCheckBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Files.createDirectories(FOLDER);
        Path large = writeListing("large.s", LARGE_FUNCTIONS);
        compare("100 MB, literal directives", 7, writeChecks("literal.txt", LITERAL_CHECKS, LARGE_FUNCTIONS), large);
        compare("100 MB, with variables", 1, writeChecks("regex.txt", REGEX_CHECKS, LARGE_FUNCTIONS), large);
        List<String> small = arguments(writeChecks("small.txt", REGEX_CHECKS, 1), writeListing("small.s", 1));
        Race.run("10 kB, 10 directives", 21, Race.wavesmith("filecheck", small), "empty Java", Race.emptyJavaProgram());
    }

    private static void compare(String name, int runs, Path checks, Path input)
            throws IOException, InterruptedException {
        List<String> arguments = arguments(checks, input);
        Race.run(name, runs, Race.wavesmith("filecheck", arguments), "FileCheck", Race.llvm("FileCheck", arguments));
    }

    private static List<String> arguments(Path checks, Path input) {
        return List.of(checks.toString(), "--input-file=" + input);
    }

    private static Path writeChecks(String name, String template, int functions) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < functions; i++) {
            text.append(template.replace("@", Integer.toString(i)));
        }
        return Files.writeString(FOLDER.resolve(name), text);
    }

    private static Path writeListing(String name, int functions) throws IOException {
        Random random = new Random(0);
        try (Writer out = Files.newBufferedWriter(FOLDER.resolve(name))) {
            for (int i = 0; i < functions; i++) {
                StringBuilder text = new StringBuilder("kernel_" + i + ":\n");
                for (int stretch = 1; stretch <= LANDMARKS.size(); stretch++) {
                    text.append(LANDMARKS.get(stretch - 1));
                    while (text.length() < FUNCTION_BYTES * stretch / LANDMARKS.size()) {
                        appendFiller(text, random);
                    }
                }
                out.append(text).append("\ts_endpgm\n");
            }
        }
        return FOLDER.resolve(name);
    }

    private static void appendFiller(StringBuilder text, Random random) {
        String filler = FILLERS.get(random.nextInt(FILLERS.size()));
        for (int i = 0; i < filler.length(); i++) {
            if (filler.charAt(i) == '#') {
                text.append(random.nextInt(64));
            } else {
                text.append(filler.charAt(i));
            }
        }
    }
}
