package dev.wavesmith.cli.commands.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.RoutineFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Choosing what {@code lint} reports, and what it follows. */
class LintControlTest {
    private static final String LOAD = "global_load_dword v2, v[0:1], off\n";
    private static final String BROKEN = LOAD + "v_rcp_f32 v3, v2\nv_add_f32 v3, v3, v3\ns_endpgm\n";

    private static Invocation lint(String code, Object... options) {
        return Invocation.of(
                code,
                Stream.concat(Stream.of("lint", "-mcpu=gfx942"), Stream.of(options))
                        .toArray());
    }

    @Test
    void turnsRulesOnAndOff() {
        assertThat(lint(BROKEN, "--only=transcendental-use").err())
                .contains("[transcendental-use]")
                .doesNotContain("[read-before-load]");
        assertThat(lint(BROKEN, "--disable=transcendental-use,read-before-load"))
                .isEqualTo(new Invocation(0, "", ""));
        assertThat(lint(BROKEN, "--disable=typo").status()).isEqualTo(2);
        assertThat(lint("", "--list-rules").out()).contains("read-before-load ");
    }

    @Test
    void warnsOfWhatItCannotDecideUnlessStrict() {
        String code = "s_load_dword s4, s[0:1], 0\ns_load_dwordx2 s[0:1], s[0:1], 8\ns_endpgm\n";
        assertThat(lint(code).status()).isZero();
        assertThat(lint(code).err()).contains("warning: ", "[xnack-replay]");
        assertThat(lint(code, "--format=json").out()).containsIgnoringWhitespaces("\"findings\":[],\"warnings\":[{");
        assertThat(lint(code, "--strict").status()).isEqualTo(1);
        assertThat(lint(code, "--fix").out()).isEqualTo(code);
    }

    @Test
    void letsACommentAllowOneFinding() {
        String allowed = BROKEN.replace("v3, v2", "v3, v2 ; lint: allow(read-before-load)")
                .replace("v_add", "// lint: allow(dpp, transcendental-use)\nv_add");
        assertThat(lint(allowed)).isEqualTo(new Invocation(0, "", ""));
        assertThat(lint(BROKEN.replace("v3, v2", "v3, v2 ; lint: allow(transcendental-use)"))
                        .err())
                .contains("[read-before-load]", "[transcendental-use]");
        assertThat(lint("s_endpgm ; lint: allow(typo)\n").err()).contains(":1:24: error: no rule is called 'typo'");
    }

    @Test
    void reportsOnlyWhatTheBaselineLacks(@TempDir Path folder) {
        Path baseline = folder.resolve("known.txt");
        assertThat(lint(BROKEN, "--write-baseline", baseline)).isEqualTo(new Invocation(0, "", ""));
        assertThat(lint("s_nop 0\n" + BROKEN, "--baseline", baseline)).isEqualTo(new Invocation(0, "", ""));
        assertThat(lint(LOAD + "v_rcp_f32 v3, v2\n" + BROKEN, "--baseline", baseline)
                        .err())
                .containsOnlyOnce("error: ");
    }

    @Test
    void foldsRepeatsAndCountsThem() {
        String code = (LOAD + "v_mov_b32 v3, v2\n").repeat(10) + "s_endpgm\n";
        assertThat(lint(code).err().lines().filter(line -> line.contains("error: ")))
                .hasSize(3);
        assertThat(lint(code).err()).contains("7 more like this");
        assertThat(lint(code, "--all").err().lines().filter(line -> line.contains("error: ")))
                .hasSize(10);
        assertThat(lint(code, "--summary").err()).containsPattern("10 +0 +1  read-before-load");
    }

    @Test
    void followsOneFunctionIntoTheNext() {
        String code = ".type a,@function\n.type b,@function\na:\n" + LOAD + "%sb:\nv_mov_b32 v3, v2\ns_endpgm\n";
        assertThat(lint(code.formatted("")).err()).contains("[read-before-load]");
        assertThat(lint(code.formatted(".size a, .-a\n")).err()).contains("runs on into the next function");
    }

    @Test
    void followsACallThroughARelocation() {
        String code = LOAD + """
                s_getpc_b64 s[4:5]
                s_add_u32 s4, s4, f@rel32@lo+4
                s_addc_u32 s5, s5, f@rel32@hi+12
                s_swappc_b64 s[30:31], s[4:5]
                s_endpgm
                .globl f
                .type f,@function
                f: v_mov_b32 v3, v2
                s_setpc_b64 s[30:31]
                """;
        assertThat(lint(code).err()).contains(":9:4: error: v2: ");
    }

    @Test
    void demanglesNamesForPeopleOnly(@TempDir Path folder) {
        Path object = folder.resolve("k.o");
        Invocation.of(
                ".type _Z5scalePf,@function\n_Z5scalePf:\n" + BROKEN,
                "mc",
                "-triple=amdgcn",
                "-mcpu=gfx942",
                "-filetype=obj",
                "-o",
                object);
        assertThat(lint("", object).err()).contains(":scale(float*):0x8: error: ");
        assertThat(lint("", "--format=json", object).out()).contains("_Z5scalePf");
    }

    @Test
    void stopsCheckingSharedCodeAgainForEachEntry() {
        String code = "s_endpgm\n.rept 2000\ns_branch shared\n.endr\nshared:\n.rept 2000\ns_nop 0\n.endr\n" + BROKEN;
        assertThat(lint(code).err()).contains("[read-before-load]", "too many entries lead here");
    }

    @Test
    void stillListsACalleeThatItFollows() {
        String code = "s_call_b64 s[4:5], .Lf\ns_endpgm\n.Lf: v_rcp_f32 v3, v2\ns_setpc_b64 s[4:5]\n";
        Source source = Source.of("k.s", code);
        List<Integer> entries = new ArrayList<>();
        RoutineFinder.forEach(
                CodeInput.assemble(source, Assembler.forSource(source, "amdgcn", "gfx942", "")),
                routine -> entries.add(routine.code().function().block(0).get(0).tag()));
        assertThat(entries).containsExactly(0, 8);
    }

    @Test
    void checksCodeInASectionThatIsNotExecutable() {
        assertThat(lint(".section mine\n" + BROKEN).err()).contains("[read-before-load]", "not executable");
    }
}
