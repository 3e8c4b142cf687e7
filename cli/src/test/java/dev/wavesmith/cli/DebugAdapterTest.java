package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.cli.server.Installation;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code debug --dap}. The client needs Node, with {@code @vscode/debugadapter-testsupport} on {@code NODE_PATH}. */
@Timeout(120)
class DebugAdapterTest {
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void servesTheTestClientOfVsCode(@TempDir Path root) throws IOException {
        Installation installation = Installation.in(root);
        String node = "NODE_PATH='" + System.getenv().getOrDefault("NODE_PATH", "") + "' node ";
        boolean installed = installation
                .run(node + "-e 'require(\"@vscode/debugadapter-testsupport\")'")
                .isEmpty();
        assumeTrue(
                installed || System.getenv("WAVESMITH_REQUIRE_DAP_CLIENT") != null,
                "Node or its DAP client is not installed");
        Path client = Path.of("src/test/resources/debug/client.cjs").toAbsolutePath();
        assertThat(installation.run(node + "'" + client + "' $W"))
                .isEqualTo("breakpointsStepsAndVariables\naFault\naLongLoop\n");
    }

    @Test
    void endsWithItsInput() {
        assertThat(Outcome.of(new byte[0], "debug", "--dap")).isEqualTo(new Outcome(0, "", ""));
    }

    @Test
    void takesTheLaunchOnlyFromTheClient() {
        assertThat(Outcome.of(new byte[0], "debug", "--dap", "k.s").err()).contains("launch request");
    }
}
