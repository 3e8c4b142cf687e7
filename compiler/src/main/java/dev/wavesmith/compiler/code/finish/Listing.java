package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.compiler.graph.Symbol;
import dev.wavesmith.compiler.machine.MachineBlock.Condition;
import dev.wavesmith.ir.DebugLocation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function's final instructions, block by block. */
public final class Listing {
    /** A run of instructions. Until {@link Branches} has written them, its branches are only described. */
    public static final class Part {
        public ArrayList<Instruction> code = new ArrayList<>();
        /** After {@link Listing#encodePlainCode}: the bytes before each instruction that is left, and after the last. */
        public List<byte[]> encoded = List.of();

        public int index;

        /** Whether a branch names it. */
        public boolean isTarget;

        Condition condition = Condition.SCC_SET;

        @Nullable
        Part taken;

        @Nullable
        Part next;

        /** Whether it only jumps, through a register, to a part that a branch cannot reach. */
        public boolean jumpsByAddress;
    }

    /** What an instruction refers to: a part as its branch target, or half of a distance from the last {@code s_getpc_b64}. With neither a part nor a symbol, it is half of the address of scratch memory. */
    public record Reference(@Nullable Part part, @Nullable Symbol symbol, boolean isHighHalf) {}

    /** A comment from inline assembly. It follows an instruction or, without one, starts its part. */
    public record Remark(Part part, @Nullable Instruction previous, String text) {}

    /** In the text that an instruction stands for, this is to become a number that no other such text has. */
    public static final String UNIQUE_NUMBER = "${:uid}";

    /** The tag of an instruction from inline assembly, which keeps its encoding. */
    static final int VERBATIM = Integer.MIN_VALUE;

    public final ArrayList<Part> parts = new ArrayList<>();

    /** What negative tags refer to. */
    public final ArrayList<DebugLocation> lines = new ArrayList<>(0);

    /** In the order of the code. */
    public final ArrayList<Remark> remarks = new ArrayList<>(0);

    final AccessNotes accesses = new AccessNotes();

    private final ArrayList<Reference> references = new ArrayList<>();
    private final IdentityHashMap<Instruction, String> texts = new IdentityHashMap<>(0);

    /** Makes the instruction a stand-in, which the analyses see in place of this assembly text. */
    Instruction standFor(Instruction instruction, String text) {
        texts.put(instruction, text);
        return instruction.setTag(VERBATIM);
    }

    public @Nullable String textOf(Instruction instruction) {
        return instruction.tag() == VERBATIM ? texts.get(instruction) : null;
    }

    Instruction refer(Instruction instruction, Reference reference) {
        references.add(reference);
        return instruction.setTag(references.size());
    }

    public @Nullable Reference referenceOf(Instruction instruction) {
        return instruction.tag() <= 0 ? null : references.get(instruction.tag() - 1);
    }

    /** Null if the instruction continues the line of the one before. */
    public @Nullable DebugLocation lineOf(Instruction instruction) {
        return instruction.tag() >= 0 || instruction.tag() == VERBATIM ? null : lines.get(-instruction.tag() - 1);
    }

    /** Replaces the instructions that refer to nothing by their bytes, which take far less memory until they are written. */
    public void encodePlainCode(Opcode getPc) {
        if (!lines.isEmpty() || !remarks.isEmpty()) {
            return;
        }
        accesses.clear();
        ByteSink bytes = new ByteSink();
        for (Part part : parts) {
            ArrayList<Instruction> left = new ArrayList<>(0);
            part.encoded = new ArrayList<>(1);
            for (Instruction instruction : part.code) {
                if (instruction.tag() == 0 && instruction.opcode() != getPc) {
                    instruction.encode(bytes);
                } else {
                    left.add(instruction);
                    part.encoded.add(bytes.toArray());
                    bytes.truncate(0);
                }
            }
            part.encoded.add(bytes.toArray());
            bytes.truncate(0);
            part.code = left;
        }
    }

    /** Throws {@link IllegalStateException} if an instruction is illegal. */
    public void check() {
        for (Part part : parts) {
            for (Instruction instruction : part.code) {
                String fault = instruction.check();
                if (fault != null) {
                    throw new IllegalStateException(instruction + ": " + fault);
                }
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            text.append('b').append(i).append(":\n");
            parts.get(i)
                    .code
                    .forEach(
                            instruction -> text.append("  ").append(instruction).append('\n'));
        }
        return text.toString();
    }
}
