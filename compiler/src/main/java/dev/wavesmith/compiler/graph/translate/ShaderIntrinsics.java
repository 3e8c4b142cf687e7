package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The intrinsics of graphics shaders, images aside: exports, interpolation of halves, and which lanes run. */
final class ShaderIntrinsics {
    /** The {@code hwreg} operand for the two bits of MODE that round halves and doubles. */
    private static final int HALF_ROUNDING = 1 | 2 << 6 | 1 << 11;

    private static final int TOWARDS_ZERO = 3;

    private final Translation in;
    private final Builder build;

    ShaderIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    @Nullable
    Node translate(IntrinsicCall call) {
        return switch (call.name) {
            case "exp" ->
                export(call, 1, 6)
                        .set(Modifier.VALID_MASK, hasValidMask() && call.immediate(7) != 0)
                        .effect(0);
            case "exp.compr" ->
                export(call, 2, 4)
                        .set(Modifier.COMPRESSED, true)
                        .set(Modifier.VALID_MASK, call.immediate(5))
                        .effect(0);
            case "exp.row" ->
                export(call, 1, 6)
                        .set(Modifier.ROW_ENABLE, true)
                        .m0(call.argument(7, 1))
                        .effect(0);
            case "interp.p1.f16" -> interpolateHalf(call, Key.V_INTERP_P1LL_F16, 1);
            case "interp.p2.f16" ->
                interpolateHalf(
                        call,
                        in.machine.has(Key.V_INTERP_P2_LEGACY_F16) ? Key.V_INTERP_P2_LEGACY_F16 : Key.V_INTERP_P2_F16,
                        2);
            case "softwqm" -> call.argument(0);
            // These two take effect before the shader's first instruction.
            case "init.exec", "init.exec.from.input" ->
                shader(call).initialExec() == call.instruction ? build.pinned(Op.SIDE_EFFECT, 0, 0, null) : null;
            case "enter.whole.quads" -> liveLanes(call);
            case "init.whole.wave" ->
                shader(call).wholeWaveStart() == call.instruction
                                && !shader(call).runsInWholeQuads()
                        ? liveLanes(call)
                        : null;
            case "cs.chain" -> new Chains(in, call).jump();
            case "keep.lanes" -> keepLanes(call);
            case "implicit.buffer.ptr" -> in.machine.isMesa() ? in.inputs.implicitBuffer() : null;
            // Other stages go on to their end with no lane left, since they have messages to send.
            case "kill", "wqm.demote" -> {
                shader(call);
                yield keepLanes(call);
            }
            case "ps.live", "live.mask" -> build.graph().constant(Node.FLAG, -1);
            case "wqm" -> throw call.unsupported("outside a shader");
            default ->
                call.name.startsWith(RayIntrinsics.PREFIX)
                        ? new RayIntrinsics(in, call).translate()
                        : call.name.startsWith(ImageIntrinsics.PREFIX)
                                ? new ImageIntrinsics(in, call).translate()
                                : null;
        };
    }

    private ShaderInputs shader(IntrinsicCall call) {
        KernelInputs inputs = in.signature.kernelInputs();
        ShaderInputs shader = inputs == null ? null : inputs.shader();
        if (shader == null || build.block() != build.graph().entry) {
            throw call.unsupported("outside the first block of a shader");
        }
        return shader;
    }

    private Node keepLanes(IntrinsicCall call) {
        return new Emission(build, new Instruction(in.machine.maskOpcode(Key.S_MOV_B32)).set(Role.DST, Operands.EXEC))
                .read(Role.SRC0, build.pinned(Op.BALLOT, in.machine.maskDwords(), 0, null, call.flag(0)))
                .effect(0);
    }

    private Node liveLanes(IntrinsicCall call) {
        shader(call);
        int register = Objects.requireNonNull(in.signature.kernelInputs()).liveLanes();
        return new LaneIntrinsics(in).asFlag(Key.S_MOV_B32, in.inputs.input(register, in.machine.maskDwords()));
    }

    private boolean hasValidMask() {
        return in.machine.opcode(Key.EXP).has(Modifier.VALID_MASK);
    }

    private Emission export(IntrinsicCall call, int channelsPerValue, int done) {
        if (!in.machine.has(Key.EXP)) {
            throw call.unavailable();
        }
        Emission export = new Emission(in, Key.EXP)
                .set(Modifier.EXPORT_TARGET, call.immediate(0))
                .set(Modifier.DONE, call.immediate(done));
        String fault = export.instruction().check();
        if (fault != null) {
            throw call.unsupported("with this target on " + in.machine.target().name());
        }
        for (int i = 0; i < 4; i++) {
            if ((call.immediate(1) & 15 & (1 << channelsPerValue) - 1 << i * channelsPerValue) != 0) {
                export.read(Role.source(i), call.argument(2 + i, 1));
            } else {
                export.instruction().set(Role.source(i), Operands.OFF);
            }
        }
        return export;
    }

    /** The steps must round towards zero. */
    private Node interpolateHalf(IntrinsicCall call, Key key, int values) {
        if (!in.machine.has(key) || NamedFeature.holds("ldsbankcount16", in.machine.target())) {
            throw call.unavailable();
        }
        Emission step = new Emission(in, key).read(Role.SRC0, call.argument(values - 1, 1));
        if (values == 2) {
            step.read(Role.SRC1, call.argument(0, 1));
        }
        step.set(Modifier.ATTRIBUTE, call.immediate(values) & 3 | call.immediate(values + 1) << 2);
        step.set(Modifier.HIGH, call.immediate(values + 2)).m0(call.argument(values + 3, 1));
        setRounding(TOWARDS_ZERO);
        Node result = step.effect(1);
        setRounding(0);
        return result;
    }

    private void setRounding(int mode) {
        new Emission(build, in.machine.instruction(Key.S_SETREG_IMM32_B32).setLiteral(mode))
                .set(Modifier.IMMEDIATE, HALF_ROUNDING)
                .effect(0);
    }
}
