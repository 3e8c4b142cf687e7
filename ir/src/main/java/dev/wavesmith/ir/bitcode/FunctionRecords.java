package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.MetadataNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the block that holds one function's body. */
final class FunctionRecords {
    private static final int DECLARE_BLOCKS = 1;
    private static final int SAME_LOCATION = 33;
    private static final int LOCATION = 35;
    private static final int OPERAND_BUNDLE = 55;
    /** The codes from here to {@link #LAST_IGNORED} list users of block addresses and the places of source variables. */
    private static final int FIRST_IGNORED = 60;

    private static final int LAST_IGNORED = 66;
    private static final int VALUE_NAME = 1;

    private final BitcodeReader reader;
    private final Bitstream in;
    private final IrFunction function;
    private final InstructionRecords records;
    private final List<IrInstruction> instructions = new ArrayList<>();
    private final int firstArgument;
    private int currentBlock;
    private @Nullable MetadataNode location;

    FunctionRecords(BitcodeReader reader, IrFunction function) {
        this.reader = reader;
        this.function = function;
        in = reader.in;
        records = new InstructionRecords(reader, function.blocks());
        firstArgument = reader.values.size();
    }

    void readBlock() {
        int moduleMetadata = reader.metadata.size();
        for (int i = 0; i < function.argumentCount(); i++) {
            reader.values.add(function.argument(i));
        }
        in.enterBlock();
        for (Bitstream.Entry entry = in.next(); entry != Bitstream.Entry.END; entry = in.next()) {
            if (entry == Bitstream.Entry.BLOCK) {
                innerBlock();
            } else if (in.code < FIRST_IGNORED || in.code > LAST_IGNORED) {
                record();
            }
        }
        if (currentBlock == 0 || currentBlock != function.blocks().size()) {
            throw in.malformed("a block of '" + function.name() + "' has no terminator");
        }
        reader.values.truncate(firstArgument);
        reader.metadata.truncate(moduleMetadata);
    }

    private void innerBlock() {
        switch (in.code) {
            case BitcodeReader.CONSTANTS_BLOCK -> reader.constants.readBlock();
            case BitcodeReader.METADATA_BLOCK -> reader.metadata.readBlock();
            case BitcodeReader.ATTACHMENTS_BLOCK -> attachments();
            case BitcodeReader.NAMES_BLOCK -> argumentNames();
            default -> in.skipBlock();
        }
    }

    private void attachments() {
        in.enterBlock();
        while (in.nextRecord()) {
            reader.metadata.attach(in.fieldsLeft() % 2 == 0 ? function : in.entryOf(instructions));
        }
    }

    private void argumentNames() {
        in.enterBlock();
        while (in.nextRecord()) {
            long index = in.field() - firstArgument;
            if (in.code == VALUE_NAME && index >= 0 && index < function.argumentCount()) {
                function.argument((int) index).setName(in.restAsText());
            }
        }
    }

    private void record() {
        switch (in.code) {
            case DECLARE_BLOCKS -> {
                for (int count = in.index(in.bitsLeft() / 2); count > 0; count--) {
                    in.charge(BitcodeReader.OBJECT_COST);
                    function.addBlock();
                }
            }
            case LOCATION, SAME_LOCATION -> {
                location = in.code == LOCATION ? reader.metadata.location() : location;
                if (!instructions.isEmpty()) {
                    instructions.get(instructions.size() - 1).setMetadata("dbg", location);
                }
            }
            case OPERAND_BUNDLE -> records.bundle();
            default -> {
                IrInstruction instruction = records.instruction();
                instructions.add(instruction);
                if (!instruction.type().isVoid()) {
                    reader.values.add(instruction);
                }
                append(instruction);
                if (records.branchAfterCall != null) {
                    append(records.branchAfterCall);
                }
            }
        }
    }

    private void append(IrInstruction instruction) {
        if (currentBlock == function.blocks().size()) {
            throw in.malformed("an instruction of '" + function.name() + "' is in no block");
        }
        function.blocks().get(currentBlock).append(instruction);
        currentBlock += instruction.opcode().isTerminator() ? 1 : 0;
    }
}
