package dev.wavesmith.ir.verify;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Linkage;
import dev.wavesmith.ir.support.ResultTypes;

/** Checks one function: the shape of its blocks, its phis, dominance, and the types of its instructions. */
public final class FunctionVerifier {
    private final IrFunction function;
    private final Source source;
    /** By value id: whether the instruction comes earlier in the text than the one being checked. */
    private final boolean[] seen;

    private FunctionVerifier(IrFunction function) {
        this.function = function;
        source = function.module().source();
        seen = new boolean[function.valueCount()];
    }

    public static void verify(IrFunction function) {
        new FunctionVerifier(function).run();
    }

    private void run() {
        checkSignature();
        if (function.isDeclaration()) {
            return;
        }
        checkBlocks();
        ControlFlow flow = new ControlFlow(function);
        if (flow.predecessors(function.entry()).length > 0) {
            throw error(
                    flow.predecessors(function.entry())[0].terminator(),
                    "the entry block cannot be the target of a branch");
        }
        int[] edges = new int[function.blockCount()];
        IrValue[] incoming = new IrValue[function.blockCount()];
        for (IrBlock block : function.blocks()) {
            Interruption.check();
            boolean amongPhis = true;
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (instruction.opcode() != IrOpcode.PHI) {
                    amongPhis = false;
                } else if (amongPhis) {
                    checkPhi(instruction, flow.predecessors(block), edges, incoming);
                } else {
                    throw error(instruction, "phis must come first in their block");
                }
                checkOperands(instruction, flow);
                checkInstruction(instruction);
                seen[instruction.id()] = true;
            }
        }
    }

    private void checkSignature() {
        String problem = null;
        if (function.intrinsic() != null) {
            if (!function.isDeclaration()) {
                problem = "an intrinsic cannot be defined";
            } else if (!function.intrinsicDefinition().signature().accepts(function.valueType())) {
                problem =
                        "'" + function.valueType() + "' is not a signature of intrinsic '" + function.intrinsic() + "'";
            }
        } else if (function.convention().isKernel() && !function.returnType().isVoid()) {
            problem = "a kernel must return void";
        } else if (function.convention().isEntryPoint() && function.valueType().isVariadic()) {
            problem = "an entry point cannot be variadic";
        } else if (function.isDeclaration()
                && function.linkage() != Linkage.EXTERNAL
                && function.linkage() != Linkage.EXTERN_WEAK) {
            problem = "a declaration cannot have " + function.linkage().keyword() + " linkage";
        }
        for (int i = 0;
                i < function.argumentCount() && function.intrinsic() == null && !function.isDeclaration();
                i++) {
            IrArgument argument = function.argument(i);
            IrType pointee = argument.attributes().type(argument.attributes().has("byval") ? "byval" : "byref");
            if (!argument.type().isSized()
                    || pointee != null && !(pointee.isSized() && argument.type().isPointer())) {
                problem = "parameter " + (i + 1) + " has no size";
            }
        }
        if (problem != null) {
            throw source.error(function.offset(), inFunction(function.offset(), problem));
        }
    }

    private void checkBlocks() {
        boolean[] listed = new boolean[function.blockCount()];
        for (IrBlock block : function.blocks()) {
            IrInstruction last = block.last();
            if (last == null || !last.opcode().isTerminator() || listed[block.id()]) {
                throw source.error(
                        function.offset(),
                        inFunction(-1, "block " + block.id() + " has no terminator, or is listed twice"));
            }
            listed[block.id()] = true;
        }
        for (IrBlock block : function.blocks()) {
            for (int i = 0; i < block.successorCount(); i++) {
                if (block.successor(i).function() != function
                        || !listed[block.successor(i).id()]) {
                    throw error(block.terminator(), "this branches to a block that is not in the function");
                }
            }
        }
    }

    /** Both arrays are scratch space by block id; {@code edges} is all zero before and after. */
    private void checkPhi(IrInstruction phi, IrBlock[] predecessors, int[] edges, IrValue[] incoming) {
        if (phi.blockCount() != predecessors.length) {
            throw error(
                    phi,
                    "this phi has " + phi.blockCount() + " entries, but its block has " + predecessors.length
                            + " incoming edges");
        }
        for (int i = 0; i < predecessors.length; i++) {
            edges[predecessors[i].id()]++;
            incoming[phi.block(i).id()] = phi.operand(i);
        }
        for (int i = 0; i < predecessors.length; i++) {
            int from = phi.block(i).id();
            if (--edges[from] < 0) {
                throw error(phi, "entry " + (i + 1) + " of this phi matches no edge into its block");
            }
            if (incoming[from] != phi.operand(i) && !incoming[from].equals(phi.operand(i))) {
                throw error(phi, "this phi has different values for one predecessor");
            }
        }
    }

    private void checkOperands(IrInstruction user, ControlFlow flow) {
        IrBlock block = user.parent();
        for (int i = 0; i < user.operandCount(); i++) {
            IrValue value = user.operand(i);
            if (value instanceof IrInstruction definition) {
                if (!definition.isPlaced() || definition.parent().function() != function) {
                    throw error(user, "operand " + (i + 1) + " is not an instruction of this function");
                }
                boolean dominates;
                if (user.opcode() == IrOpcode.PHI) {
                    dominates = flow.dominates(definition.parent(), user.block(i));
                } else if (definition.parent() == block) {
                    dominates = seen[definition.id()] || !flow.isReachable(block);
                } else {
                    dominates = flow.dominates(definition.parent(), block);
                }
                if (!dominates) {
                    throw error(user, "the definition of operand " + (i + 1) + " does not dominate this use");
                }
            } else if (value instanceof IrArgument argument) {
                if (argument.function() != function) {
                    throw error(user, "operand " + (i + 1) + " is an argument of another function");
                }
            } else if (value instanceof Constant constant
                    && !(i == user.operandCount() - 1 && user.calledFunction() != null)) {
                String problem = ModuleVerifier.checkConstant(constant, 0);
                if (problem != null) {
                    throw error(user, problem);
                }
            }
        }
    }

    private void checkInstruction(IrInstruction instruction) {
        String problem = TypeRules.check(instruction);
        if (instruction.opcode().isTerminator() && instruction.next() != null) {
            problem = "a terminator must be last in its block";
        } else if (instruction.opcode() == IrOpcode.RET) {
            IrType returned = instruction.operandCount() == 0
                    ? IrType.VOID
                    : instruction.operand(0).type();
            if (returned != function.returnType()) {
                problem =
                        "this returns '" + returned + "' from a function that returns '" + function.returnType() + "'";
            }
        } else if (!instruction.type().isSized()
                && !instruction.type().isVoid()
                && instruction.type() != IrType.TOKEN) {
            problem = ResultTypes.hasNoSize(instruction.type());
        }
        if (problem != null) {
            throw error(instruction, problem);
        }
    }

    private InputException error(IrInstruction instruction, String problem) {
        return source.error(instruction.offset(), inFunction(instruction.offset(), problem));
    }

    /** Names the function where there is no line to point to. */
    private String inFunction(int offset, String problem) {
        return offset >= 0 ? problem : "in function '" + function.name() + "': " + problem;
    }
}
