package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that pick a part of a launch, read from a launch file. */
class LaunchFileTest {
    /** In {@code k}, each workgroup of a grid that is two wide stores 1 + the global offset + {@code a} + {@code b}. */
    private static final String KERNELS = """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(i32 %a, ptr addrspace(1) %out, ptr addrspace(3) %unused, i32 %b) {
              %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
              %at = getelementptr i8, ptr addrspace(4) %hidden, i64 40
              %offset = load i32, ptr addrspace(4) %at
              %x = call i32 @llvm.amdgcn.workgroup.id.x()
              %y = call i32 @llvm.amdgcn.workgroup.id.y()
              %to = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
              %given = add i32 %a, %b
              %sum = add i32 %given, %offset
              %value = add i32 %sum, 1
              store i32 %value, ptr addrspace(1) %to
              ret void
            }
            define amdgpu_kernel void @bare(ptr addrspace(1) %out) "amdgpu-no-implicitarg-ptr" {
              ret void
            }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --zero-args                                          | 0 | out = 1 1 1 1 1 1
            --zero-args --arg b:i32=5 --arg 0:i32=2              | 0 | out = 8 8 8 8 8 8
            --zero-args --global-offset 40                       | 0 | out = 41 41 41 41 41 41
            --zero-args --workgroup 1,2 --workgroup 0            | 0 | out = 1 0 0 0 0 1
            --zero-args --workgroup 1,0..2 --check               | 0 | out = 0 1 0 1 0 0
            --zero-args --grid 2,2000000000 --workgroup 0,1      | 0 | out = 0 0 1 0 0 0
            --zero-args --grid 2,99 --workgroup 1,98             | 1 | workgroup (1,98,0)
            --zero-args --workgroup 2                            | 2 | there is no workgroup (2,0,0) in a grid of (2,3,1)
            --zero-args --workgroup 1..1                         | 2 | the range 1..1 is empty
            --zero-args --workgroup 0,0,0,0                      | 2 | takes one to three numbers or ranges
            --zero-args --workgroup 0..9999,0..9999              | 2 | at most 1048576 workgroups
            --zero-args --workgroup 0 --cooperative              | 2 | cannot run alone
            --zero-args --arg 4:i32=1                            | 2 | the kernel has no parameter 4
            --kernel bare --global-offset 1                      | 2 | bare takes no global offset
            --arg b:i32=5                                        | 2 | the kernel takes 4 arguments, not 2
            """)
    void runsWhatTheFileAndTheLineSay(String more, int status, String expected, @TempDir Path folder)
            throws IOException {
        Path source = Files.writeString(folder.resolve("k.ll"), KERNELS);
        Path launch = Files.writeString(
                folder.resolve("k.launch"), "-mcpu=gfx1100 --kernel k\n--grid 2,3 --block 1\n--arg out:out=i32:6\n");
        Outcome outcome =
                Outcome.of(new byte[0], ("run|" + source + "|@" + launch + "|" + more.replace(' ', '|')).split("\\|"));
        assertThat(outcome.out() + outcome.err()).contains(expected);
        assertThat(outcome.status()).isEqualTo(status);
    }
}
