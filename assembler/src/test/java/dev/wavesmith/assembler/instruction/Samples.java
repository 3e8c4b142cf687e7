package dev.wavesmith.assembler.instruction;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Random legal instances of every opcode, and a parser without symbols. */
final class Samples {
    /** Any word is a symbol that is not defined yet. */
    static final class UndefinedSymbols implements Expressions {
        private String name = "";

        @Override
        public int parse(byte[] text, int start, int end, boolean primaryOnly) {
            int stop = start + 1;
            while (stop < end && Cursor.isInWord(text[stop] & 255)) {
                stop++;
            }
            name = new String(text, start, stop - start, StandardCharsets.UTF_8);
            return stop;
        }

        @Override
        public boolean isAbsolute() {
            return false;
        }

        @Override
        public long value() {
            throw new IllegalStateException(name + " has no value");
        }

        @Override
        public Object expression() {
            return name;
        }
    }

    private static final int ATTEMPTS = 5000;
    private static final List<Notation> PLAIN_NUMBERS = List.of(
            Notation.FLAG,
            Notation.NUMBER,
            Notation.HEX_NUMBER,
            Notation.CHOICE,
            Notation.OMOD,
            Notation.BITS,
            Notation.TRUTH_TABLE,
            Notation.DIMENSION,
            Notation.BOUND_CONTROL,
            Notation.COUNT,
            Notation.HEX,
            Notation.BRANCH,
            Notation.HWREG,
            Notation.ATTRIBUTE,
            Notation.DPP8,
            Notation.BUFFER_FORMAT);

    private final InstructionSet set;
    private final Random random;

    Samples(Target target, long seed) {
        set = target.instructions();
        random = new Random(seed);
    }

    static InstructionParser parser(Target target) {
        return new InstructionParser(target, new UndefinedSymbols());
    }

    static Instruction parse(InstructionParser parser, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return parser.parse(bytes, 0, bytes.length);
    }

    static byte[] bytes(Instruction instruction) {
        ByteSink out = new ByteSink(32);
        instruction.encode(out);
        return out.toArray();
    }

    static String hex(Instruction instruction) {
        return HexFormat.ofDelimiter(" ").formatHex(bytes(instruction));
    }

    /** One instance of each opcode that the target's modes allow. */
    List<Instruction> ofEveryOpcode() {
        List<Instruction> all = new ArrayList<>();
        for (int id = 0; id < set.size(); id++) {
            Opcode opcode = set.opcode(id);
            boolean excluded = opcode.encoding().isDual()
                    ? set.target().waveSize() == 64
                    : opcode.is(Trait.ONLY_HALVES) && !set.target().true16();
            if (!excluded) {
                all.add(legal(opcode));
            }
        }
        return all;
    }

    /** The text, with the suffix that LLVM's spelling leaves off the longer forms of a few, such as {@code v_nop}. */
    static String text(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        String text = instruction.toString();
        if (opcode.encoding().isDual()
                || !opcode.toString().equals(opcode.mnemonic())
                || opcode.set().find(opcode.key().text()) == opcode) {
            return text;
        }
        return opcode.mnemonic()
                + new Form(opcode).suffix.text
                + text.substring(opcode.mnemonic().length());
    }

    private Instruction legal(Opcode opcode) {
        Instruction instruction = null;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            instruction = paired(draw(opcode));
            if (instruction.check() == null) {
                return instruction;
            }
        }
        throw new AssertionError("no legal " + instruction + " on " + set.target() + ": " + instruction.check());
    }

    private Instruction paired(Instruction half) {
        return switch (half.opcode().encoding()) {
            case VOPD_X -> half.pairWith(draw(set.find("v_mul_f32", Encoding.VOPD_Y)));
            case VOPD_Y -> draw(set.find("v_mul_f32", Encoding.VOPD_X)).pairWith(half);
            // A negated source keeps the pair from fitting the shorter encoding.
            case VOPD3_X ->
                half.pairWith(draw(set.find("v_mul_f32", Encoding.VOPD3_Y)).set(Modifier.NEG, 2));
            case VOPD3_Y ->
                draw(set.find("v_mul_f32", Encoding.VOPD3_X))
                        .set(Modifier.NEG, 2)
                        .pairWith(half);
            default -> half;
        };
    }

    private Instruction draw(Opcode opcode) {
        Instruction instruction = new Instruction(opcode).setLiteral(0x1234);
        for (Field field : opcode.fields()) {
            if (!field.isOperand()) {
                drawModifier(instruction, field);
            } else if (field.isFixed() && field.defaultValue() == Operands.LITERAL64) {
                instruction.setLiteral64(0x123456789L);
            } else if (!field.isFixed() && field.notation() != Notation.HIDDEN) {
                instruction.set(field.role(), drawOperand(opcode, field));
            }
        }
        if (opcode.has(Modifier.LDS) && instruction.get(Modifier.LDS) != 0) {
            instruction.set(Role.DST, Operands.OFF);
        }
        avoidGapsInLlvm(instruction);
        if (opcode.has(Role.ADDR1) && set.target().majorVersion() >= 12) {
            for (int i = random.nextInt(5); i > 0; i--) {
                instruction.set(Role.address(i), Operands.vgpr(random.nextInt(100)));
            }
        }
        if (instruction.get(Modifier.OP_SEL) != 0 && !opcode.is(Trait.WHOLE_REGISTER_OP_SEL)) {
            instruction.set(Modifier.OP_SEL, set.target().true16() ? instruction.get(Modifier.OP_SEL) : 0);
        }
        return instruction;
    }

    /** LLVM has no gather with a three-register result, cannot sample MSAA images, and drops SDWA's packed signs. */
    private static void avoidGapsInLlvm(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.is(Trait.GATHER) && instruction.get(Modifier.D16) != 0) {
            instruction.set(Modifier.TFE, 0);
        }
        if (opcode.is(Trait.SAMPLE)) {
            instruction.set(Modifier.DIM, instruction.get(Modifier.DIM) % 6);
        }
        if (opcode.encoding().isSdwa() && opcode.key().text().startsWith("v_pk_")) {
            instruction.set(Modifier.NEG, 0).set(Modifier.ABS, 0);
        }
    }

    private void drawModifier(Instruction instruction, Field field) {
        if (field.isDropped()) {
            return;
        }
        Modifier modifier = field.modifier();
        boolean onOperands = modifier == Modifier.NEG || modifier == Modifier.ABS || modifier == Modifier.SEXT;
        boolean plain = PLAIN_NUMBERS.contains(field.notation())
                && !(field.notation() == Notation.FLAG && field.defaultValue() != 0);
        if (field.notation() == Notation.DPP) {
            instruction.set(modifier, random.nextInt(0x170));
        } else if (field.notation() == Notation.TEMPORAL_HINT) {
            instruction.set(modifier, random.nextInt(3));
        } else if ((plain || onOperands || modifier == Modifier.OFFSET) && random.nextBoolean()) {
            int value = random.nextInt(random.nextBoolean() ? 2 : 16);
            value |= field.notation() == Notation.BITS ? field.defaultValue() & ~field.listedBits() : 0;
            if (instruction.opcode().accepts(modifier, value)) {
                instruction.set(modifier, value);
            }
        }
    }

    private boolean lacksConstantsInLlvm(Opcode opcode, Field field) {
        return (field.type().isHalf() && set.target().majorVersion() < 8)
                || opcode.key().text().startsWith("v_mfma_scale")
                || opcode.key().text().matches("v_cvt_pk_.*8_f16");
    }

    private int drawOperand(Opcode opcode, Field field) {
        int step = field.dwords() > 1 ? 4 : 1;
        int[] choices = {
            Operands.vgpr(random.nextInt(100)),
            Operands.vgpr(random.nextInt(100)),
            Operands.agpr(random.nextInt(100)),
            Operands.sgpr(random.nextInt(64) / step * step),
            Operands.integer(random.nextInt(40) - 16),
            Operands.LITERAL,
            Operands.OFF,
            Operands.M0,
            Operands.NULL
        };
        while (true) {
            int operand = choices[random.nextInt(choices.length)];
            boolean common = operand != Operands.M0 && operand != Operands.NULL;
            // A sample without a result cannot be told from one to v0.
            boolean avoided = operand == Operands.OFF
                    ? opcode.is(Trait.SAMPLE)
                    : Operands.isInlineConstant(operand) && lacksConstantsInLlvm(opcode, field);
            if (field.accepts(operand) && !avoided && (common || field.dwords() == 1)) {
                return operand;
            }
        }
    }
}
