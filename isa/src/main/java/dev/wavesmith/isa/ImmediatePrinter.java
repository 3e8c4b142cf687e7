package dev.wavesmith.isa;

import static dev.wavesmith.isa.Printer.hex;
import static dev.wavesmith.isa.Printer.word;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Symbols.Kind;

/** The text of immediates that stand among the operands, such as {@code vmcnt(0)} and {@code hwreg(HW_REG_MODE)}. */
final class ImmediatePrinter {
    private ImmediatePrinter() {}

    static void print(InstructionSet set, Notation notation, int value, ByteSink out) {
        switch (notation) {
            case COUNT -> {
                if (value <= 64) {
                    out.decimal(value);
                } else {
                    hex(out, value);
                }
            }
            case HEX, SIGNED_HEX -> Printer.signedHex(out, value);
            case HWREG -> hardwareRegister(set, value, out);
            case MESSAGE -> message(set, value, out);
            case WAITCNT -> waitcnt(set.waitcnt(), value, out);
            case DEPCTR -> dependencies(set.symbols(Kind.DEPENDENCY), value, out);
            case DELAY -> delay(set, value, out);
            case GPR_INDEX -> indexMode(set.symbols(Kind.INDEX_MODE), value, out);
            case VERSION -> version(set, value, out);
            case EXPORT_TARGET -> named(set, Kind.EXPORT_TARGET, "invalid_target_", value, out);
            case PARAMETER -> named(set, Kind.PARAMETER, "invalid_param_", value, out);
            case ATTRIBUTE -> word(out, "attr").decimal(value >> 2).put8('.').put8("xyzw".charAt(value & 3));
            default -> out.decimal(value);
        }
    }

    /** The value's name, or else a prefix and its number. */
    static ByteSink named(InstructionSet set, Kind kind, String prefix, int value, ByteSink out) {
        String name = set.symbols(kind).name(value);
        return name != null ? word(out, name) : word(out, prefix).decimal(value);
    }

    private static void hardwareRegister(InstructionSet set, int value, ByteSink out) {
        named(set, Kind.HWREG, "", value & 63, word(out, "hwreg("));
        if (value >> 6 != 31 << 5) {
            word(word(out, ", ").decimal(value >> 6 & 31), ", ").decimal((value >> 11) + 1);
        }
        out.put8(')');
    }

    private static void message(InstructionSet set, int value, ByteSink out) {
        boolean hasOperations = set.generation.isBefore(Generation.GFX11);
        int id = value & (hasOperations ? 15 : 255);
        int operation = hasOperations ? value >> 4 & 7 : 0;
        int stream = hasOperations ? value >> 8 & 3 : 0;
        String name = set.symbols(Kind.MESSAGE).name(id);
        boolean geometry = hasOperations && (id == 2 || id == 3);
        boolean system = hasOperations && id == 15;
        String operationName = set.symbols(geometry ? Kind.GEOMETRY_OPERATION : Kind.SYSTEM_OPERATION)
                .name(operation);
        boolean hasStream = geometry && operation != 0;
        boolean validOperation =
                geometry || system ? operationName != null && (id != 2 || operation != 0) : operation == 0;
        if (name != null && validOperation && (hasStream || stream == 0)) {
            word(word(out, "sendmsg("), name);
            if (operationName != null && (geometry || system)) {
                word(word(out, ", "), operationName);
            }
            (hasStream ? word(out, ", ").decimal(stream) : out).put8(')');
        } else if (value == (id | operation << 4 | stream << 8)) {
            word(word(word(out, "sendmsg(").decimal(id), ", ").decimal(operation), ", ")
                    .decimal(stream)
                    .put8(')');
        } else {
            out.decimal(value);
        }
    }

    /** Counters that wait for nothing are left out, unless all do. */
    private static void waitcnt(Waitcnt counts, int value, ByteSink out) {
        boolean vm = counts.vm(value) != counts.maxVm();
        boolean exp = counts.exp(value) != counts.maxExp();
        boolean lgkm = counts.lgkm(value) != counts.maxLgkm();
        boolean all = !vm && !exp && !lgkm;
        int start = out.size();
        if (vm || all) {
            word(out, "vmcnt(").decimal(counts.vm(value)).put8(')');
        }
        if (exp || all) {
            word(separate(out, start, " "), "expcnt(")
                    .decimal(counts.exp(value))
                    .put8(')');
        }
        if (lgkm || all) {
            word(separate(out, start, " "), "lgkmcnt(")
                    .decimal(counts.lgkm(value))
                    .put8(')');
        }
    }

    private static ByteSink separate(ByteSink out, int start, String separator) {
        return out.size() > start ? word(out, separator) : out;
    }

    private static void dependencies(Symbols fields, int value, ByteSink out) {
        int known = 0;
        for (String name : fields.names()) {
            known |= fields.value(name);
        }
        if ((value & ~known) != 0) {
            hex(out, value);
            return;
        }
        int start = out.size();
        for (String name : fields.names()) {
            int mask = fields.value(name);
            if (value == known || (value & mask) != mask) {
                word(separate(out, start, " "), name).put8('(');
                out.decimal((value & mask) >> Integer.numberOfTrailingZeros(mask))
                        .put8(')');
            }
        }
    }

    private static void delay(InstructionSet set, int value, ByteSink out) {
        int start = out.size();
        delayPart(set.symbols(Kind.DELAY), "instid0(", value & 15, out, start);
        delayPart(set.symbols(Kind.SKIP), "instskip(", value >> 4 & 7, out, start);
        delayPart(set.symbols(Kind.DELAY), "instid1(", value >> 7 & 15, out, start);
        if (out.size() == start) {
            out.put8('0');
        }
    }

    private static void delayPart(Symbols names, String part, int value, ByteSink out, int start) {
        if (value != 0) {
            String name = names.name(value);
            String invalid = part.equals("instskip(") ? "/* invalid instskip value */" : "/* invalid instid value */";
            word(word(separate(out, start, " | "), part), name == null ? invalid : name)
                    .put8(')');
        }
    }

    private static void indexMode(Symbols modes, int value, ByteSink out) {
        int start = word(out, "gpr_idx(").size();
        for (String name : modes.names()) {
            if ((value >> modes.value(name) & 1) != 0) {
                word(separate(out, start, ","), name);
            }
        }
        out.put8(')');
    }

    private static void version(InstructionSet set, int value, ByteSink out) {
        if ((value & 0x1f00) != 0) {
            hex(out, value);
            return;
        }
        named(set, Kind.VERSION, "", value & 0xff, out);
        word(out, (value & 0x2000) != 0 ? "|UC_VERSION_W64_BIT" : "");
        word(out, (value & 0x4000) != 0 ? "|UC_VERSION_W32_BIT" : "");
        word(out, (value & 0x8000) != 0 ? "|UC_VERSION_MDP_BIT" : "");
    }
}
