package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One of an intrinsic's {@link Intrinsic#lowerings}, parsed. {@code docs/intrinsics.md} describes the words.
 *
 * @param isPlain whether it is vector arithmetic with sources only
 * @param repeats whether the instruction runs once for each dword of the value
 * @param arguments where each of the call's arguments goes
 */
record InstructionChoice(boolean isPlain, boolean repeats, String key, List<Use> arguments, List<Setting> settings) {
    /** What becomes of an argument. */
    sealed interface Use {}

    /** It is an operand, which the instruction may update. */
    record Operand(Role role, boolean isUpdated) implements Use {}

    /** The constant picks the part of the source that starts at this multiple of it. */
    record Shift(int step) implements Use {}

    /** It is the address of this many bytes for each lane, and gets the addressing modes of a load. */
    record Address(int bytes) implements Use {}

    /** The constant's low bits go to the first of these places that the instruction has. */
    record Constant(int bits, List<Place> places) implements Use {}

    /** It is no operand with a role of its own. */
    enum Other implements Use {
        M0,
        POLICY,
        /** The flag changes the sign of each float in the next argument. */
        NEGATES,
        ZERO,
        ANY
    }

    /** A whole modifier, or else runs of bits that each take the whole value. */
    record Place(Modifier modifier, List<List<Bit>> runs) {}

    record Bit(Modifier modifier, int index) {}

    record Setting(Modifier modifier, int value) {}

    private static final String ADDRESS = "address";
    private static final String SHIFT = "shift";
    private static final Map<String, List<InstructionChoice>> PARSED = new ConcurrentHashMap<>();

    static List<InstructionChoice> of(IntrinsicCall call) {
        List<InstructionChoice> choices = PARSED.get(call.name);
        if (choices == null) {
            choices = new ArrayList<>();
            for (List<String> words : call.instruction.intrinsicDefinition().lowerings()) {
                choices.add(parse(words));
            }
            if (!choices.isEmpty()) {
                PARSED.put(call.name, choices);
            }
        }
        return choices;
    }

    static InstructionChoice parse(List<String> words) {
        boolean isPlain = words.get(0).equals("plain");
        boolean repeats = words.get(0).equals("each");
        int key = isPlain || repeats ? 1 : 0;
        List<Use> arguments = new ArrayList<>();
        List<Setting> settings = new ArrayList<>();
        for (String word : words.subList(key + 1, words.size())) {
            int equals = word.indexOf('=');
            if (equals < 0) {
                arguments.add(use(word));
            } else {
                settings.add(
                        new Setting(modifier(word.substring(0, equals)), Integer.parseInt(word.substring(equals + 1))));
            }
        }
        return new InstructionChoice(isPlain, repeats, words.get(key), arguments, settings);
    }

    private static Use use(String word) {
        boolean isUpdated = word.startsWith("+");
        String bare = isUpdated ? word.substring(1) : word;
        return switch (bare) {
            case "dst", "src0", "src1", "src2", "src3", "src4", "addr", "data0", "data1" ->
                new Operand(Role.valueOf(bare.toUpperCase(Locale.ROOT)), isUpdated);
            case "m0", "policy", "negates", "zero", "any" -> Other.valueOf(bare.toUpperCase(Locale.ROOT));
            default -> {
                if (word.startsWith(ADDRESS)) {
                    yield new Address(Integer.parseInt(word.substring(ADDRESS.length())));
                }
                yield word.startsWith(SHIFT)
                        ? new Shift(Integer.parseInt(word.substring(SHIFT.length())))
                        : constant(word);
            }
        };
    }

    private static Constant constant(String word) {
        String[] parts = word.split(":", -1);
        List<Place> places = new ArrayList<>();
        for (String place : parts[0].split("\\|", -1)) {
            List<List<Bit>> runs = new ArrayList<>();
            for (String run : place.contains(".") ? place.split("&", -1) : new String[0]) {
                runs.add(bits(run));
            }
            places.add(new Place(modifier(place), runs));
        }
        return new Constant(parts.length > 1 ? Integer.parseInt(parts[1]) : Integer.SIZE, places);
    }

    private static List<Bit> bits(String run) {
        List<Bit> bits = new ArrayList<>();
        Modifier modifier = modifier(run);
        for (String bit : run.split(",", -1)) {
            modifier = bit.contains(".") ? modifier(bit) : modifier;
            bits.add(new Bit(modifier, bit.charAt(bit.length() - 1) - '0'));
        }
        return bits;
    }

    private static Modifier modifier(String word) {
        int dot = word.indexOf('.');
        return Modifier.valueOf((dot < 0 ? word : word.substring(0, dot)).toUpperCase(Locale.ROOT));
    }
}
