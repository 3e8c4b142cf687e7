package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.InputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorTest {
    private static void assertRefused(String text, String place, String message) {
        assertThatThrownBy(() -> Samples.read(text))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("test.ll:" + place)
                .hasMessageContaining(message);
    }

    /** The body starts on line 2, and a slash stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            %y = add i32 %z, 1 / ret void                                            | 2:14 | use of undefined value '%z'
            %y = add i64 %x, 1 / ret void                                            | 2:14 | '%x' has type 'i32', but is used as 'i64'
            %y = add i64 %z, 1 / %z = add i32 %x, 1 / ret void                       | 2:14 | '%z' has type 'i32', but is used as 'i64'
            %x = add i32 1, 1 / ret void                                             | 2:1  | redefinition of '%x'
            %y = frobnicate i32 1                                                    | 2:6  | expected an instruction, found 'frobnicate'
            %y = add i32 %x, 1                                                       | 3:1  | does not end in a terminator
            %y = fadd float 0.1, 1.0 / ret void                                      | 2:17 | not a value of type 'float'
            %y = fadd i32 %x, %x / ret void                                          | 2:1  | fadd needs floating-point operands
            %y = zext i32 %x to i16 / ret void                                       | 2:1  | zext cannot convert 'i32' to 'i16'
            %y = add i32 %y, 1 / ret void                                            | 2:1  | does not dominate
            br i1 true, label %a, label %b / a: %y = add i32 1, 1 / br label %b / b: %z = add i32 %y, 1 / ret void | 5:4 | does not dominate
            br label %a / a: %y = phi i32 [0, %0], [1, %a] / ret void                | 3:4  | 2 entries, but its block has 1
            br label %a / a: %y = phi i32 [0, %a] / ret void                         | 3:4  | matches no edge
            br label %0                                                              | 2:1  | the entry block cannot be the target
            br label %nowhere                                                        | 2:10 | undefined value '%nowhere'
            ret i32 %x                                                               | 2:1  | from a function that returns 'void'
            switch i32 %x, label %a [i32 1, label %a i32 1, label %a] / a: ret void  | 2:1  | duplicate case value 1
            %y = load i32, ptr %p, align 3 / ret void                                | 2:30 | not a power of two
            %y = load atomic i32, ptr %p release, align 4 / ret void                 | 2:1  | a load cannot release
            %y = atomicrmw fadd ptr %p, i32 1 monotonic / ret void                   | 2:1  | cannot work on 'i32'
            %y = getelementptr {i8}, ptr %p, i32 0, i32 %x / ret void                | 2:1  | must be an i32 constant below 1
            %y = call i32 @llvm.fma.i32(i32 %x) / ret void                           | 2:1  | not a signature of intrinsic 'llvm.fma'
            %y = call i32 @missing() / ret void                                      | 2:15 | undefined global '@missing'
            %y = load <vscale x 2 x i32>, ptr %p / ret void                          | 2:12 | scalable vectors are not supported
            ret void, !note !7                                                       | 2:17 | undefined metadata '!7'
            """)
    void aBadBodyGetsALocatedError(String body, String place, String message) {
        assertRefused(
                "define void @f(i32 %x, ptr %p) {\n" + body.replace(" / ", "\n") + "\n}\n",
                place + ": error: ",
                message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            define amdgpu_kernel i32 @f() { ret i32 0 }      | 1:1  | a kernel must return void
            @g = global [2 x i8] c"abc"                      | 1:23 | a string of 3 bytes
            @g = global [2 x i8] [i8 1]                      | 1:22 | too few elements
            @a = alias i8, ptr @a                            | 1:1  | aliases form a cycle
            %t = type { %t } @g = global %t zeroinitializer  | 1:18 | has no size
            source_filename = "open                          | 1:19 | unterminated string
            int main() {}                                    | 1:1  | expected a top-level entity
            """)
    void aBadModuleGetsALocatedError(String text, String place, String message) {
        assertRefused(text, place + ": error: ", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @g = global | [1 x
            !0 =        | !{
            @g = global i32 | add (i32
            """)
    void nestingIsLimited(String start, String level) {
        assertRefused(start + " " + (level + " ").repeat(100_000), "1:", "nesting is deeper than");
    }
}
