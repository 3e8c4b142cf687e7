package dev.wavesmith.compiler.machine.schedule;

import static dev.wavesmith.compiler.machine.ProcedureText.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.ProcedureText;
import dev.wavesmith.compiler.machine.ProcedureVerifier;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulingTest {
    private static final RegisterTargets TARGETS = new RegisterTargets(Target.of("gfx942"), 256, 0, 0, 96, 8);
    private static final String MFMA = "v_mfma_f32_16x16x16_f16";
    private static final String START = "b0:\n %v0 %v1 %v2 %v3 = entry !ordered\n";

    private static Procedure scheduled(String body, int vgprs) {
        Procedure procedure = ProcedureText.read("gfx942", START + body);
        Pressure pressure = new Pressure(procedure);
        PressureRelief.run(procedure, pressure, TARGETS);
        new LatencyHiding(procedure, pressure, TARGETS).run(TARGETS, vgprs);
        ProcedureVerifier.verify(procedure, true);
        return procedure;
    }

    private static List<String> order(String body) {
        return keys(scheduled(body, 256).blocks.get(0)).stream()
                .filter(key -> !List.of("entry", "copy", "hint").contains(key))
                .toList();
    }

    private static int vgprs(Procedure procedure) {
        return new Pressure(procedure).peak(Bank.VECTOR);
    }

    /** Adds the product of two pairs to the four registers from {@code old} on. */
    private static String product(int result, int old, int a, int b) {
        String own = "%v" + result + ".." + (result + 3);
        return own + " = copy " + (old < 0 ? "0 0 0 0" : "%v" + old + ".." + (old + 3)) + "\n dst(" + own + ") = "
                + MFMA + " src0(%v" + a + " %v" + (a + 1) + ") src1(%v" + b + " %v" + (b + 1) + ") src2(" + own + ")\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            global_store_b32 addr(%v0 %v1) data0(%v4) !global,4          | false
            global_store_b32 addr(%v0 %v1) data0(%v4) !global,4,1,0      | true
            global_store_b32 addr(%v0 %v1) data0(%v4) !global,4,1,4      | false
            ds_store_b32 addr(%v0) data0(%v4) !lds,4                     | true
            flat_store_b32 addr(%v0 %v1) data0(%v4) !flat,4              | false
            s_barrier !ordered                                           | false
            s_waitcnt !ordered                                           | false
            """)
    void aLoadRisesOnlyPastWhatCannotWriteItsBytes(String obstacle, boolean passes) {
        List<String> order = order("dst(%v4) = v_add_f32 src0(%v2) src1(%v3)\n" + obstacle + """

                dst(%v5) = global_load_b32 addr(%v0 %v1) !global,4,1,4
                return s_endpgm %v4 %v5 !ordered
                """);
        assertThat(order.indexOf("global_load_b32") < order.indexOf(obstacle.substring(0, obstacle.indexOf(' '))))
                .isEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s_barrier !ordered                  | true
            hint !barrier,1,0,0                 | true
            hint !barrier,2,0,0                 | true
            hint !barrier,4,0,0                 | false
            hint !barrier,0,0,0                 | false
            s_setprio !ordered                  | false
            s_mov_b64 dst=exec src0=#128 !ordered | false
            """)
    void arithmeticFillsAStallUnlessSomethingKeepsItOut(String obstacle, boolean passes) {
        List<String> order = order("""
                dst(%v4) = ds_load_b32 addr(%v0) !lds,4
                ds_store_b32 addr(%v1) data0(%v4) !lds,4
                """ + obstacle + """

                dst(%v5) = v_mul_f32 src0(%v2) src1(%v3)
                return s_endpgm %v5 !ordered
                """);
        assertThat(order.indexOf("v_mul_f32") < order.indexOf("ds_store_b32")).isEqualTo(passes);
    }

    @Test
    void vectorWorkFillsTheShadowOfMatrixInstructions() {
        String body = "dst(%v4) = v_mul_f32 src0(%v2) src1(%v3)\n"
                + "dst(%v5) = v_mul_f32 src0(%v4) src1(%v3)\n"
                + "dst(%v10..13) = " + MFMA + " src0(%v0 %v1) src1(%v2 %v3) src2=#128\n"
                + product(20, 10, 0, 2)
                + "return s_endpgm %v5 %v20..23 !ordered";
        assertThat(order(body)).containsExactly(MFMA, "v_mul_f32", "v_mul_f32", MFMA, "s_endpgm");
    }

    @Test
    void groupsAlternateAsTheirHintsSay() {
        StringBuilder body = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            body.append("dst(%v" + (4 + i) + ") = ds_load_b32 addr(%v0) !lds,4\n");
        }
        body.append(product(10, -1, 0, 2)).append(product(20, 10, 0, 2));
        body.append("hint !group,8,1,0\n hint !group,256,2,0\n".repeat(2));
        String load = "ds_load_b32";
        assertThat(order(body + "return s_endpgm %v4..7 %v20..23 !ordered"))
                .containsExactly(MFMA, load, load, MFMA, load, load, "s_endpgm");
    }

    /** Sixteen tiles, each through four steps, with all 32 factors loaded first. */
    private static String tiledProduct() {
        StringBuilder body = new StringBuilder();
        for (int factor = 0; factor < 32; factor++) {
            body.append(
                    "dst(%v" + (100 + 2 * factor) + ".." + (101 + 2 * factor) + ") = ds_load_b64 addr(%v0) !lds,8\n");
        }
        StringBuilder results = new StringBuilder();
        StringBuilder sums = new StringBuilder();
        for (int tile = 0; tile < 16; tile++) {
            int first = 200 + 20 * tile;
            sums.append("%v" + first + ".." + (first + 3) + " = entry !ordered\n");
            for (int step = 0; step < 4; step++) {
                body.append(product(
                        first + 4 * step + 4,
                        first + 4 * step,
                        100 + 8 * (tile / 4) + 2 * step,
                        132 + 8 * (tile % 4) + 2 * step));
            }
            results.append(" %v" + (first + 16) + ".." + (first + 19));
        }
        return sums + body.toString() + "return s_endpgm" + results + " !ordered";
    }

    @Test
    void aProductIsWalkedByTheFactorsThatItsTilesShare() {
        // The sums, an address, one row of factors and one more.
        assertThat(vgprs(scheduled(tiledProduct(), 0))).isLessThanOrEqualTo(64 + 1 + 8 + 2);
    }

    @ParameterizedTest
    @CsvSource({"78", "80", "84"})
    void loadsStartEarlyWithinTheLimit(int limit) {
        assertThat(vgprs(scheduled(tiledProduct(), limit))).isBetween(limit - 3, limit);
    }

    @Test
    void aLongVectorIsWorkedOffElementByElement() {
        int length = 5000;
        StringBuilder body = new StringBuilder();
        for (int i = 0; i < length; i++) {
            body.append("dst(%v" + (10 + i) + ") = v_mul_f32 src0(%v0) src1(%v1)\n");
        }
        for (int i = 0; i < length; i++) {
            body.append("dst(%v" + (10 + length + i) + ") = v_fma_f32 src0(%v" + (10 + i) + ") src1(%v2) src2(%v"
                    + (i == 0 ? 3 : 9 + length + i) + ")\n");
        }
        assertThat(vgprs(scheduled(body + "return s_endpgm %v" + (9 + 2 * length) + " !ordered", 256)))
                .isLessThan(12);
    }
}
