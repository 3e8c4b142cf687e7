package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Dominators;
import dev.wavesmith.compiler.graph.EdgeNumbers;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.DebugLocation;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Translates one function's blocks, phis and terminators. The function must have no unreachable block and no switch.
 * The graph has dominators, and one block at most that ends the function.
 */
public final class Translator {
    private static final int LARGE_PHI = 16;

    private final IrFunction function;
    private final Graph graph;
    private final Translation in;
    private final Builder build;
    private final Block[] blocks;
    /** For each phi with many entries: their values, in the order of its block's predecessors. */
    private final Map<IrInstruction, IrValue[]> largePhis = new HashMap<>();

    private @Nullable EdgeNumbers edgeNumbers;
    private @Nullable MetadataNode lastPlace;

    /** Where the ways out of the function meet, if there are several. */
    private @Nullable Block commonExit;

    private Translator(Graph graph, Machine machine, Signature signature) {
        this.graph = graph;
        function = signature.function();
        in = new Translation(graph, machine, signature);
        build = in.build;
        blocks = new Block[function.blockCount()];
    }

    /** Fills an empty graph, and returns the bytes of stack that the function's allocas and arguments take. */
    public static int translate(Graph graph, Machine machine, Signature signature, Source source) {
        Translator translator = new Translator(graph, machine, signature);
        translator.build.setPosition(signature.function().offset());
        try {
            translator.run();
        } catch (UnsupportedException refusal) {
            throw source.error(translator.build.position(), String.valueOf(refusal.getMessage()));
        }
        return translator.in.pointers.frameSize();
    }

    private void run() {
        createBlocks();
        Dominators.compute(graph);
        edgeNumbers = new EdgeNumbers(graph);
        @Nullable IrBlock[] order = new IrBlock[graph.blocks.size()];
        for (IrBlock block : function.blocks()) {
            order[blocks[block.id()].index] = block;
        }
        in.inputs.enter();
        boolean[] writtenBefore = Clobbers.writtenBefore(function);
        for (IrBlock block : order) {
            if (block != null) {
                in.memory.globalWritten = writtenBefore[block.id()];
                translate(block);
            }
        }
        if (commonExit != null) {
            build.appendTo(commonExit);
            in.calls.leave(phiValue(commonExit, 0, function.returnType()));
        }
    }

    private void createBlocks() {
        List<Block> exits = new ArrayList<>();
        for (IrBlock block : function.blocks()) {
            blocks[block.id()] = block == function.entry() ? graph.entry : graph.newBlock();
        }
        for (IrBlock block : function.blocks()) {
            build.setPosition(block.terminator().offset());
            IrOpcode ending = block.terminator().opcode();
            if (ending == IrOpcode.RET || ending == IrOpcode.UNREACHABLE) {
                exits.add(blocks[block.id()]);
            } else if (ending != IrOpcode.BR) {
                throw new UnsupportedException(ending.keyword());
            }
            for (int i = 0; i < distinctSuccessors(block); i++) {
                blocks[block.id()].addSuccessor(blocks[block.successor(i).id()]);
            }
        }
        for (IrBlock block : function.blocks()) {
            for (IrInstruction phi = block.first(); phi != null && isPhi(phi); phi = phi.next()) {
                build.setPosition(phi.offset());
                createPhis(blocks[block.id()], phi.type());
            }
        }
        build.setPosition(function.offset());
        if (exits.size() > 1) {
            Block exit = graph.newBlock();
            exits.forEach(block -> block.addSuccessor(exit));
            createPhis(exit, function.returnType());
            commonExit = exit;
        }
    }

    private static int distinctSuccessors(IrBlock block) {
        return block.successorCount() == 2 && block.successor(0) == block.successor(1) ? 1 : block.successorCount();
    }

    private static boolean isPhi(IrInstruction instruction) {
        return instruction.opcode() == IrOpcode.PHI;
    }

    /** One for each flag or dword, so that the parts which nothing uses can go. */
    private void createPhis(Block block, IrType type) {
        for (IrType scalar : phiScalars(type)) {
            int dwords = Leaves.dwords(scalar);
            for (int i = 0; i < Math.abs(dwords); i++) {
                graph.newPhi(block, Integer.signum(dwords), new Node[block.predecessors.size()]);
            }
        }
    }

    /** Small elements cross edges packed. */
    private static IrType[] phiScalars(IrType type) {
        if (!Packed.isPackable(type)) {
            return Leaves.scalars(type);
        }
        IrType[] dwords = new IrType[Integers.dwords(type.bits())];
        Arrays.fill(dwords, IrType.I32);
        return dwords;
    }

    private Node[] phiValue(Block block, int firstPhi, IrType type) {
        Node[] leaves = phiLeaves(block, firstPhi, phiScalars(type));
        return Packed.isPackable(type) ? in.bits.unpack(leaves, type) : leaves;
    }

    private Node[] phiInput(IrValue value) {
        return Packed.isPackable(value.type()) ? in.bits.pack(in.leaves(value), value.type()) : in.leaves(value);
    }

    private Node[] phiLeaves(Block block, int firstPhi, IrType[] scalars) {
        Node[] leaves = new Node[scalars.length];
        for (int i = 0, next = firstPhi; i < leaves.length; i++) {
            int end = next + Math.abs(Leaves.dwords(scalars[i]));
            leaves[i] = build.pack(block.phis.subList(next, end).toArray(Node.NO_INPUTS));
            next = end;
        }
        return leaves;
    }

    private void translate(IrBlock block) {
        Block own = blocks[block.id()];
        build.appendTo(own);
        int nextPhi = 0;
        for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            build.setPosition(instruction.offset());
            Interruption.check();
            noteLine(instruction.metadata("dbg"));
            if (isPhi(instruction)) {
                in.define(instruction, phiValue(own, nextPhi, instruction.type()));
                for (IrType scalar : phiScalars(instruction.type())) {
                    nextPhi += Math.abs(Leaves.dwords(scalar));
                }
            } else if (instruction.opcode() == IrOpcode.BR) {
                branch(block, instruction);
            } else if (instruction.opcode().isTerminator()) {
                leave(own, instruction);
            } else {
                in.define(instruction, in.operations.translate(instruction));
                in.memory.globalWritten |= Clobbers.mayWriteGlobalMemory(instruction);
            }
        }
    }

    private void noteLine(@Nullable MetadataNode place) {
        DebugLocation location = place == lastPlace ? null : DebugLocation.of(place);
        lastPlace = place;
        List<DebugLocation> lines = graph.lines;
        if (location != null && (lines.isEmpty() || !location.equals(lines.get(lines.size() - 1)))) {
            lines.add(location);
            build.setLine(lines.size());
        }
    }

    private void branch(IrBlock block, IrInstruction branch) {
        Block own = blocks[block.id()];
        for (int i = 0; i < own.successors.size(); i++) {
            Block successor = own.successors.get(i);
            int edge = edgeNumber(own, successor);
            int nextPhi = 0;
            for (IrInstruction phi = block.successor(i).first(); phi != null && isPhi(phi); phi = phi.next()) {
                nextPhi = supply(
                        successor,
                        edge,
                        nextPhi,
                        phiInput(
                                phi.blockCount() < LARGE_PHI
                                        ? phi.incoming(block)
                                        : valuesByEdge(phi, successor)[edge]));
            }
        }
        if (own.successors.size() == 2) {
            build.pinned(Op.BRANCH, 0, 0, null, in.leaf(branch.operand(0)));
        }
    }

    private int edgeNumber(Block source, Block target) {
        return Objects.requireNonNull(edgeNumbers).of(source, target);
    }

    private IrValue[] valuesByEdge(IrInstruction phi, Block block) {
        IrValue[] values = largePhis.get(phi);
        if (values == null) {
            values = new IrValue[block.predecessors.size()];
            for (int i = 0; i < phi.blockCount(); i++) {
                values[edgeNumber(blocks[phi.block(i).id()], block)] = phi.operand(i);
            }
            largePhis.put(phi, values);
        }
        return values;
    }

    /** Gives leaves to the phis from {@code firstPhi} on, and returns the index of the phi after them. */
    private int supply(Block successor, int edge, int firstPhi, Node[] leaves) {
        int next = firstPhi;
        for (Node leaf : leaves) {
            for (int i = 0; i < Math.abs(leaf.dwords); i++) {
                successor.phis.get(next++).inputs[edge] = leaf.isFlag() ? leaf : build.part(leaf, i);
            }
        }
        return next;
    }

    private void leave(Block block, IrInstruction ending) {
        IrType type = function.returnType();
        IrValue result = ending.operandCount() == 1 ? ending.operand(0) : type.isVoid() ? null : Constant.poison(type);
        if (commonExit == null) {
            in.calls.leave(result == null ? Node.NO_INPUTS : in.leaves(result));
        } else if (result != null) {
            supply(commonExit, edgeNumber(block, commonExit), 0, phiInput(result));
        }
    }
}
