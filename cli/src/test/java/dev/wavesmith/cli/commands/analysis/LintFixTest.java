package dev.wavesmith.cli.commands.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code lint --fix} must leave a program as it was but for the mends, and its file too. */
class LintFixTest {
    private static final String LOAD = "s_load_dword s2, s[0:1], 0\n";
    private static final String USE = "s_mov_b32 s3, s2\n";
    private static final String WAIT = "s_waitcnt lgkmcnt(0)\n";

    private static Invocation fix(String code) {
        return Invocation.of(code, "lint", "-mcpu=gfx1030", "--fix");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "N = 2\ns_cbranch_scc0 N\n%ss_nop 0\ns_endpgm\n",
                "a: s_cbranch_scc0 b\n.set b, a+12\n%ss_nop 0\ns_endpgm\n",
                ".long 0xbf840002\n%ss_nop 0\ns_endpgm\n",
                ".macro skip n\ns_cbranch_scc0 \\n\n.endm\nskip 2\n%ss_nop 0\ns_endpgm\n",
                "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 16\n%ss_setpc_b64 s[4:5]\ns_nop 0\ns_endpgm\n",
                "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, s9\n%ss_setpc_b64 s[4:5]\ns_endpgm\n",
                "s_getpc_b64 s[4:5]\n%ss_load_dword s6, s[4:5], 16\ns_endpgm\n.long 5\n",
                "a: %ss_nop 0\ns_endpgm\n.data\n.quad a+8\n",
                "a: %ss_nop 0\ns_endpgm\n.globl b\n.set b, a+8\n",
                "a: %s.if .-a == 4\nv_mov_b32 v0, 0\n.else\nv_mov_b32 v1, 0\n.endif\ns_endpgm\n",
                "%s.org 12\ns_endpgm\n"
            })
    void movesNoCodeAcrossACountedDistance(String rest) {
        String code = LOAD + rest.formatted(USE);
        Invocation lint = fix(code);
        assertThat(lint.out()).isEqualTo(code);
        assertThat(lint.err()).contains("1 not mended: ", "[read-before-load]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s_cbranch_scc0 a\n%sa: s_endpgm\n",
                "%ss_cbranch_scc0 1\ns_nop 0\ns_endpgm\n",
                "s_getpc_b64 s[4:5]\na: s_add_u32 s4, s4, b-a\n%ss_setpc_b64 s[4:5]\n.p2align 4\nb: s_endpgm\n",
                "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, t@rel32@lo+4\ns_addc_u32 s5, s5, t@rel32@hi+12\n%ss_endpgm\n.data\nt: .long 0\n"
            })
    void mendsWhereEveryDistanceFollows(String rest) {
        assertThat(fix(LOAD + rest.formatted(USE))).isEqualTo(new Invocation(0, LOAD + rest.formatted(WAIT + USE), ""));
    }

    @Test
    void endsAClauseWhereAWaitGoes() {
        String first = "global_load_dwordx2 v[2:3], v[0:1], off\n";
        String last = "global_load_dword v4, v[2:3], off\ns_endpgm\n";
        String wait = "s_waitcnt vmcnt(0)\n";
        assertThat(fix("s_clause 1 ; two\n" + first + last).out()).isEqualTo("s_nop 0 ; two\n" + first + wait + last);
        assertThat(fix("s_clause 2\n" + first + first + last).out())
                .isEqualTo("s_clause 1\n" + first + first + wait + last);
        String clause = "s_clause 1\nglobal_load_dword v5, v[2:3], off\n" + last;
        assertThat(fix(first + clause).out()).isEqualTo(first + wait + clause);
    }

    @Test
    void mendsOnlyTheChosenRules() {
        String code = LOAD + USE + "v_rcp_f32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm\n";
        Invocation lint = Invocation.of(code, "lint", "-mcpu=gfx942", "--fix-only=read-before-load");
        assertThat(lint.out()).isEqualTo(code.replace(USE, WAIT + USE));
        assertThat(lint.err()).contains("[transcendental-use]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void keepsTheEncoding(String name, @TempDir Path folder) throws IOException {
        Charset charset = Charset.forName(name);
        String head = "\ufeff; \u00e9\n" + LOAD;
        Path file = Files.writeString(folder.resolve("k.s"), (head + USE).replace("\n", "\r\n"), charset);
        assertThat(Invocation.of("", "lint", "-mcpu=gfx1030", "--fix", file).status())
                .isZero();
        assertThat(Files.readString(file, charset)).isEqualTo((head + WAIT + USE).replace("\n", "\r\n"));
    }

    @Test
    void keepsPermissionsAndLinksAndRefusesAReadOnlyFile(@TempDir Path folder) throws IOException {
        assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("posix"));
        Path file = Files.writeString(folder.resolve("k.s"), LOAD + USE);
        Path hard = Files.createLink(folder.resolve("hard.s"), file);
        Path soft = Files.createSymbolicLink(folder.resolve("soft.s"), file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        assertThat(Invocation.of("", "lint", "-mcpu=gfx1030", "--fix", soft).err())
                .contains("read-only");
        assertThat(file).hasContent(LOAD + USE);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-x---"));
        assertThat(Invocation.of("", "lint", "-mcpu=gfx1030", "--fix", soft).status())
                .isZero();
        assertThat(hard).hasContent(LOAD + WAIT + USE);
        assertThat(soft).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rwxr-x---");
        assertThat(folder.toFile().list()).hasSize(3);
    }
}
