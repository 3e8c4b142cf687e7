package dev.wavesmith.assembler.instruction;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Symbols;
import dev.wavesmith.isa.Symbols.Kind;
import dev.wavesmith.isa.Waitcnt;
import java.util.List;

/** Immediates that stand among the operands, such as {@code vmcnt(0)}, {@code hwreg(HW_REG_MODE)} and a branch's target. */
final class ImmediateParser {
    private static final List<String> HWREG_FIELDS = List.of("id", "offset", "size");
    private static final List<String> VERSION_BITS =
            List.of("UC_VERSION_W64_BIT", "UC_VERSION_W32_BIT", "UC_VERSION_MDP_BIT");

    private final InstructionSet set;
    private final Cursor in;

    ImmediateParser(InstructionSet set, Cursor in) {
        this.set = set;
        this.in = in;
    }

    int parse(Draft draft, Field field) {
        return switch (field.notation()) {
            case BRANCH -> branch(draft);
            case WAITCNT -> in.isWordBefore('(') ? waitcnt() : bits16();
            case DELAY -> in.isWordBefore('(') ? delay() : bits16();
            case DEPCTR -> in.isWordBefore('(') ? dependencies() : bits16();
            case HWREG -> hardwareRegister();
            case MESSAGE -> in.acceptWord("sendmsg", '(') ? message() : unsigned16();
            case GPR_INDEX -> in.acceptWord("gpr_idx", '(') ? indexMode() : in.inRange("the index mode", 0, 15);
            case VERSION -> in.startsWith(in.at, "UC_VERSION_") ? version() : bits16();
            case EXPORT_TARGET -> symbol(Kind.EXPORT_TARGET, "an export target");
            case PARAMETER -> symbol(Kind.PARAMETER, "an interpolation parameter");
            case ATTRIBUTE -> attribute();
            case SIGNED_HEX -> in.inRange("the offset", Integer.MIN_VALUE, Integer.MAX_VALUE);
            default -> field.isUnsigned() || field.notation() == Notation.OPTIONAL_COUNT ? unsigned16() : bits16();
        };
    }

    private int bits16() {
        return in.inRange("a 16-bit immediate", Short.MIN_VALUE, 0xffff) & 0xffff;
    }

    private int unsigned16() {
        return in.inRange("this immediate", 0, 0xffff);
    }

    private int branch(Draft draft) {
        int start = in.at;
        if (new RegisterParser(in).startsHere()) {
            throw in.expected("a label or an offset");
        }
        in.value(false);
        if (in.pending != null) {
            if (in.pending instanceof Expression && !(in.pending instanceof Symbol)) {
                throw new SyntaxException(start, "a branch takes a label, or an offset that is known here");
            }
            draft.unresolved = in.pending;
            return 0;
        }
        in.at = start;
        return in.inRange("a branch offset", Short.MIN_VALUE, 0xffff) & 0xffff;
    }

    /** A name of one kind, which must be there. */
    int symbol(Kind kind, String what) {
        Symbols symbols = set.symbols(kind);
        String name = in.peekWord();
        int value = symbols.value(name);
        if (value < 0) {
            throw in.expected(what + " of " + set.target().name() + Spelling.suggestion(name, symbols.names()));
        }
        in.moveTo(in.wordEnd());
        return value;
    }

    /** A name if one with this prefix stands here, or else a number. */
    private int symbolOrNumber(Kind kind, String prefix, String what, int most) {
        return in.startsWith(in.at, prefix) ? symbol(kind, what) : in.inRange(what, 0, most);
    }

    /** Moves past the separator between two counters, and says whether another follows. */
    private boolean anotherCounter() {
        return in.accept('&') || in.accept(',') || !in.atEnd();
    }

    private int waitcnt() {
        Waitcnt counts = set.waitcnt();
        int vm = -1;
        int exp = -1;
        int lgkm = -1;
        do {
            if (in.startsWith(in.at, "vmcnt")) {
                vm = count("vmcnt", counts.maxVm());
            } else if (in.startsWith(in.at, "lgkmcnt")) {
                lgkm = count("lgkmcnt", counts.maxLgkm());
            } else if (in.startsWith(in.at, "expcnt")) {
                exp = count("expcnt", counts.maxExp());
            } else {
                throw in.expected("vmcnt, expcnt or lgkmcnt");
            }
        } while (anotherCounter());
        return counts.pack(vm, exp, lgkm);
    }

    private int count(String name, int most) {
        in.at += name.length();
        boolean saturates = in.acceptWord("_sat");
        in.moveTo(in.at);
        in.expect('(');
        int value = saturates ? (int) Math.min(in.absolute() & Long.MAX_VALUE, most) : in.inRange(name, 0, most);
        in.expect(')');
        return value;
    }

    private int dependencies() {
        Symbols fields = set.symbols(Kind.DEPENDENCY);
        int value = 0;
        int given = 0;
        do {
            int start = in.at;
            String name = in.peekWord();
            int mask = symbol(Kind.DEPENDENCY, "a dependency counter");
            if ((given & mask) != 0) {
                throw new SyntaxException(start, name + " is given twice");
            }
            int shift = Integer.numberOfTrailingZeros(mask);
            in.expect('(');
            value |= in.inRange(name, 0, mask >> shift) << shift;
            in.expect(')');
            given |= mask;
        } while (anotherCounter());
        for (String name : fields.names()) {
            value |= fields.value(name) & ~given;
        }
        return value;
    }

    private int delay() {
        int value = 0;
        do {
            if (in.acceptWord("instskip", '(')) {
                value |= symbol(Kind.SKIP, "a skip count") << 4;
            } else if (in.acceptWord("instid0", '(')) {
                value |= symbol(Kind.DELAY, "a dependency");
            } else if (in.acceptWord("instid1", '(')) {
                value |= symbol(Kind.DELAY, "a dependency") << 7;
            } else {
                throw in.expected("instid0(...), instskip(...) or instid1(...)");
            }
            in.expect(')');
        } while (in.accept('|'));
        return value;
    }

    private int hardwareRegister() {
        int[] parts = {0, 0, 32};
        if (in.acceptWord("hwreg", '(')) {
            parts[0] = hardwareRegisterPart(0);
            if (in.accept(',')) {
                parts[1] = hardwareRegisterPart(1);
                in.expect(',');
                parts[2] = hardwareRegisterPart(2);
            }
            in.expect(')');
        } else if (in.accept('{')) {
            int given = 0;
            while (!in.accept('}')) {
                if (given != 0) {
                    in.expect(',');
                }
                int part = HWREG_FIELDS.indexOf(in.peekWord());
                if (part < 0 || (given >> part & 1) != 0) {
                    throw in.expected("id, offset or size, each at most once");
                }
                given |= 1 << part;
                in.moveTo(in.wordEnd());
                in.expect(':');
                parts[part] = hardwareRegisterPart(part);
            }
        } else {
            return unsigned16();
        }
        return parts[0] | parts[1] << 6 | (parts[2] - 1) << 11;
    }

    private int hardwareRegisterPart(int part) {
        if (part == 0) {
            return symbolOrNumber(Kind.HWREG, "HW_REG_", "a hardware register", 63);
        }
        return part == 1 ? in.inRange("the bit offset", 0, 31) : in.inRange("the bit count", 1, 32);
    }

    /** A message given by name must have the operation and stream that go with it; one given by number need only fit. */
    private int message() {
        boolean old = set.target().generation().isBefore(Generation.GFX11);
        boolean named = in.startsWith(in.at, "MSG_");
        int id = symbolOrNumber(Kind.MESSAGE, "MSG_", "a message", old ? 15 : 255);
        boolean geometry = old && (id == 2 || id == 3);
        boolean hasOperations = geometry || (old && id == 15);
        int operation = 0;
        int stream = 0;
        if (in.accept(',')) {
            int start = in.at;
            if (named && !hasOperations) {
                throw in.error("this message takes no operation");
            }
            Kind kind = geometry ? Kind.GEOMETRY_OPERATION : Kind.SYSTEM_OPERATION;
            boolean symbolic = in.startsWith(start, "GS_OP_") || in.startsWith(start, "SYSMSG_OP_");
            operation = symbolic && hasOperations ? symbol(kind, "an operation") : in.inRange("the operation", 0, 7);
            if (named && (set.symbols(kind).name(operation) == null || (id == 2 && operation == 0))) {
                throw new SyntaxException(start, "this message has no such operation");
            }
            if (in.accept(',')) {
                if (named && (!geometry || operation == 0)) {
                    throw in.error("this operation takes no stream");
                }
                stream = in.inRange("the stream", 0, 3);
            }
        } else if (named && hasOperations) {
            throw in.expected("',' and the message's operation");
        }
        in.expect(')');
        return id | operation << 4 | stream << 8;
    }

    private int indexMode() {
        int modes = 0;
        if (in.accept(')')) {
            return 0;
        }
        do {
            int start = in.at;
            int bit = 1 << symbol(Kind.INDEX_MODE, "an index mode");
            if ((modes & bit) != 0) {
                throw new SyntaxException(start, "this index mode is given twice");
            }
            modes |= bit;
        } while (in.accept(','));
        in.expect(')');
        return modes;
    }

    private int version() {
        int value = 0;
        do {
            int bit = VERSION_BITS.indexOf(in.peekWord());
            if (bit >= 0) {
                in.moveTo(in.wordEnd());
            }
            value |= bit >= 0 ? 0x2000 << bit : symbolOrNumber(Kind.VERSION, "UC_", "a version", 0xffff);
        } while (in.accept('|'));
        return value;
    }

    private int attribute() {
        int next = in.at + 4;
        int number = 0;
        while (Cursor.isDigit(in.charAt(next)) && number < 100) {
            number = 10 * number + in.charAt(next++) - '0';
        }
        int channel = "xyzw".indexOf(in.charAt(next + 1));
        if (!in.startsWith(in.at, "attr")
                || next == in.at + 4
                || in.charAt(next) != '.'
                || channel < 0
                || next + 2 != in.wordEnd()
                || number > 32) {
            throw in.expected("an attribute from attr0.x to attr32.w");
        }
        in.moveTo(next + 2);
        return number << 2 | channel;
    }
}
