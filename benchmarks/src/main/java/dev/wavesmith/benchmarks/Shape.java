package dev.wavesmith.benchmarks;

import java.util.Locale;

/** Families of generated modules, each of which grows in one way. A size counts IR instructions, roughly. */
enum Shape {
    /** One block of arithmetic, loads and stores. */
    LONG_BLOCK(500_000),
    /** One block in which half the instructions are multiply-adds, and no store limits the scheduler. */
    MULTIPLY_ADDS(100_000),
    /** A chain of divergent if-then diamonds. */
    MANY_BLOCKS(100_000),
    /** A chain of blocks, each of which may leave for the same phi. */
    MANY_EXITS(100_000),
    /** Loops with divergent exits, one after another. */
    MANY_LOOPS(100_000),
    /** Loops inside each other. */
    DEEP_LOOPS(8_000),
    /** Many values that are live at once, and so are spilt. */
    HIGH_PRESSURE(30_000),
    MANY_FUNCTIONS(200_000);

    private static final String OPENING = """
            define amdgpu_kernel void @kernel#(ptr addrspace(1) %p, i32 %n) {
            entry:
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %slot = getelementptr i32, ptr addrspace(1) %p, i32 %id
              %v0 = load i32, ptr addrspace(1) %slot
              br label %b0
            b0:
            """;

    // In these, # is the number of the piece and ^ that of the next.
    private static final String STRAIGHT = """
              %q# = getelementptr i32, ptr addrspace(1) %slot, i32 #
              %l# = load i32, ptr addrspace(1) %q#
              %a# = add i32 %v#, %l#
              %m# = mul i32 %a#, %n
              %s# = lshr i32 %m#, 7
              %x# = xor i32 %s#, %a#
              %c# = icmp ult i32 %x#, %l#
              %v^ = select i1 %c#, i32 %x#, i32 %m#
              %r# = getelementptr i32, ptr addrspace(1) %q#, i32 %n
              store i32 %v^, ptr addrspace(1) %r#
            """;

    private static final String PRODUCTS = """
              %q# = getelementptr float, ptr addrspace(1) %slot, i32 #
              %l# = load float, ptr addrspace(1) %q#
              %f# = bitcast i32 %v# to float
              %g# = call float @llvm.fma.f32(float %l#, float %l#, float %f#)
              %h# = call float @llvm.fma.f32(float %l#, float %l#, float 1.0)
              %i# = call float @llvm.fma.f32(float %h#, float %l#, float %g#)
              %j# = call float @llvm.fma.f32(float %h#, float %h#, float %l#)
              %k# = call float @llvm.fma.f32(float %j#, float %h#, float %i#)
              %m# = fneg float %k#
              %v^ = bitcast float %m# to i32
            """;

    private static final String DIAMOND = """
              %h# = mul i32 %v#, 31
              %k# = xor i32 %h#, #
              %c# = icmp ult i32 %k#, %n
              br i1 %c#, label %then#, label %b^
            then#:
              %q# = getelementptr i32, ptr addrspace(1) %slot, i32 %k#
              %l# = load i32, ptr addrspace(1) %q#
              %a# = add i32 %l#, %k#
              store i32 %a#, ptr addrspace(1) %slot
              br label %b^
            b^:
              %v^ = phi i32 [ %k#, %b# ], [ %a#, %then# ]
            """;

    private static final String EARLY_EXIT = """
              %h# = mul i32 %v#, 31
              %k# = lshr i32 %h#, 3
              %v^ = xor i32 %k#, #
              %c# = icmp ult i32 %v^, %n
              br i1 %c#, label %exit, label %b^
            b^:
            """;

    private static final String LOOP = """
              br label %loop#
            loop#:
              %i# = phi i32 [ 0, %b# ], [ %j#, %loop# ]
              %t# = phi i32 [ %v#, %b# ], [ %v^, %loop# ]
              %q# = getelementptr i32, ptr addrspace(1) %slot, i32 %t#
              %l# = load i32, ptr addrspace(1) %q#
              %v^ = add i32 %t#, %l#
              store i32 %v^, ptr addrspace(1) %slot
              %j# = add i32 %i#, 1
              %c# = icmp ult i32 %j#, %l#
              br i1 %c#, label %loop#, label %b^
            b^:
            """;

    private static final String LOOP_HEAD = """
              br label %b^
            b^:
              %v^ = phi i32 [ %v#, %b# ], [ %l#, %latch# ]
            """;

    private static final String LOOP_TAIL = """
              br label %latch#
            latch#:
              %q# = getelementptr i32, ptr addrspace(1) %slot, i32 %v^
              %l# = load i32, ptr addrspace(1) %q#
              store i32 #, ptr addrspace(1) %slot
              %c# = icmp ult i32 %l#, %n
              br i1 %c#, label %b^, label %after#
            after#:
            """;

    private static final String KEEP = "  %l# = load volatile i32, ptr addrspace(1) %slot\n";
    private static final String RELEASE = "  store volatile i32 %l#, ptr addrspace(1) %slot\n";

    /** The largest size that the benchmark tries. */
    final int fullSize;

    Shape(int fullSize) {
        this.fullSize = fullSize;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String module(int size) {
        StringBuilder text = new StringBuilder("declare i32 @llvm.amdgcn.workitem.id.x()\n");
        switch (this) {
            case LONG_BLOCK -> kernel(text, 0, size / 10, STRAIGHT, "");
            case MULTIPLY_ADDS -> multiplyAdds(text, size / 10);
            case MANY_BLOCKS -> kernel(text, 0, size / 10, DIAMOND, "");
            case MANY_EXITS -> earlyExits(text, size / 5);
            case MANY_LOOPS -> kernel(text, 0, size / 10, LOOP, "");
            case DEEP_LOOPS -> kernel(text, 0, size / 8, LOOP_HEAD, LOOP_TAIL);
            case HIGH_PRESSURE -> kernel(text, 0, size / 2, KEEP, RELEASE);
            case MANY_FUNCTIONS -> {
                for (int i = 0; i < size / 50; i++) {
                    kernel(text, i, 5, DIAMOND, "");
                }
            }
        }
        return text.toString();
    }

    /** A kernel of numbered pieces, and then their closing halves in reverse. */
    private static void kernel(StringBuilder text, int number, int pieces, String opening, String closing) {
        text.append(numbered(OPENING, number));
        for (int i = 0; i < pieces; i++) {
            text.append(numbered(opening, i));
        }
        for (int i = pieces - 1; i >= 0; i--) {
            text.append(numbered(closing, i));
        }
        text.append("  ret void\n}\n");
    }

    private static void multiplyAdds(StringBuilder text, int pieces) {
        text.append(numbered(OPENING, 0));
        for (int i = 0; i < pieces; i++) {
            text.append(numbered(PRODUCTS, i));
        }
        text.append(numbered("  store i32 %v#, ptr addrspace(1) %slot\n  ret void\n}\n", pieces));
    }

    private static void earlyExits(StringBuilder text, int pieces) {
        text.append(numbered(OPENING, 0));
        for (int i = 0; i < pieces; i++) {
            text.append(numbered(EARLY_EXIT, i));
        }
        text.append("  ret void\nexit:\n  %result = phi i32 [ %v0, %b0 ]");
        for (int i = 1; i < pieces; i++) {
            text.append(numbered(", [ %v#, %b# ]", i));
        }
        text.append("\n  store i32 %result, ptr addrspace(1) %slot\n  ret void\n}\n");
    }

    private static String numbered(String template, int number) {
        return template.replace("#", Integer.toString(number)).replace("^", Integer.toString(number + 1));
    }
}
