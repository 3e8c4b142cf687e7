package dev.wavesmith.differential;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Outcome;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An emulated GPU with some objects linked and loaded. Its buffers have the same addresses in every rig. */
final class Rig {
    static final int BUFFERS = 4;
    static final int BUFFER_BYTES = 40 * 1024;
    static final int RECORDS_BYTES = 64 * 1536;
    static final String RECORDS = "records";
    private static final long STEP_LIMIT = 40_000;
    /** Our build may take more steps than llc's, but it must end. */
    private static final int PATIENCE = 20;
    /** For every build but the reference, since llc's unoptimised frames are much larger. */
    private static final int LARGER_STACK_BYTES = 4 * Launch.DEFAULT_STACK_BYTES;

    private final Device device;
    private final Map<String, Buffer> buffers = new HashMap<>();
    private final Map<String, Buffer> variables = new HashMap<>();
    private final Map<String, Long> symbols = new HashMap<>();
    private final long base;

    /** What a run left in memory, by the name of the buffer or variable; or why it is worth nothing. */
    record Result(Map<String, byte[]> memory, String fault, boolean raced) {
        boolean isClean() {
            return fault.isEmpty();
        }
    }

    Rig(List<CodeObject> objects) {
        CodeObject linked = CodeObject.read("linked", Linker.link(objects));
        device = new Device(linked);
        linked.elf().symbols().forEach(symbol -> symbols.put(symbol.name(), symbol.value()));
        String landmark = Builds.THEIRS + "differential.sink";
        base = Objects.requireNonNull(device.global(landmark)).address()
                - Objects.requireNonNull(symbols.get(landmark));
        for (int i = 0; i < BUFFERS; i++) {
            buffers.put(bufferName(i), device.allocate(bufferName(i), new byte[BUFFER_BYTES]));
        }
        buffers.put(RECORDS, device.allocate(RECORDS, new byte[RECORDS_BYTES]));
    }

    static String bufferName(int index) {
        return "buffer" + index;
    }

    long address(String buffer) {
        return Objects.requireNonNull(buffers.get(buffer)).address();
    }

    /** The size of a variable that is small enough to fill and compare, else 0. */
    int variableBytes(String name) {
        Buffer variable = place(Builds.THEIRS, name);
        return variable == null || variable.size() > BUFFER_BYTES ? 0 : (int) variable.size();
    }

    private @Nullable Buffer place(String prefix, String name) {
        return buffers.containsKey(name) ? buffers.get(name) : variables.computeIfAbsent(prefix + name, device::global);
    }

    /** What a run is for. */
    enum Purpose {
        REFERENCE,
        COMPARISON,
        /** Runs without the checks. */
        FINDING_FLOATS
    }

    Result run(Trial trial, Variant variant, Purpose purpose) {
        boolean isReference = purpose == Purpose.REFERENCE;
        Map<String, Buffer> places = new LinkedHashMap<>();
        trial.memory().forEach((name, contents) -> {
            // The wrapper copies LDS; the function reaches all other variables.
            Buffer place = place(
                    name.equals("differential.lds") || name.equals("differential.items")
                            ? variant.kernelPrefix()
                            : variant.prefix(),
                    name);
            if (place != null) {
                place.write(contents);
                places.put(name, place);
            }
        });
        List<KernelArgument> arguments = trial.arguments();
        if (!variant.callee().isEmpty()) {
            long callee = base + Objects.requireNonNull(symbols.get(variant.callee()));
            arguments = List.of(
                    Values.argument(callee, 8),
                    Values.argument(address(RECORDS), 8),
                    new KernelArgument.Local(Program.LDS_SLOT_BYTES));
        }
        Launch launch = new Launch(variant.kernel(), Dimensions.of(trial.items()), Dimensions.of(trial.items()))
                .arguments(arguments)
                .threads(1)
                .stackBytes(isReference ? Launch.DEFAULT_STACK_BYTES : LARGER_STACK_BYTES)
                .stepLimit(isReference ? STEP_LIMIT : STEP_LIMIT * PATIENCE)
                .check(purpose != Purpose.FINDING_FLOATS);
        try {
            Outcome outcome = device.run(launch);
            if (!outcome.findings().isEmpty()) {
                Finding finding = outcome.findings().get(0);
                boolean raced = finding.kind() == Finding.Kind.GLOBAL_RACE || finding.kind() == Finding.Kind.LDS_RACE;
                return new Result(Map.of(), describe(finding), raced);
            }
        } catch (LaunchException refusal) {
            return new Result(
                    Map.of(),
                    "cannot launch: "
                            + String.valueOf(refusal.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse(""),
                    false);
        }
        Map<String, byte[]> memory = new LinkedHashMap<>();
        places.forEach((name, place) -> memory.put(
                name,
                Arrays.copyOf(
                        place.read(), Objects.requireNonNull(trial.memory().get(name)).length)));
        return new Result(memory, "", false);
    }

    static String describe(Finding finding) {
        return finding.kind().label() + " at " + finding.site().symbol() + " ("
                + finding.site().instruction() + "): " + finding.detail();
    }
}
