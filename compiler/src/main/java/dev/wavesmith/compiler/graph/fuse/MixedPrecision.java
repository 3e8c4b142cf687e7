package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import org.jspecify.annotations.Nullable;

/** Folds conversions between singles and halves or bfloats into {@code v_fma_mix}. Its inputs stay singles in the graph; selection looks through those that are converted from the instruction's format. */
final class MixedPrecision {
    /** With more users, one conversion and short instructions do as well. */
    private static final int MOST_USERS = 3;

    private final Builder build;
    private final Machine machine;
    private final boolean mixesBfloats;
    private boolean isAvailable;
    /** For each converted half: how many of its uses could absorb it.  */
    private int @Nullable [] absorbingUses;

    /** Needs the blocks whole, as they are before a sweep. */
    MixedPrecision(Builder build, Machine machine) {
        this.build = build;
        this.machine = machine;
        isAvailable = machine.has(Key.V_FMA_MIX_F32);
        mixesBfloats = machine.has(Key.V_FMA_MIX_F32_BF16);
        survey(build.graph());
    }

    boolean isAvailable() {
        return isAvailable;
    }

    private void survey(Graph graph) {
        for (Block block : graph.blocks) {
            for (int i = 0; isAvailable && i < block.nodes.size(); i++) {
                Node node = block.nodes.get(i);
                if (setsMode(node)) {
                    isAvailable = false;
                } else if (isArithmetic(node) || node.key() == Key.V_FMA_MIX_F32 || node.key() == Key.V_FMA_MIXHI_F16) {
                    for (Node input : node.inputs) {
                        if (absorber(input) != null) {
                            int[] counts = absorbingUses != null ? absorbingUses : new int[graph.nodeCount()];
                            absorbingUses = counts;
                            counts[input.id]++;
                        }
                    }
                }
            }
        }
    }

    /** The instruction that could take the place of this conversion to single, if it is one. */
    private @Nullable Key absorber(Node value) {
        if (value.key() == Key.V_CVT_F32_F16) {
            return Key.V_FMA_MIX_F32;
        }
        return mixesBfloats && value.vector && value.isWidenedBfloat() ? Key.V_FMA_MIX_F32_BF16 : null;
    }

    /** When rounding downward, adding minus zero would change a zero's sign. */
    private static boolean setsMode(Node node) {
        return node.op == Op.SIDE_EFFECT
                && node.detail instanceof Template template
                && (template.prototype.opcode().is(Key.S_SETREG_B32)
                        || template.prototype.opcode().is(Key.S_SETREG_IMM32_B32));
    }

    @Nullable
    Node fuse(Node node) {
        if (!isAvailable) {
            return null;
        }
        if (node.key() == Key.V_CVT_F16_F32) {
            return absorbs(node, Key.V_FMA_MIX_F32) ? make(Key.V_FMA_MIXLO_F16, factors(node.a())) : null;
        }
        if (node.key() == Key.V_CVT_PK_BF16_F32) {
            return mixesBfloats && node.b().op == Op.UNDEFINED && absorbs(node, Key.V_FMA_MIX_F32_BF16)
                    ? make(Key.V_FMA_MIXLO_BF16, factors(node.a()))
                    : null;
        }
        if (node.key() == Key.V_CVT_F32_F16) {
            // Nothing else reads a high half where there is neither SDWA nor a name for it.
            boolean savesShift = node.a().op == Op.LSHR
                    && node.a().b().is(16)
                    && !machine.has(Feature.SDWA)
                    && !machine.target().true16()
                    && !isAbsorbed(node);
            return savesShift
                    ? make(Key.V_FMA_MIX_F32, unchanged(build.pinned(Op.VECTOR, 1, 0, node.detail, node.a())))
                    : null;
        }
        for (Node input : node.inputs) {
            Key mix = absorber(input);
            if (mix != null
                    && (mix == Key.V_FMA_MIX_F32 || input.block.loop == node.block.loop)
                    && (node.key() == Key.V_FMA_F32
                            || input.block.loop == node.block.loop && input.uses <= MOST_USERS && isAbsorbed(input))) {
                return make(mix, factors(node));
            }
        }
        return null;
    }

    private boolean isAbsorbed(Node conversion) {
        int[] counts = absorbingUses;
        return counts != null && conversion.id < counts.length && counts[conversion.id] == conversion.uses;
    }

    /** The dword {@code low} with the result of a conversion to half in its high half. */
    Node intoHighHalf(Node conversion, Node low) {
        Node[] sources = absorbs(conversion, Key.V_FMA_MIX_F32) ? factors(conversion.a()) : unchanged(conversion.a());
        return make(Key.V_FMA_MIXHI_F16, sources[0], sources[1], sources[2], low);
    }

    private static boolean absorbs(Node conversion, Key mix) {
        return (isArithmetic(conversion.a()) || conversion.a().key() == mix)
                && Fusion.isAbsorbable(conversion.a(), conversion);
    }

    private static boolean isArithmetic(Node node) {
        Key key = node.key();
        return key == Key.V_ADD_F32 || key == Key.V_SUB_F32 || key == Key.V_MUL_F32 || key == Key.V_FMA_F32;
    }

    /** The operation as a fused multiply-add. Adding minus zero changes nothing, not even the sign of a zero. */
    private Node[] factors(Node operation) {
        Key key = operation.key();
        if (key == Key.V_MUL_F32) {
            return new Node[] {operation.a(), operation.b(), single(-0f)};
        }
        if (key == Key.V_ADD_F32 || key == Key.V_SUB_F32) {
            return new Node[] {operation.b(), single(key == Key.V_ADD_F32 ? 1 : -1), operation.a()};
        }
        return operation.inputs.clone();
    }

    private Node[] unchanged(Node value) {
        return new Node[] {value, single(1), single(-0f)};
    }

    private Node single(float value) {
        return build.constant(Float.floatToRawIntBits(value));
    }

    private Node make(Key key, Node... inputs) {
        return build.pinned(Op.VECTOR, 1, 0, machine.opcode(key), inputs);
    }
}
