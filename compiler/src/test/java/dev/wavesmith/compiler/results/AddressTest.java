package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random indices in a loop, some of which wrap on the way, each with as many promises as are true of it. */
class AddressTest {
    private static final int SEEDS = 12;
    private static final int WORK_ITEMS = 6;
    private static final int ROUNDS = 4;
    private static final int CASES = WORK_ITEMS * ROUNDS;
    private static final int LOADS = 6;
    private static final int ELEMENTS = 4096;
    private static final int STRIDE = 5;
    private static final int HUGE = 0x7ffffffd;

    /** An {@code i32}, with what it holds in each round of each work-item. */
    private record Value(String name, int[] cases) {}

    private static final class Program {
        final Random random;
        final StringBuilder text = new StringBuilder();
        final List<Value> pool = new ArrayList<>();
        final long[] sums = new long[CASES];
        final Value huge = constant("%huge", HUGE);
        int names;

        Program(long seed) {
            random = new Random(seed);
            int first = random.nextInt(3) * 2;
            int step = random.nextBoolean() ? 1 : -1;
            pool.add(new Value(
                    "%item", IntStream.range(0, CASES).map(i -> i / ROUNDS).toArray()));
            pool.add(new Value(
                    "%i",
                    IntStream.range(0, CASES)
                            .map(i -> first + step * (i % ROUNDS))
                            .toArray()));
            pool.add(constant("%stride", STRIDE));
            text.append("""
                      %pairAt = getelementptr i64, ptr addrspace(1) %data, i32 64
                      %pair = load <2 x i32>, ptr addrspace(1) %pairAt
                      %stride = extractelement <2 x i32> %pair, i32 0
                      %huge = extractelement <2 x i32> %pair, i32 1
                      %middle = getelementptr i64, ptr addrspace(1) %data, i32 2048
                      br label %loop
                    loop:
                      %sum0 = phi i64 [0, %entry], [%out, %loop]
                    """);
            text.append("%i = phi i32 [" + first + ", %entry], [%next, %loop]\n");
            for (int i = 0; i < LOADS; i++) {
                load(i);
            }
            String promises = step > 0 ? "nuw nsw" : "nsw";
            text.append("%next = add " + (random.nextInt(4) > 0 ? promises : "") + " i32 %i, " + step + "\n");
            text.append("%more = icmp ne i32 %next, " + (first + step * ROUNDS) + "\n");
            text.append("br i1 %more, label %loop, label %done\ndone:\n");
        }

        static Value constant(String name, int value) {
            int[] cases = new int[CASES];
            Arrays.fill(cases, value);
            return new Value(name, cases);
        }

        Value operand() {
            int small = random.nextInt(9) - 2;
            return random.nextInt(4) == 0 ? constant("" + small, small) : pool.get(random.nextInt(pool.size()));
        }

        void load(int number) {
            Value index = operand();
            for (int steps = random.nextInt(4); steps >= 0; steps--) {
                Value next = switch (random.nextInt(6)) {
                    case 0 -> apply("sub", index, operand(), (a, b) -> a - b);
                    case 1 -> apply("mul", index, operand(), (a, b) -> a * b);
                    case 2 -> apply("shl", index, constant("1", 1), (a, b) -> a << b);
                    case 3 -> apply("sub", apply("add", index, huge, Long::sum), huge, (a, b) -> a - b);
                    default -> apply("add", index, operand(), Long::sum);
                };
                if (IntStream.of(next.cases).allMatch(value -> Math.abs(value) < ELEMENTS / 4)) {
                    index = next;
                    pool.add(next);
                }
            }
            boolean hasSign = IntStream.of(index.cases).anyMatch(value -> value < 0);
            String extension = List.of("sext", "zext", "zext nneg").get(hasSign ? 0 : random.nextInt(3));
            String result = number == LOADS - 1 ? "%out" : "%sum" + (number + 1);
            text.append(("%wide# = " + extension + " i32 " + index.name + " to i64\n"
                            + "%at# = getelementptr inbounds i64, ptr addrspace(1) %middle, i64 %wide#\n"
                            + "%value# = load i64, ptr addrspace(1) %at#\n"
                            + "%scaled# = mul i64 %value#, " + (2 * number + 1) + "\n"
                            + result + " = add i64 %sum#, %scaled#\n")
                    .replace("#", "" + number));
            for (int i = 0; i < CASES; i++) {
                sums[i] += element(ELEMENTS / 2 + index.cases[i]) * (2 * number + 1);
            }
        }

        Value apply(String opcode, Value a, Value b, LongBinaryOperator exact) {
            int[] cases = new int[CASES];
            boolean signed = random.nextInt(5) > 0;
            boolean unsigned = random.nextBoolean();
            for (int i = 0; i < CASES; i++) {
                long result = exact.applyAsLong(a.cases[i], b.cases[i]);
                cases[i] = (int) result;
                signed &= result == cases[i];
                unsigned &= exact.applyAsLong(a.cases[i] & 0xffffffffL, b.cases[i] & 0xffffffffL) >>> 32 == 0;
            }
            String name = "%v" + names++;
            text.append(name + " = " + opcode + (unsigned ? " nuw" : "") + (signed ? " nsw" : ""));
            text.append(" i32 " + a.name + ", " + b.name + "\n");
            return new Value(name, cases);
        }
    }

    private static long element(long index) {
        return index == 64 ? (long) HUGE << 32 | STRIDE : index * index * 0x9e3779b97f4a7c15L;
    }

    @ParameterizedTest
    @MethodSource("dev.wavesmith.compiler.results.Gpu#all")
    void eachLoadFindsItsElement(Gpu gpu) {
        long[] data = LongStream.range(0, ELEMENTS).map(AddressTest::element).toArray();
        for (int i = 0; i < SEEDS; i++) {
            long seed = (long) i * Gpu.all().size() + Gpu.all().indexOf(gpu);
            Program program = new Program(seed * 0x9e3779b97f4a7c15L);
            long[] expected = new long[WORK_ITEMS];
            for (int each = 0; each < CASES; each++) {
                expected[each / ROUNDS] += program.sums[each];
            }
            assertThat(gpu.run(Gpu.elementwise(program.text.toString()), WORK_ITEMS, data))
                    .as("%s", program.text)
                    .startsWith(expected);
        }
    }
}
