package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.AssemblyStatement.Holder;
import dev.wavesmith.compiler.graph.AssemblyStatement.Operand;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * {@code llvm.amdgcn.cs.chain}, as a statement of assembly whose constraints place the arguments. The call gives the target,
 * the lanes to run it with, the scalar and the vector arguments, and flags.
 */
final class Chains {
    /** Three more arguments follow: the VGPRs to ask for, and the lanes and the target for when they are denied. */
    private static final int ALLOCATES_VGPRS = 1;

    private final Translation in;
    private final IntrinsicCall call;
    private final List<Operand> operands = new ArrayList<>();
    private final List<Node> inputs = new ArrayList<>();

    Chains(Translation in, IntrinsicCall call) {
        this.in = in;
        this.call = call;
    }

    Node jump() {
        ShaderInputs.requireChains(in.machine);
        CallingConvention convention = in.signature.function().convention();
        long flags = call.immediate(4);
        if (convention != CallingConvention.AMDGPU_CS && !CallConvention.isChained(convention)
                || flags > ALLOCATES_VGPRS
                || flags == ALLOCATES_VGPRS && !in.machine.has(Key.S_ALLOC_VGPR)) {
            throw call.unsupported("in this function with these flags");
        }
        int maskDwords = in.machine.maskDwords();
        String exec = maskDwords == 1 ? "_b32 exec_lo" : "_b64 exec";
        add(call.argument(0, 2), Holder.SGPR, Operands.OFF);
        add(call.argument(1, maskDwords), Holder.SGPR, Operands.OFF);
        String text = "s_mov" + exec + ", $1\ns_setpc_b64 $0";
        if (flags == ALLOCATES_VGPRS) {
            add(call.argument(5, 1), Holder.SGPR, Operands.OFF);
            add(call.argument(6, maskDwords), Holder.SGPR, Operands.OFF);
            add(call.argument(7, 2), Holder.SGPR, Operands.OFF);
            text = "s_alloc_vgpr $2\ns_cselect" + exec + ", $1, $3\ns_cselect_b64 $0, $0, $4\ns_setpc_b64 $0";
        }
        pass(dwords(call.leaves(2), call.type(2)), Holder.SGPR, Operands.SGPR0, ShaderInputs.MOST_SGPRS);
        List<Node> vectors = dwords(call.leaves(3), call.type(3));
        if (convention == CallingConvention.AMDGPU_CS_CHAIN_PRESERVE) {
            List<Node> received = ownVectorArguments();
            vectors.addAll(received.subList(Math.min(vectors.size(), received.size()), received.size()));
        }
        pass(vectors, Holder.VGPR, Operands.vgpr(CallConvention.FIRST_CHAINED_VGPR), ShaderInputs.MOST_VGPRS);
        AssemblyStatement statement =
                new AssemblyStatement(text, operands, new BitSet(), "", call.instruction.offset());
        return in.build.pinned(Op.SIDE_EFFECT, 0, 0, statement, inputs.toArray(Node.NO_INPUTS));
    }

    private List<Node> dwords(Node[] leaves, IrType type) {
        List<Node> dwords = new ArrayList<>();
        in.passed.addDwords(dwords, leaves, type, Attributes.NONE);
        return dwords;
    }

    private List<Node> ownVectorArguments() {
        List<Node> dwords = new ArrayList<>();
        IrFunction function = in.signature.function();
        for (int i = 0; i < function.argumentCount(); i++) {
            IrArgument argument = function.argument(i);
            if (!argument.attributes().has("inreg")) {
                dwords.addAll(dwords(in.leaves(argument), argument.type()));
            }
        }
        return dwords;
    }

    private void pass(List<Node> dwords, Holder holder, int firstRegister, int most) {
        if (dwords.size() > most) {
            throw call.unsupported("with arguments in " + dwords.size() + " " + holder + "s");
        }
        for (int i = 0; i < dwords.size(); i++) {
            add(dwords.get(i), holder, firstRegister + i);
        }
    }

    private void add(Node value, Holder holder, int register) {
        Operand operand = new Operand();
        operand.holder = holder;
        operand.dwords = value.dwords;
        operand.register = register;
        operands.add(operand);
        inputs.add(value);
    }
}
