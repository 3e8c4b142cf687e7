package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Constants move into an access, and accesses merge, without changing which bytes are read or which are out of range. */
class OffsetTest {
    private static final int WORK_ITEMS = 32;
    /** The buffer is the dwords 100, 101 and so on, up to this many. */
    private static final int DWORDS = 22;

    private static long dword(int index) {
        return index >= 0 && index < DWORDS ? 100 + index : 0;
    }

    @ParameterizedTest
    @CsvSource({"gfx803, 159744", "gfx942, 159744", "gfx1100, 822243328", "gfx1201, 822243328"})
    void buffersKeepTheirBounds(String processor, int flags) {
        // The two loads merge, and one lane's straddles the end.
        check(processor, flags, """
                %row = shl i32 %item, 3
                %first = add i32 %row, 4
                %second = add i32 %row, 8
                """, item -> dword(2 * item + 1) | dword(2 * item + 2) << 32);
        // Without its constant, the first offset is below zero; masked lanes stay masked.
        check(processor, flags, """
                %below = sub i32 %item, 4
                %row = mul i32 %below, 12
                %first = add i32 %row, 48
                %shifted = shl i32 %item, 4
                %further = or disjoint i32 %shifted, 8
                %odd = trunc i32 %item to i1
                %second = select i1 %odd, i32 %further, i32 -2147483648
                """, item -> dword(3 * item) | (item % 2 == 1 ? dword(4 * item + 2) : 0) << 32);
        // A masked offset so large that the constant would bring it round again.
        check(processor, flags, """
                %first = shl i32 %item, 4
                %further = or disjoint i32 %first, 8
                %odd = trunc i32 %item to i1
                %second = select i1 %odd, i32 %further, i32 -4
                """, item -> dword(4 * item) | (item % 2 == 1 ? dword(4 * item + 2) : 0) << 32);
    }

    private static void check(String processor, int flags, String offsets, IntToLongFunction expected) {
        String body = offsets + """
                %%table = getelementptr i64, ptr addrspace(1) %%data, i32 %d
                %%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %%table, i16 0, i64 %d, i32 %d)
                %%a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %%buffer, i32 %%first, i32 0, i32 0)
                %%b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %%buffer, i32 %%second, i32 0, i32 0)
                %%low = insertelement <2 x i32> poison, i32 %%a, i32 0
                %%both = insertelement <2 x i32> %%low, i32 %%b, i32 1
                %%out = bitcast <2 x i32> %%both to i64
                """.formatted(WORK_ITEMS, 4 * DWORDS, flags);
        long[] data = LongStream.range(-WORK_ITEMS, DWORDS)
                .map(i -> 100 + 2 * i | 101 + 2 * i << 32)
                .toArray();
        assertThat(new Gpu(processor, "").run(Gpu.elementwise(body), WORK_ITEMS, data))
                .startsWith(IntStream.range(0, WORK_ITEMS).mapToLong(expected).toArray());
    }

    /** Each dword of LDS holds its own index, which a random chain of operations with constants then has to find. */
    @Test
    void swizzledLdsAddressesKeepTheirValues() {
        Random random = new Random(1);
        String[] operations = {"add", "or", "xor", "and", "shl", "lshr", "mul"};
        for (int round = 0; round < 60; round++) {
            StringBuilder body = new StringBuilder("%v0 = and i32 %item, " + random.nextInt(WORK_ITEMS) + "\n");
            int steps = 3 + random.nextInt(4);
            for (int i = 1; i <= steps; i++) {
                int operation = random.nextInt(operations.length);
                String other = operation > 3
                        ? "" + random.nextInt(4)
                        : operation < 3 && random.nextInt(3) == 0 ? "%v" + random.nextInt(i) : "" + random.nextInt(256);
                body.append("%%v%d = %s i32 %%v%d, %s%n".formatted(i, operations[operation], i - 1, other));
            }
            body.append("%index = and i32 %v" + steps + ", 1023\n").append(FIND_INDEX);
            String module = "@shared = addrspace(3) global [1024 x i32] poison\n" + Gpu.elementwise(body.toString());
            assertThat(new Gpu("gfx1100", "").run(module, WORK_ITEMS, new long[WORK_ITEMS]))
                    .as("%s", body)
                    .containsOnly(1);
        }
    }

    private static final String FIND_INDEX = """
            br label %fill
            fill:
            %i = phi i32 [ %item, %entry ], [ %next, %fill ]
            %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %i
            store i32 %i, ptr addrspace(3) %slot
            %next = add i32 %i, 32
            %more = icmp ult i32 %next, 1024
            br i1 %more, label %fill, label %read
            read:
            fence syncscope("workgroup") seq_cst
            call void @llvm.amdgcn.s.barrier()
            %place = getelementptr i32, ptr addrspace(3) @shared, i32 %index
            %found = load i32, ptr addrspace(3) %place
            %same = icmp eq i32 %found, %index
            %out = zext i1 %same to i64
            """;
}
