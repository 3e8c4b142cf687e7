package dev.wavesmith.compiler.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.Ballast;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What may disturb the selected banks of VGPRs, among values that lie beyond the first. */
class VgprBankResultsTest {
    private static final int WAVE = 32;
    private static final int WORDS = 16;
    private static final long[] DATA = new Random(3).longs(WAVE * WORDS / 2).toArray();

    /** The body turns the lane's {@code %words} into {@code %result}, which is then added to each of them. */
    private static final String KERNEL = """
            define amdgpu_kernel void @test(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="32,32" {
            entry:
            OPENING
            %item = call i32 @llvm.amdgcn.workitem.id.x()
            %zero = call i32 @llvm.amdgcn.workgroup.id.x()
            %at = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %item
            %words = load volatile <16 x i32>, ptr addrspace(1) %at
            %first = extractelement <16 x i32> %words, i32 0
            %last = extractelement <16 x i32> %words, i32 15
            BODY
            %one = insertelement <16 x i32> poison, i32 %result, i32 0
            %all = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
            %sums = add <16 x i32> %words, %all
            store volatile <16 x i32> %sums, ptr addrspace(1) %at
            CLOSING
            ret void
            }
            define internal i32 @twice(i32 %x) noinline {
            OPENING
            %y = shl i32 %x, 1
            CLOSING
            ret i32 %y
            }
            define internal i32 @onward(i32 %x) noinline {
            OPENING
            %y = add i32 %x, 1
            CLOSING
            %z = tail call i32 @twice(i32 %y)
            ret i32 %z
            }
            """.replace("OPENING", Ballast.OPENING).replace("CLOSING", Ballast.CLOSING);

    private static int word(int lane, int index) {
        return (int) (DATA[(lane * WORDS + index) / 2] >> 32 * (index % 2));
    }

    private static String check(String body, IntToLongFunction result) {
        String module = KERNEL.replace("BODY", body);
        CompileOptions options =
                CompileOptions.of(new TargetRequest("amdgcn-amd-amdhsa", "gfx1250", ""), OutputKind.ASSEMBLY);
        String listing = new String(IrCompiler.compile(Source.of("test.ll", module), options), UTF_8);
        assertThat(listing).contains("/*v");
        long[] expected = IntStream.range(0, DATA.length)
                .mapToLong(i -> {
                    long addend = result.applyAsLong(2 * i / WORDS);
                    return (DATA[i] >> 32) + addend << 32 | DATA[i] + addend & 0xffffffffL;
                })
                .toArray();
        assertThat(new Gpu("gfx1250", "").run(module, WAVE, DATA)).containsExactly(expected);
        return listing;
    }

    @ParameterizedTest
    @ValueSource(strings = {"%zero", "%item"})
    void indexedVectors(String source) {
        check("""
                %sum = add i32 SOURCE, 9
                %index = and i32 %sum, 15
                %next = xor i32 %index, 6
                %moved = extractelement <16 x i32> %words, i32 %next
                %changed = insertelement <16 x i32> %words, i32 %moved, i32 %index
                %result = call i32 @llvm.vector.reduce.xor.v16i32(<16 x i32> %changed)
                """.replace("SOURCE", source), lane -> {
            int index = (source.equals("%item") ? lane : 0) + 9 & 15;
            return IntStream.range(0, WORDS)
                    .map(i -> word(lane, i == index ? index ^ 6 : i))
                    .reduce(0, (a, b) -> a ^ b);
        });
    }

    @Test
    void callsThatDifferByLaneAndTailCalls() {
        check("""
                %odd = trunc i32 %item to i1
                %callee = select i1 %odd, ptr @onward, ptr @twice
                %result = call i32 %callee(i32 %last)
                """, lane -> 2L * (word(lane, 15) + lane % 2));
    }

    @Test
    void aBufferThatDiffersByLane() {
        check("""
                %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %at, i16 0, i64 64, i32 0)
                %offset = and i32 %last, 60
                %result = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
                """, lane -> word(lane, word(lane, 15) >> 2 & 15));
    }

    @Test
    void wholeWaveMode() {
        check("""
                %odd = trunc i32 %item to i1
                br i1 %odd, label %arm, label %join
                arm:
                %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %last, i32 77)
                %neighbour = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %filled, i32 177, i32 15, i32 15, i1 false)
                %both = add i32 %neighbour, %filled
                %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %both)
                br label %join
                join:
                %result = phi i32 [%whole, %arm], [%first, %entry]
                """, lane -> lane % 2 == 1 ? word(lane, 15) + 77 : word(lane, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "call void @llvm.set.rounding(i32 1)",
                "%mode = add i32 %zero, 1\ncall void @llvm.set.rounding(i32 %mode)",
                "%mode = call i32 @llvm.get.fpmode.i32()\ncall void @llvm.set.fpmode.i32(i32 %mode)",
                "%mode = call i32 @llvm.amdgcn.s.getreg(i32 63489)\ncall void @llvm.amdgcn.s.setreg(i32 63489, i32 %mode)",
                "%mode = or i32 %zero, 1044495\ncall void @llvm.amdgcn.s.setreg(i32 6401, i32 %mode)",
                "call void @llvm.amdgcn.s.setreg(i32 6401, i32 3)",
                "call void asm sideeffect \"s_setreg_b32 hwreg(1, 4, 4), $0\", \"s\"(i32 1044495)",
                "call void asm sideeffect \"s_setreg_b32 hwreg(1, 4, 4), $0\\0A1:\", \"s\"(i32 1044495)"
            })
    void writesOfMode(String write) {
        check("""
                %early = call i32 asm sideeffect "v_not_b32 $0, $1", "=v,v"(i32 %last)
                WRITE
                %result = call i32 asm sideeffect "v_not_b32 $0, $1", "=v,v"(i32 %early)
                """.replace("WRITE", write), lane -> word(lane, 15));
    }

    @Test
    void theModesDoNotShowTheBanks() {
        check("""
                %mode = call i32 @llvm.get.fpmode.i32()
                %result = and i32 %mode, 1044480
                """, lane -> 0);
    }

    @Test
    void assemblyWithLabels() {
        check("""
                %left = xor i32 %first, -1
                %right = xor i32 %last, -1
                %result = call i32 asm "s_branch 1f\\0Av_mov_b32 $1, 0\\0A1: v_sub_nc_u32 $0, $1, $2", "=v,v,v"(i32 %right, i32 %left)
                """, lane -> word(lane, 0) - word(lane, 15));
    }

    /** The jump leads straight to the loop's header, with a load still outstanding. */
    @Test
    void aLongJumpIntoALoop() {
        String listing =
                check("""
                %late = load i32, ptr addrspace(1) %at
                %never = icmp ne i32 %zero, 0
                br i1 %never, label %long, label %loop
                long:
                call void asm sideeffect "PADDING", ""()
                br label %loop
                loop:
                %count = phi i32 [%zero, %entry], [%zero, %long], [%counted, %loop]
                %total = phi i32 [%last, %entry], [%last, %long], [%result, %loop]
                %result = sub i32 %late, %total
                %counted = add i32 %count, 1
                %again = icmp ult i32 %counted, 3
                br i1 %again, label %loop, label %done
                done:
                """.replace("PADDING", "s_nop 0\\0A".repeat(4200)), lane -> word(lane, 0) - word(lane, 15));
        assertThat(listing).contains("s_get_pc_i64");
    }
}
