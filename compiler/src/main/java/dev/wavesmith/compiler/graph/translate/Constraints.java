package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.AssemblyStatement.Holder;
import dev.wavesmith.compiler.graph.AssemblyStatement.Operand;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Uniformity;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.Names;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.ValueType;
import dev.wavesmith.isa.VgprBanks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Translates a call to inline assembly, deciding from its constraints what holds each operand. */
final class Constraints {
    private static final int WIDEST_OPERAND = 32;
    private static final int AGPRS = 256;

    private final Translation in;
    private final IrInstruction call;
    private final List<Operand> operands = new ArrayList<>();
    private final List<Node> inputs = new ArrayList<>();
    private final BitSet clobbers = new BitSet();

    /** A run of registers; the first is an operand code. */
    private record Named(int first, int count) {}

    private Constraints(Translation in, IrInstruction call) {
        this.in = in;
        this.call = call;
    }

    static Node[] translate(Translation in, IrInstruction call, InlineAssembly assembly) {
        return new Constraints(in, call).translate(assembly);
    }

    private Node[] translate(InlineAssembly assembly) {
        IrType type = call.type();
        int outputCount = type.isVoid() ? 0 : type.isStruct() ? type.count() : 1;
        String listed = assembly.constraints();
        for (String constraint : listed.isEmpty() ? new String[0] : listed.split(",", -1)) {
            int index = operands.size();
            if (constraint.startsWith("~")) {
                clobber(constraint.substring(1));
            } else if (constraint.startsWith("=") != index < outputCount
                    || index >= outputCount + call.argumentCount()) {
                throw refusal(constraint, "in this place");
            } else if (index < outputCount) {
                operands.add(output(constraint, outputType(index)));
            } else {
                operands.add(input(constraint, call.operand(index - outputCount), outputCount));
            }
        }
        if (operands.size() != outputCount + call.argumentCount()) {
            throw new UnsupportedException("inline assembly with fewer constraints than operands");
        }
        requireDistinctRegisters();
        followTies();
        AssemblyStatement statement = new AssemblyStatement(
                Names.decoded(assembly.text()),
                operands,
                clobbers,
                Names.decoded(in.signature.function().module().assembly()),
                call.offset());
        Node node = in.build.pinned(Op.SIDE_EFFECT, 0, 0, statement, inputs.toArray(Node.NO_INPUTS));
        List<Node> leaves = new ArrayList<>();
        for (int i = 0; i < outputCount; i++) {
            Operand output = operands.get(i);
            Node value = in.build.pinned(Op.CROSS_LANE, output.isMask ? Node.FLAG : output.dwords, i, output, node);
            value = output.isHighHalf ? in.build.binary(Op.LSHR, value, 16) : value;
            Collections.addAll(leaves, output.isMask ? new Node[] {value} : in.bits.split(value, outputType(i)));
        }
        return leaves.toArray(Node.NO_INPUTS);
    }

    private IrType outputType(int index) {
        return call.type().isStruct() ? call.type().member(index) : call.type();
    }

    private static UnsupportedException refusal(String constraint, String circumstance) {
        return new UnsupportedException("the constraint '" + constraint + "' " + circumstance);
    }

    /** As in LLVM, a name that is no register, such as {@code memory}, needs nothing: no code moves across assembly. */
    private void clobber(String name) {
        Named named = named(name);
        // An SGPR that only later processors have holds nothing here.
        for (int i = 0; named != null && i < named.count && exists(named.first + i, 1); i++) {
            clobbers.set(named.first + i);
        }
    }

    private Operand output(String constraint, IrType type) {
        Operand operand = new Operand();
        operand.isOutput = true;
        operand.isEarlyClobber = constraint.startsWith("=&");
        chooseRegisters(operand, constraint.substring(operand.isEarlyClobber ? 2 : 1), type, false);
        return operand;
    }

    private Operand input(String constraint, IrValue value, int outputCount) {
        Operand operand = new Operand();
        IrType type = value.type();
        if (type.isAggregate()) {
            throw refusal(constraint, "for " + type);
        }
        if (value instanceof GlobalValue global
                && isSymbol(global)
                && (constraint.equals("i") || constraint.equals("X"))) {
            operand.symbol = Names.decoded(global.name());
            return operand;
        }
        Node bits = in.bits.join(in.leaves(value), type);
        int tiedTo = number(constraint);
        if (tiedTo >= 0 && tiedTo < outputCount && outputType(tiedTo).bits() + 31 >> 5 >= bits.dwords) {
            Operand output = operands.get(tiedTo);
            bits = output.isMask ? bits : in.integers.extend(bits, 32 * bits.dwords, output.dwords, false);
            operand.isNarrow = output.isNarrow;
            operand.namesHalf = output.namesHalf;
            operand.isHighHalf = output.isHighHalf;
            operand.tiedTo = tiedTo;
            operand.holder = output.holder;
            operand.dwords = output.dwords;
            operand.isMask = output.isMask;
        } else if (value instanceof Constant && bits.isConstant() && takesImmediate(constraint, bits.immediate, type)) {
            int unused = 64 - (int) Math.min(64, Math.max(type.bits(), 2));
            operand.immediate = bits.immediate << unused >> unused;
            return operand;
        } else {
            chooseRegisters(operand, constraint, type, !Uniformity.isCertain(bits, in.build.block()));
        }
        inputs.add(operand.isMask ? in.leaf(value) : operand.isHighHalf ? in.build.binary(Op.SHL, bits, 16) : bits);
        return operand;
    }

    /** Whether the assembler knows it by its name in the IR. */
    private static boolean isSymbol(GlobalValue global) {
        return global.linkage() != Linkage.PRIVATE && global.addressSpace() != AddressSpace.LOCAL;
    }

    private boolean takesImmediate(String constraint, long bits, IrType type) {
        long value = type.bits() == 16 ? (short) bits : bits;
        ValueType asFloat = type.bits() == 64 ? ValueType.F64 : type.bits() == 16 ? ValueType.F16 : ValueType.F32;
        boolean isSmall = value >= -16 && value <= 64;
        return switch (constraint) {
            case "I" -> isSmall;
            case "J" -> value == (short) value;
            case "A" -> isSmall || in.machine.isInline(bits, asFloat);
            case "B" -> value == (int) value;
            case "C" -> isSmall || type.bits() <= 32 || value >>> 32 == 0;
            case "^DA" ->
                in.machine.isInline(bits << 32 >> 32, ValueType.F32) && in.machine.isInline(bits >> 32, ValueType.F32);
            case "^DB", "X" -> true;
            default -> constraint.indexOf('{') < 0 && (constraint.indexOf('i') >= 0 || constraint.indexOf('n') >= 0);
        };
    }

    private void chooseRegisters(Operand operand, String constraint, IrType type, boolean mayDiverge) {
        int brace = constraint.indexOf('{');
        if (type.isAggregate() || type.bits() > 32 * WIDEST_OPERAND || constraint.indexOf('*') >= 0) {
            throw refusal(constraint, "for " + type);
        }
        Named named = brace < 0 ? null : named(constraint.substring(brace));
        operand.isNarrow = type.bits() == 16;
        operand.isHighHalf = constraint.endsWith(".h}");
        operand.namesHalf = operand.isHighHalf || constraint.endsWith(".l}");
        if (operand.namesHalf && (!operand.isNarrow || named == null || !Operands.isVgpr(named.first))) {
            throw refusal(constraint, "for " + type);
        }
        if (named != null) {
            int first = named.first;
            boolean isScalar = Operands.isSgpr(first) || first == Operands.VCC || first == Operands.VCC_HI;
            operand.register = first;
            operand.holder = Operands.isVgpr(first)
                    ? Holder.VGPR
                    : Operands.isAgpr(first) ? Holder.AGPR : isScalar ? Holder.SGPR : Holder.SPECIAL;
        } else {
            operand.holder = holder(constraint, mayDiverge);
        }
        operand.isMask = type == IrType.I1 && operand.holder == Holder.SGPR;
        operand.dwords = operand.isMask ? in.machine.maskDwords() : Integers.dwords(type.bits());
        if (named != null && Operands.isVgpr(named.first) && VgprBanks.bank(named.first) != 0) {
            throw refusal(constraint, "for an operand, which assembly can name only below v256,");
        }
        if (named != null
                && (!exists(named.first, operand.dwords) || named.count > 1 && named.count < operand.dwords)) {
            throw refusal(
                    constraint, "for " + type + " on " + in.machine.target().name());
        }
    }

    private Holder holder(String constraint, boolean mayDiverge) {
        boolean isClass = constraint.indexOf('{') < 0;
        boolean takesScalar = isClass && (constraint.indexOf('s') >= 0 || constraint.indexOf('r') >= 0);
        if (isClass
                && (constraint.indexOf('v') >= 0 && (mayDiverge || !takesScalar)
                        || constraint.equals("^VA")
                        || constraint.equals("X"))) {
            return Holder.VGPR;
        }
        if (takesScalar) {
            return Holder.SGPR;
        }
        if (constraint.equals("a") && in.machine.has(Feature.MAI)) {
            return Holder.AGPR;
        }
        throw refusal(constraint, "for this operand on " + in.machine.target().name());
    }

    private boolean exists(int first, int dwords) {
        int end = Operands.number(first) + dwords;
        if (Operands.isVector(first)) {
            return end <= vectorRegisters(first);
        }
        if (Operands.isSgpr(first)) {
            return end <= in.machine.target().addressableSgprs();
        }
        return dwords <= (first == Operands.VCC || first == Operands.EXEC || first == Operands.FLAT_SCRATCH ? 2 : 1);
    }

    /** Reads {@code {v3}}, {@code {s[4:7]}} and the names of special registers. */
    private @Nullable Named named(String braced) {
        if (braced.length() < 4 || !braced.startsWith("{") || !braced.endsWith("}")) {
            return null;
        }
        String name = braced.substring(1, braced.length() - 1).toLowerCase(Locale.ROOT);
        return switch (name) {
            case "vcc" -> new Named(Operands.VCC, 2);
            case "vcc_lo" -> new Named(Operands.VCC, 1);
            case "vcc_hi" -> new Named(Operands.VCC_HI, 1);
            case "exec" -> new Named(Operands.EXEC, 2);
            case "exec_lo" -> new Named(Operands.EXEC, 1);
            case "exec_hi" -> new Named(Operands.EXEC_HI, 1);
            case "m0" -> new Named(Operands.M0, 1);
            case "scc" -> new Named(Operands.SCC, 1);
            default ->
                numbered(
                        in.machine.target().true16()
                                        && (name.endsWith(".l") || name.endsWith(".h"))
                                        && name.length() > 3
                                ? name.substring(0, name.length() - 2)
                                : name);
        };
    }

    private @Nullable Named numbered(String name) {
        int file = "sva".indexOf(name.charAt(0));
        String range =
                name.charAt(1) == '[' && name.endsWith("]") ? name.substring(2, name.length() - 1) : name.substring(1);
        int colon = range.indexOf(':');
        int low = number(colon < 0 ? range : range.substring(0, colon));
        int high = number(range.substring(colon + 1));
        int first = file == 0 ? Operands.SGPR0 : file == 1 ? Operands.VGPR0 : Operands.AGPR0;
        int limit = file == 0 ? Operands.VCC : vectorRegisters(first);
        return file < 0 || low < 0 || high < low || high >= limit ? null : new Named(first + low, high - low + 1);
    }

    /** How many registers the file of this VGPR or AGPR has. */
    private int vectorRegisters(int operand) {
        return Operands.isVgpr(operand)
                ? Operands.vgprLimit(in.machine.target()) - Operands.VGPR0
                : in.machine.has(Feature.MAI) ? AGPRS : 0;
    }

    /** A short run of digits, or else -1. */
    private static int number(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return -1;
            }
        }
        return text.isEmpty() || text.length() > 4 ? -1 : Integer.parseInt(text);
    }

    private void requireDistinctRegisters() {
        BitSet written = new BitSet();
        BitSet read = new BitSet();
        for (Operand operand : operands) {
            BitSet taken = operand.isOutput ? written : read;
            if (operand.register != Operands.OFF) {
                if (!taken.get(operand.register, operand.register + operand.dwords)
                        .isEmpty()) {
                    throw new UnsupportedException("inline assembly with two inputs or two outputs in one register");
                }
                taken.set(operand.register, operand.register + operand.dwords);
            }
        }
    }

    private void followTies() {
        for (Operand operand : operands) {
            if (operand.tiedTo >= 0) {
                operand.register = operands.get(operand.tiedTo).register;
            }
        }
    }
}
