package dev.wavesmith.api;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One machine instruction. A dual-issue pair counts as one: it has the first mnemonic, and the operands of both. */
public final class DecodedInstruction {
    private static final int DWORD = 4;

    private final long address;
    private final @Nullable Instruction instruction;
    private final byte[] bytes;

    DecodedInstruction(long address, @Nullable Instruction instruction, byte[] code, int offset) {
        this.address = address;
        this.instruction = instruction;
        bytes = Arrays.copyOfRange(code, offset, offset + (instruction == null ? DWORD : instruction.size()));
    }

    /** Returns its address in a linked code object, or else its offset in its section or array. */
    public long address() {
        return address;
    }

    /** Returns its length in bytes. */
    public int size() {
        return bytes.length;
    }

    /** Returns its encoding. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns false for a dword that is no instruction. Its mnemonic is {@code .long}, and it has no operands. */
    public boolean isValid() {
        return instruction != null;
    }

    /** Returns its name on this processor, without a suffix for the encoding, such as {@code v_add_f32}. */
    public String mnemonic() {
        return instruction == null ? ".long" : instruction.opcode().mnemonic();
    }

    /** Returns the registers that it reads, named or not. */
    public List<RegisterRange> reads() {
        return registers(false);
    }

    /** Returns the registers that it writes, named or not. */
    public List<RegisterRange> writes() {
        return registers(true);
    }

    private List<RegisterRange> registers(boolean written) {
        RegisterList all = new RegisterList();
        if (instruction != null) {
            instruction.listRegisters(all);
        }
        List<RegisterRange> ranges = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            RegisterRange range = RegisterRange.of(all.first(i), all.dwords(i));
            if ((written ? all.isWritten(i) : all.isRead(i)) && !ranges.contains(range)) {
                ranges.add(range);
            }
        }
        return List.copyOf(ranges);
    }

    /** Returns the bits of each source that is an inline constant or a literal, zero-extended from the operand's width. */
    public List<Long> constants() {
        List<Long> constants = new ArrayList<>();
        for (Instruction half = instruction; half != null; half = half.dualY()) {
            for (Field field : half.opcode().fields()) {
                int code = field.isOperand() ? half.get(field.role()) : Operands.OFF;
                if (Operands.isInlineConstant(code) || Operands.isLiteral(code)) {
                    constants.add(bits(half, code, field.type()));
                }
            }
        }
        return List.copyOf(constants);
    }

    private static long bits(Instruction half, int code, ValueType type) {
        long bits = Operands.isLiteral(code) ? half.literal64() : Operands.constantBits(code, type);
        if (type.elementBits() == Long.SIZE) {
            return code == Operands.LITERAL && type == ValueType.F64 ? bits << Integer.SIZE : bits;
        }
        return bits & (type.isHalf() ? 0xffff : 0xffffffffL);
    }

    /** Returns the values of the modifiers that have names in assembly, such as {@code offset} or {@code glc}, set or not. */
    public Map<String, Integer> modifiers() {
        Map<String, Integer> modifiers = new LinkedHashMap<>();
        if (instruction != null) {
            for (Field field : instruction.opcode().fields()) {
                String name = field.isOperand() ? "" : field.modifier() == Modifier.OFFSET ? "offset" : field.name();
                if (!name.isEmpty()) {
                    modifiers.put(name, instruction.get(field.modifier()));
                }
            }
        }
        return Collections.unmodifiableMap(modifiers);
    }

    /** Returns the address that it may jump to, if it is a branch by a constant offset. */
    public OptionalLong branchTarget() {
        return instruction == null || !instruction.opcode().is(Trait.BRANCH)
                ? OptionalLong.empty()
                : OptionalLong.of(address + size() + (long) DWORD * (short) instruction.get(Modifier.IMMEDIATE));
    }

    /** Returns its text, which assembles to the same instruction. */
    @Override
    public String toString() {
        if (instruction != null) {
            return instruction.toString();
        }
        int dword = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
        return new ByteSink()
                .text(".long 0x")
                .hex(Integer.toUnsignedLong(dword), 8)
                .toString();
    }
}
