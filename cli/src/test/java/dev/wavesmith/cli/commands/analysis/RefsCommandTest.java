package dev.wavesmith.cli.commands.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefsCommandTest {
    private static final String ASSEMBLY = """
            start:
              global_load_dwordx4 v[4:7], v[0:1], off
              v_mov_b32_e32 v50, v15 ; v5
              v_add_f32 v1, -|v5|, v2
              v_fmac_f32 v5, v1, v2
              global_store_dword v[0:1], v5, off
              global_atomic_add v[4:5], v2, off
              global_atomic_add v5, v[0:1], v2, off glc
              v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v5, v2
              /* v5
                 start */ v_add_co_u32 v0, vcc, v1, v2
              v_add_u32 v0, vcc_lo, v1
              s_add_u32 s0, s0, start@rel32@lo+4
              s_branch start.end
            .set start.end, start + 8
              buffer_atomic_add v5, off, s[0:3], 0 glc
              v_add_u32 v0, vcc, v1, v2
            """;

    private static final String TEST = """
            ; RUN: llc < %s | FileCheck -check-prefixes=GCN,GCN-NEW -DSIZE=4 %s
            ; GCN-LABEL: {{^}}twice:
            ; GCN-NEW: v_mov_b32 [[REG:v[0-9]+]], v5
            ; GCN-NEW-NEXT: v_add_f32 v5, [[REG]], [[#%x,N:SIZE+1]]
            ; twice, GCN and REG in a plain comment
            define float @twice(float %x, ptr byval(%pair) %p) #0 {
            entry:
              %twice = fadd float %x, %x
              %x2 = call i32 asm "s_nop 0\\0Av_mov_b32 v5, 0", "={v6}"()
              br label %entry
            }
            attributes #0 = { "twice" }
            """;

    /** Each reference as its line and role. */
    private static List<String> refs(String text, String... arguments) {
        Object[] all = new Object[arguments.length + 1];
        all[0] = "refs";
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return Invocation.of(text, all)
                .out()
                .lines()
                .map(line -> line.replaceFirst("[^:]*:(\\d+): ([^:]*):.*", "$1 $2"))
                .toList();
    }

    @Test
    void findsARegisterBehindSymbolsMacrosAndRepetitions() {
        String text = """
                .set acc, 4
                .macro clear first
                  v_mov_b32 v[\\first], 0
                .endm
                  clear acc
                  clear acc+1
                  v_add_f64 v[0:1], v[acc - 1 : acc], v[8:9]
                i = 2
                .rept 3
                  v_mov_b32 v0, v[i]
                  i = i + 1
                .endr
                .set acc, 9
                  v_mov_b32 v[acc], v[unknown]
                """;
        assertThat(refs(text, "v4")).containsExactly("3 def", "5 def", "7 use", "9 use", "10 use");
        assertThat(refs(text, "acc", "--only=def")).containsExactly("1 def", "13 def");
    }

    @Test
    void findsARegisterInsideRangesAndTellsWritesFromReads() {
        assertThat(refs(ASSEMBLY, "v5"))
                .containsExactly("2 def", "4 use", "5 def+use", "6 use", "7 use", "8 def", "9 def", "16 def+use");
        assertThat(refs(ASSEMBLY, "vcc")).containsExactly("11 def", "12 use", "17 def");
        assertThat(refs(ASSEMBLY, "--only=def", "v[6:9]")).containsExactly("2 def");
    }

    @Test
    void findsSymbolsAndMnemonicsAsWholeTokens() {
        assertThat(refs(ASSEMBLY, "start")).containsExactly("1 def", "13 use", "15 use");
        assertThat(refs(ASSEMBLY, "start.end")).containsExactly("14 use", "15 def");
        assertThat(refs(ASSEMBLY, "v_mov_b32")).containsExactly("3 use");
        assertThat(Invocation.of(ASSEMBLY, "refs", "lo")).isEqualTo(new Invocation(1, "", ""));
    }

    @Test
    void findsNamesInIr() {
        assertThat(refs(TEST, "twice")).containsExactly("2 def", "6 def", "8 def");
        assertThat(refs(TEST, "%twice")).containsExactly("8 def");
        assertThat(refs(TEST, "%x")).containsExactly("6 def", "8 use");
        assertThat(refs(TEST, "pair")).containsExactly("6 use");
        assertThat(refs(TEST, "entry")).containsExactly("7 def", "10 use");
        assertThat(refs(TEST, "#0")).containsExactly("6 use", "12 def");
        assertThat(refs(TEST, "fadd")).containsExactly("8 use");
        assertThat(refs(TEST, "v6")).containsExactly("9 def");
    }

    @Test
    void findsPrefixesVariablesAndRegistersInChecks() {
        assertThat(refs(TEST, "GCN")).containsExactly("1 def", "2 use");
        assertThat(refs(TEST, "GCN-NEW")).containsExactly("1 def", "3 use", "4 use");
        assertThat(refs(TEST, "REG")).containsExactly("3 def", "4 use");
        assertThat(refs(TEST, "SIZE")).containsExactly("1 def", "4 use");
        assertThat(refs(TEST, "N")).containsExactly("4 def");
        assertThat(refs(TEST, "v5")).containsExactly("3 use", "4 def", "9 def");
    }

    @Test
    void findsReferencesInObjectsAndCodeObjects(@TempDir Path folder) {
        String code = """
                s_getpc_b64 s[4:5]
                s_add_u32 s4, s4, table@rel32@lo+4
                s_addc_u32 s5, s5, table@rel32@hi+12
                s_endpgm
                .rodata
                .type table,@object
                .protected table
                .globl table
                table: .long 1
                """;
        for (String type : List.of("obj", "hsaco")) {
            Path object = folder.resolve(type);
            assertThat(Invocation.of(Invocation.kernel(code), "mc", "-filetype=" + type, "-o", object)
                            .status())
                    .isZero();
            assertThat(Invocation.of("", "refs", "table", object).out())
                    .contains("def: table:", "use: s_add_u32 s4, s4, table@rel32@lo+4");
            assertThat(Invocation.of("", "refs", "s5", object).out())
                    .contains("def: s_getpc_b64 s[4:5]", "def+use: s_addc_u32");
        }
    }
}
