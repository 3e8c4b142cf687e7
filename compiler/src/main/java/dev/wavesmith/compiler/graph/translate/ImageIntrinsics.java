package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Image loads, stores, atomics and samples. The arguments are: any data, the channel mask, the address, the resource,
 * any sampler with its flag for unnormalised coordinates, the failure controls and the cache policy.
 */
final class ImageIntrinsics {
    static final String PREFIX = "image.";

    /** In the order of the hardware's numbers. */
    private static final List<String> DIMENSIONS =
            List.of("1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa");

    private static final int[] GRADIENTS_PER_DIRECTION = {1, 2, 3, 2, 1, 2, 2, 2};
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3, 3, 4};
    private static final int LARGEST_ODD_SIZED_TUPLE = 12;
    private static final int ALL_CHANNELS = 15;

    private final Translation in;
    private final Builder build;
    private final IntrinsicCall call;
    private final Texels texels;
    private final List<String> words;
    private final int dimension;
    private final boolean samples;
    private final int firstAddress;
    private final int resource;

    ImageIntrinsics(Translation in, IntrinsicCall call) {
        this.in = in;
        this.call = call;
        build = in.build;
        texels = new Texels(in);
        List<String> all = List.of(call.name.substring(PREFIX.length()).split("\\.", -1));
        int end = 0;
        while (end < all.size() && !DIMENSIONS.contains(all.get(end))) {
            end++;
        }
        if (end == 0 || end == all.size()) {
            throw Intrinsics.unsupported(call.instruction);
        }
        words = all.subList(0, end);
        dimension = DIMENSIONS.indexOf(all.get(end));
        samples = words.get(0).equals("sample")
                || words.get(0).startsWith("gather")
                || words.get(0).equals("getlod");
        firstAddress = words.contains("store") || words.contains("cmpswap") ? 2 : 1;
        resource = call.count() - (samples ? 5 : 3);
    }

    Node translate() {
        int extras = Collections.frequency(words, "o")
                + Collections.frequency(words, "b")
                + Collections.frequency(words, "c");
        int gradients = words.contains("d") || words.contains("cd") ? GRADIENTS_PER_DIRECTION[dimension] : 0;
        int firstGradient = firstAddress + extras;
        int firstCoordinate = firstGradient + 2 * gradients;
        boolean hasLevel = words.contains("l") || words.contains("cl") || words.contains("mip");
        if (resource - firstCoordinate
                != (words.contains("getresinfo") ? 1 : COORDINATES[dimension] + (hasLevel ? 1 : 0))) {
            throw call.unsupported("with " + call.count() + " arguments");
        }
        boolean isNarrow = Texels.isHalf(call.type(firstCoordinate));
        boolean hasNarrowGradients = gradients > 0 && Texels.isHalf(call.type(firstGradient));
        boolean choosesGradients = in.machine.isAtLeast(Generation.GFX10);
        if (gradients > 0 && hasNarrowGradients != isNarrow && !choosesGradients) {
            throw call.unavailable();
        }
        Emission image = instruction(hasNarrowGradients && choosesGradients).set(Modifier.A16, isNarrow);
        List<Node> address = new ArrayList<>();
        for (int i = firstAddress; i < firstGradient; i++) {
            address.add(call.argument(i, 1));
        }
        addPacked(firstGradient, firstGradient + gradients, address);
        addPacked(firstGradient + gradients, firstCoordinate, address);
        addPacked(firstCoordinate, resource, address);
        passAddress(image, address);
        image.forEachValue(Role.RESOURCE, call.argument(resource, 8));
        if (samples) {
            image.forEachValue(Role.SAMPLER, call.argument(resource + 1, 4));
        }
        CachePolicy policy = new CachePolicy(in, call.immediate(call.count() - 1));
        Opcode opcode = image.instruction().opcode();
        return opcode.is(Trait.ATOMIC)
                ? atomic(image, policy)
                : opcode.is(Trait.STORE)
                        ? store(image, policy)
                        : call.type().isVoid() ? prefetch(image, policy) : load(image, policy);
    }

    private Emission instruction(boolean hasNarrowGradients) {
        String operation = switch (String.join("_", words)) {
            case "getlod" -> "get_lod";
            case "getresinfo" -> "get_resinfo";
            case "msaa_load_x" -> "msaa_load";
            default -> String.join("_", words);
        };
        Opcode opcode = in.machine.named("image_" + operation + (hasNarrowGradients ? "_g16" : ""));
        if (opcode == null || words.contains("msaa") && words.contains("x") == opcode.is(Trait.GATHER)) {
            throw call.unavailable();
        }
        Emission image = new Emission(build, new Instruction(opcode));
        image = opcode.has(Modifier.DIM)
                ? image.set(Modifier.DIM, dimension)
                : image.set(Modifier.DA, dimension >= 3 && dimension != 6);
        return image.set(Modifier.UNORM, samples ? call.immediate(resource + 2) != 0 : opcode.has(Modifier.UNORM));
    }

    /** Values of 16 bits share a dword. */
    private void addPacked(int first, int end, List<Node> address) {
        int index = first;
        while (index < end) {
            boolean pairs = Texels.isHalf(call.type(index)) && index + 1 < end;
            Node value = call.argument(index++, 1);
            address.add(
                    pairs
                            ? build.or(
                                    build.field(value, 0, 16, false),
                                    build.binary(Op.SHL, call.argument(index++, 1), 16))
                            : value);
        }
    }

    /** From gfx12 on the address is a list, whose last member holds all that remain; before, it is one tuple. */
    private void passAddress(Emission image, List<Node> address) {
        boolean isSample = samples || words.contains("msaa");
        int listed = in.machine.isAtLeast(Generation.GFX12) ? Math.min(address.size(), isSample ? 4 : 5) : 1;
        while (listed == 1 && address.size() > LARGEST_ODD_SIZED_TUPLE && address.size() < 16) {
            address.add(build.undefined());
        }
        if (!in.machine.isAtLeast(Generation.GFX10)) {
            image.set(Modifier.ADDRESS_DWORDS, address.size());
        }
        for (int i = 0; i < listed; i++) {
            List<Node> member = address.subList(i, i == listed - 1 ? address.size() : i + 1);
            image.read(Role.address(i), build.pack(member.toArray(Node.NO_INPUTS)));
        }
    }

    private void setHalves(Emission image, IrType data) {
        if (Texels.isHalf(data) && NamedFeature.holds("image-store-d16-bug", in.machine.target())) {
            // Its 16-bit image instructions count their registers in a way of their own.
            throw call.unavailable();
        }
        image.set(Modifier.D16, Texels.isHalf(data));
    }

    private Node atomic(Emission image, CachePolicy policy) {
        Node data = call.argument(0);
        int dwords = data.dwords;
        data = firstAddress == 2 ? Texels.joined(in, data, call.argument(1, dwords)) : data;
        image.set(Modifier.DMASK, (1 << data.dwords) - 1).update(Role.DATA0, data);
        return build.pack(Arrays.copyOf(in.integers.parts(policy.finish(image, data.dwords, false)), dwords));
    }

    private Node store(Emission image, CachePolicy policy) {
        long channels = call.immediate(1) & ALL_CHANNELS;
        setHalves(image, call.type(0));
        image.set(Modifier.DMASK, channels)
                .read(Role.DATA0, texels.toRegisters(call, 0, Math.max(1, Long.bitCount(channels))));
        return policy.finish(image, 0, false);
    }

    /** The hardware writes registers even for a sample without a result, so it gets some that nothing reads. */
    private Node prefetch(Emission image, CachePolicy policy) {
        long channels = Math.max(1, call.immediate(0) & ALL_CHANNELS);
        policy.finish(image.set(Modifier.DMASK, channels), Long.bitCount(channels), false);
        return build.pinned(Op.SIDE_EFFECT, 0, 0, null);
    }

    private Node load(Emission image, CachePolicy policy) {
        long failureControls = call.immediate(call.count() - 2);
        boolean hasStatus = call.type().isStruct();
        if (hasStatus != (failureControls != 0) || failureControls > 3) {
            throw call.unsupported("with these failure controls");
        }
        IrType type = hasStatus ? call.type().member(0) : call.type();
        long channels = call.immediate(0) & ALL_CHANNELS;
        if (channels == 0 && !hasStatus) {
            return in.undefined(call.resultDwords());
        }
        boolean gathers = image.instruction().opcode().is(Trait.GATHER);
        if (gathers && Long.bitCount(channels) > 1) {
            throw call.unsupported("with more than one channel");
        }
        setHalves(image, type);
        image.set(Modifier.DMASK, Math.max(1, channels));
        int dwords = texels.dwords(type, gathers ? 4 : Math.max(1, Long.bitCount(channels)));
        if (!hasStatus) {
            return texels.fromRegisters(policy.finish(image, dwords, true), type, false);
        }
        image.set(Modifier.TFE, failureControls & 1).set(Modifier.LWE, failureControls >> 1);
        Node loaded = policy.finish(image.update(Role.DST, in.integers.constant(dwords + 1, 0)), dwords + 1, false);
        if ((failureControls & 1) == 0) {
            // The operand does not show the register that a warning alone adds, so nothing else would wait for it.
            new Emission(build, WaitRequest.of(in.machine.target(), WaitRequest.VECTOR_LOADS)).effect(0);
        }
        return texels.fromRegisters(loaded, type, true);
    }
}
