package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Outcome;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the compiler expands in IR gives, on the emulator, the results that Java computes. */
class ExpandedOperationsTest {
    private static final int LANES = 256;
    private static final int SLOT = 32;
    private static final double[] EDGES = {
        0.0, -0.0, 1, -1, 2, -3, 0.5, -2.5, 7.25, 1e30, 1e-40, 1e-310, Double.MAX_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0
    };

    /** Each lane loads {@code %x} and {@code %y}, and stores the {@code %r} that the body computes. */
    private static final String KERNEL = """
            define amdgpu_kernel void @test(ptr addrspace(1) %data) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %px = getelementptr [2 x i256], ptr addrspace(1) %data, i32 %id
              %py = getelementptr i256, ptr addrspace(1) %px, i32 1
              %x = load IN, ptr addrspace(1) %px
              %y = load IN, ptr addrspace(1) %py
              BODY
              store i256 0, ptr addrspace(1) %px
              store OUT %r, ptr addrspace(1) %px
              ret void
            }
            """;

    /** {@code operands} holds x and y for each lane in turn. Results are unsigned. */
    private static List<BigInteger> run(
            String processor, String in, String out, String body, String rest, List<BigInteger> operands) {
        String text = KERNEL.replace("IN", in).replace("OUT", out).replace("BODY", body) + rest;
        List<BigInteger> plain = run(Builds.load(text, processor, "", false), operands);
        assertThat(run(Builds.load(text, processor, "", true), operands))
                .as("optimised")
                .isEqualTo(plain);
        return plain;
    }

    private static List<BigInteger> run(Device device, List<BigInteger> operands) {
        byte[] data = new byte[operands.size() * SLOT];
        for (int i = 0; i < data.length; i++) {
            data[i] = operands.get(i / SLOT).shiftRight(i % SLOT * 8).byteValue();
        }

        Buffer buffer = device.allocate("data", data);
        Outcome outcome = device.run(new Launch("test", Dimensions.of(LANES), Dimensions.of(LANES))
                .arguments(List.of(new KernelArgument.Pointer(buffer)))
                .check(true));
        assertThat(outcome.findings()).isEmpty();
        byte[] written = buffer.read();
        List<BigInteger> results = new ArrayList<>();
        for (int lane = 0; lane < LANES; lane++) {
            BigInteger result = BigInteger.ZERO;
            for (int i = SLOT - 1; i >= 0; i--) {
                result = result.shiftLeft(8).or(BigInteger.valueOf(written[2 * lane * SLOT + i] & 0xFF));
            }
            results.add(result);
        }
        return results;
    }

    private static void check(
            String in, String out, String body, List<BigInteger> operands, BinaryOperator<BigInteger> expected) {
        int bits = out.equals("float") ? 32 : out.equals("double") ? 64 : Integer.parseInt(out.substring(1));
        List<BigInteger> results = run("gfx942", in, out, body, "", operands);
        for (int lane = 0; lane < LANES; lane++) {
            BigInteger x = operands.get(2 * lane);
            BigInteger y = operands.get(2 * lane + 1);
            BigInteger found = results.get(lane);
            found = out.equals("float")
                    ? bitsOf(asFloat(found))
                    : out.equals("double") ? bitsOf(asDouble(found)) : found;
            assertThat(found)
                    .as("%s of %x and %x", body, x, y)
                    .isEqualTo(expected.apply(x, y).mod(BigInteger.ONE.shiftLeft(bits)));
        }
    }

    private static float asFloat(BigInteger bits) {
        return Float.intBitsToFloat(bits.intValue());
    }

    private static double asDouble(BigInteger bits) {
        return Double.longBitsToDouble(bits.longValue());
    }

    /** Every NaN has the same bits. */
    private static BigInteger bitsOf(float value) {
        return BigInteger.valueOf(Integer.toUnsignedLong(Float.floatToIntBits(value)));
    }

    private static BigInteger bitsOf(double value) {
        return new BigInteger(Long.toUnsignedString(Double.doubleToLongBits(value)));
    }

    /** Every pair of edge values. */
    private static List<BigInteger> edges(boolean single) {
        List<BigInteger> operands = new ArrayList<>();
        for (int i = 0; i < 2 * LANES; i++) {
            double value = EDGES[i % 2 == 0 ? i / 2 % EDGES.length : i / 2 / EDGES.length];
            operands.add(single ? bitsOf((float) value) : bitsOf(value));
        }
        return operands;
    }

    /** Signed integers that fit in this many bits, of every length; some lie just beside a tie of rounding. */
    private static List<BigInteger> integers(int bits) {
        Random random = new Random(bits);
        List<BigInteger> operands =
                new ArrayList<>(List.of(BigInteger.ONE.shiftLeft(bits - 1).negate()));
        while (operands.size() < 2 * LANES) {
            int length = 1 + random.nextInt(bits - 2);
            BigInteger tie =
                    BigInteger.ONE.shiftLeft(length).setBit(Math.max(0, length - (random.nextBoolean() ? 24 : 53)));
            BigInteger value = random.nextInt(4) == 0
                    ? tie.add(BigInteger.valueOf(random.nextInt(2)))
                    : new BigInteger(length, random).setBit(length - 1);
            operands.add(random.nextBoolean() ? value : value.negate());
        }
        return operands;
    }

    @Test
    void remaindersOfFloatsAreExact() {
        for (List<BigInteger> operands : List.of(edges(true), integers(32))) {
            check("float", "float", "%r = frem float %x, %y", operands, (x, y) -> bitsOf(asFloat(x) % asFloat(y)));
        }
        for (List<BigInteger> operands : List.of(edges(false), integers(64))) {
            check("double", "double", "%r = frem double %x, %y", operands, (x, y) -> bitsOf(asDouble(x) % asDouble(y)));
        }
    }

    @Test
    void dividesWideIntegers() {
        BigInteger range = BigInteger.ONE.shiftLeft(200);
        List<BigInteger> operands = integers(200);
        check("i200", "i200", "%r = sdiv i200 %x, %y", operands, BigInteger::divide);
        check("i200", "i200", "%r = sdiv i200 %x, -64", operands, (x, y) -> x.divide(BigInteger.valueOf(-64)));
        check(
                "i200",
                "i200",
                "%r = call i200 @llvm.fshl(i200 %x, i200 0, i200 %y)",
                operands,
                (x, y) -> x.shiftLeft(y.mod(range).mod(BigInteger.valueOf(200)).intValue()));
        check("i200", "i200", "%r = srem i200 %x, %y", operands, BigInteger::remainder);
        check(
                "i200",
                "i200",
                "%r = udiv i200 %x, %y",
                operands,
                (x, y) -> x.mod(range).divide(y.mod(range)));
        check(
                "i200",
                "i200",
                "%r = urem i200 %x, %y",
                operands,
                (x, y) -> x.mod(range).mod(y.mod(range)));
    }

    @Test
    void convertsWideIntegers() {
        BigInteger range = BigInteger.ONE.shiftLeft(128);
        check("i200", "float", "%r = sitofp i200 %x to float", integers(200), (x, y) -> bitsOf(x.floatValue()));
        check(
                "i128",
                "double",
                "%r = uitofp i128 %x to double",
                integers(128),
                (x, y) -> bitsOf(x.mod(range).doubleValue()));
        List<BigInteger> doubles = new ArrayList<>(edges(false).subList(0, 2 * EDGES.length));
        integers(140).forEach(integer -> doubles.add(bitsOf(integer.doubleValue() / 8)));
        List<BigInteger> operands = doubles.subList(0, 2 * LANES);
        BigInteger half = range.shiftRight(1);
        check(
                "double",
                "i128",
                "%r = call i128 @llvm.fptosi.sat(double %x)",
                operands,
                (x, y) -> clamp(asDouble(x), half.negate(), half));
        check(
                "double",
                "i128",
                "%r = call i128 @llvm.fptoui.sat(double %x)",
                operands,
                (x, y) -> clamp(asDouble(x), BigInteger.ZERO, range));
    }

    private static BigInteger clamp(double value, BigInteger least, BigInteger end) {
        double finite = Double.isNaN(value) ? 0 : Math.max(-1e300, Math.min(1e300, value));
        return new BigDecimal(finite).toBigInteger().max(least).min(end.subtract(BigInteger.ONE));
    }

    @Test
    void powersHaveTheSignsAndSpecialCasesOfC() {
        List<BigInteger> operands = edges(true);
        List<BigInteger> results =
                run("gfx1100", "float", "float", "%r = call float @llvm.pow(float %x, float %y)", "", operands);
        for (int lane = 0; lane < LANES; lane++) {
            float x = asFloat(operands.get(2 * lane));
            float y = asFloat(operands.get(2 * lane + 1));
            float expected = x == 1 || x == -1 && Float.isInfinite(y) ? 1 : (float) Math.pow(x, y);
            long distance = bitsOf(asFloat(results.get(lane)))
                    .subtract(bitsOf(expected))
                    .longValue();
            assertThat(distance).as("pow(%s, %s)", x, y).isBetween(-256L, 256L);
        }
    }

    @Test
    void splitsAndRaisesFloats() {
        String frexp = """
                %pair = call {double, i32} @llvm.frexp(double %x)
                %significand = extractvalue {double, i32} %pair, 0
                %exponent = extractvalue {double, i32} %pair, 1
                %r = call double @llvm.ldexp(double %significand, i32 %exponent)""";
        check("double", "double", frexp, edges(false), (x, y) -> x);
        String powi = "%n = srem i32 %x, 20\n%r = call double @llvm.powi(double -2.0, i32 %n)";
        check("i32", "double", powi, integers(32), (x, y) -> bitsOf(Math.pow(-2, x.intValue() % 20)));
        String shift = "%n = and i32 %y, 31\n%r = call i32 @llvm.sshl.sat(i32 %x, i32 %n)";
        BigInteger limit = BigInteger.ONE.shiftLeft(31);
        check(
                "i32",
                "i32",
                shift,
                integers(32),
                (x, y) -> clamp(x.shiftLeft(y.intValue() & 31).doubleValue(), limit.negate(), limit));
    }

    private static void checkWords(String processor, String body, String rest, LongBinaryOperator expected) {
        List<BigInteger> operands = integers(32);
        List<BigInteger> results = run(processor, "i32", "i32", body, rest, operands);
        for (int lane = 0; lane < LANES; lane++) {
            long value = expected.applyAsLong(
                    operands.get(2 * lane).longValue(),
                    operands.get(2 * lane + 1).longValue());
            assertThat(results.get(lane).intValue()).as("lane %d", lane).isEqualTo((int) value);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx803", "gfx942", "gfx1100"})
    void eachLaneCallsItsOwnTarget(String processor) {
        checkWords(processor, """
                %odd = trunc i32 %x to i1
                %target = select i1 %odd, ptr @triple, ptr @negate
                %r = call i32 %target(i32 %y)""", """
                define internal i32 @triple(i32 %v) { %r = mul i32 %v, 3 ret i32 %r }
                define internal i32 @negate(i32 %v) { %r = sub i32 0, %v ret i32 %r }
                """, (x, y) -> (x & 1) != 0 ? 3 * y : -y);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx803", "gfx942", "gfx1100"})
    void passesCopiesAndVariadicArguments(String processor) {
        checkWords(processor, """
                %pair = alloca {i32, i16}, align 8, addrspace(5)
                store i32 %x, ptr addrspace(5) %pair
                %second = getelementptr i8, ptr addrspace(5) %pair, i32 4
                store i16 9, ptr addrspace(5) %second
                %sum = call i32 (ptr addrspace(5), ptr addrspace(5), ...) @add(ptr addrspace(5) byval(i16) %second,
                    ptr addrspace(5) byval({i32, i16}) align 8 %pair, i8 5, i64 100, i32 %y)
                %unchanged = load i32, ptr addrspace(5) %pair
                %r = add i32 %sum, %unchanged""", """
                define internal i32 @add(ptr addrspace(5) byval(i16) %short, ptr addrspace(5) byval({i32, i16}) align 8 %pair, ...) {
                  %list = alloca ptr, addrspace(5)
                  call void @llvm.va_start(ptr addrspace(5) %list)
                  %byte = va_arg ptr addrspace(5) %list, i8
                  %long = va_arg ptr addrspace(5) %list, i64
                  %word = va_arg ptr addrspace(5) %list, i32
                  %nine = load i16, ptr addrspace(5) %short
                  %first = load i32, ptr addrspace(5) %pair
                  store volatile i32 0, ptr addrspace(5) %pair
                  %a = zext i8 %byte to i32
                  %b = trunc i64 %long to i32
                  %c = zext i16 %nine to i32
                  %ab = add i32 %a, %b
                  %abc = add i32 %ab, %c
                  %scaled = mul i32 %abc, %word
                  %r = add i32 %scaled, %first
                  ret i32 %r
                }
                """, (x, y) -> 114 * y + 2 * x);
    }

    @Test
    void constructorsRunInOrderOfPriority() {
        checkWords("gfx1100", "%r = load i32, ptr addrspace(1) @state", """
                @state = addrspace(1) global i32 0
                @llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [
                    {i32, ptr, ptr} {i32 9, ptr @double, ptr null}, {i32, ptr, ptr} {i32 1, ptr @start, ptr null}]
                define internal void @start() { store i32 21, ptr addrspace(1) @state ret void }
                define internal void @double() {
                  %old = load i32, ptr addrspace(1) @state
                  %new = shl i32 %old, 1
                  store i32 %new, ptr addrspace(1) @state
                  ret void
                }
                """, (x, y) -> 42);
    }

    @Test
    void fatPointersReachTheirBuffer() {
        checkWords("gfx942", """
                %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %data, i16 0, i64 16384, i32 159744)
                %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
                %own = getelementptr [16 x i32], ptr addrspace(7) %fat, i32 %id
                %all = load <9 x i32>, ptr addrspace(7) %own, align 4
                %last = extractelement <9 x i32> %all, i32 8
                store i32 %last, ptr addrspace(7) %own, align 2
                %r = load i32, ptr addrspace(7) %own""", "", (x, y) -> y);
    }
}
