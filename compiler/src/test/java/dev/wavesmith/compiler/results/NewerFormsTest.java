package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The instructions that newer processors have for halves, lanes and uniform floats give the bits that gfx8 gives without them. Each
 * paragraph of {@code newer-forms.txt} is a name and the body of a kernel.
 */
class NewerFormsTest {
    private static final Gpu PLAIN = new Gpu("gfx803", "");
    private static final List<String> PROCESSORS =
            List.of("gfx900", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250");
    private static final int WORK_ITEMS = 64;

    /** As singles and as pairs of halves: zeros, ties, denormals, and values that overflow a half. None is a NaN. */
    private static final int[] EDGES = {
        0, 0x80000000, 0x8000, 0x3f801000, 0x3f803000, 0x3f808000, 0x33000001, 1, 0x80010001, 0x477ff000, 0x7bff7bff
    };

    private static final String PRELUDE = """
            %low = trunc i64 %in to i32
            %shifted = lshr i64 %in, 32
            %high = trunc i64 %shifted to i32
            %x = bitcast i32 %low to float
            %y = bitcast i32 %high to float
            %halves = bitcast i64 %in to <4 x half>
            %h0 = extractelement <4 x half> %halves, i32 0
            %h1 = extractelement <4 x half> %halves, i32 1
            %h2 = extractelement <4 x half> %halves, i32 2
            %h3 = extractelement <4 x half> %halves, i32 3
            %finite = and i64 %in, -4611756388245323777
            %bfloats = bitcast i64 %finite to <4 x bfloat>
            %bf0 = extractelement <4 x bfloat> %bfloats, i32 0
            %bf1 = extractelement <4 x bfloat> %bfloats, i32 1
            %bf2 = extractelement <4 x bfloat> %bfloats, i32 2
            %bf3 = extractelement <4 x bfloat> %bfloats, i32 3
            """;

    @TestFactory
    List<DynamicTest> giveThePlainResults() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String paragraph :
                Files.readString(Path.of("src/test/resources/newer-forms.txt")).split("\\R\\R", -1)) {
            String module =
                    "@shared = addrspace(3) global [512 x i64] poison\n" + Gpu.elementwise(PRELUDE + paragraph + "\n");
            tests.add(DynamicTest.dynamicTest(paragraph.lines().findFirst().orElseThrow(), () -> {
                long[] expected = PLAIN.run(module, WORK_ITEMS, data());
                assertThat(expected).isNotEqualTo(data());
                for (String processor : PROCESSORS) {
                    assertThat(new Gpu(processor, "").run(module, WORK_ITEMS, data()))
                            .as(processor)
                            .isEqualTo(expected);
                }
            }));
        }
        return tests;
    }

    private static long[] data() {
        Random random = new Random(1);
        long[] data = new long[WORK_ITEMS];
        for (int i = 0; i < data.length; i++) {
            data[i] = (long) dword(random) << 32 | dword(random) & 0xffffffffL;
        }
        return data;
    }

    private static int dword(Random random) {
        int ordinary = random.nextInt() & 0x87ffbfff | 0x38000000;
        return random.nextBoolean() ? ordinary : EDGES[random.nextInt(EDGES.length)];
    }
}
