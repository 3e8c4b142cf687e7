package dev.wavesmith.hip.calls;

import dev.wavesmith.emulator.Texels;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Status;
import java.nio.ByteBuffer;

/** Texture objects over linear memory. Kernels read them by buffer instructions; the emulator has no image instructions. */
final class TextureCalls {
    private static final int LINEAR = 2;
    private static final int RESOURCE_SIZE = 64;
    private static final int SAMPLING_SIZE = 64;

    /** An object holds the descriptors of an image and a sampler. After them lies what it was made from. */
    private static final int RESOURCE = 80;

    private static final int SAMPLING = RESOURCE + RESOURCE_SIZE;

    private TextureCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipCreateTextureObject" -> create(call);
            case "hipDestroyTextureObject" -> {
                if (call.word(0) != 0) {
                    Block object = object(call, 0);
                    call.state.textures.remove(object);
                    call.gpu.drain();
                    call.gpu.blocks.free(object, call.origin);
                }
            }
            case "hipGetTextureObjectResourceDesc" -> giveBack(call, RESOURCE, RESOURCE_SIZE);
            case "hipGetTextureObjectTextureDesc" -> giveBack(call, SAMPLING, SAMPLING_SIZE);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Block object(Call call, int index) {
        Block object = Status.INVALID_VALUE.ifNull(call.gpu.blocks.find(call.word(index)));
        Status.INVALID_VALUE.unless(call.state.textures.contains(object));
        return object;
    }

    private static void giveBack(Call call, int offset, int size) {
        call.memory.write(
                call.word(0),
                ByteBuffer.wrap(object(call, 1).buffer().slice(offset, size).read()));
    }

    /** From a hipResourceDesc and a hipTextureDesc. */
    private static void create(Call call) {
        ByteBuffer resource = call.memory.read(call.word(1), RESOURCE_SIZE);
        ByteBuffer sampling = call.memory.read(call.word(2), SAMPLING_SIZE);
        if (resource.getInt(0) != LINEAR || sampling.getInt(20) != 0) {
            throw call.gpu.reporter.unsupported(call.name + " for other than linear memory, or with sRGB,");
        }
        long address = resource.getLong(8);
        long bytes = resource.getLong(40);
        Status.INVALID_VALUE.unless(call.gpu.blocks.find(address) != null && bytes >= 0 && call.word(3) == 0);
        Texels texels = texels(resource, sampling.getInt(16) != 0);
        ByteBuffer contents = HostMemory.structure(SAMPLING + SAMPLING_SIZE);
        contents.asIntBuffer()
                .put(Status.INVALID_VALUE.ifNull(texels.descriptor(call.card().target(), address, bytes)));
        contents.put(RESOURCE, resource, 0, RESOURCE_SIZE).put(SAMPLING, sampling, 0, SAMPLING_SIZE);
        call.putLong(0, 0);
        Block object = call.gpu.blocks.allocateOnDevice(contents.limit(), call.card(), call.origin);
        object.buffer().write(0, contents);
        call.state.textures.add(object);
        call.putLong(0, object.address);
    }

    /** The resource's hipChannelFormatDesc has four widths, and then whether they are signed, unsigned or floats. */
    private static Texels texels(ByteBuffer resource, boolean asFractions) {
        int width = resource.getInt(16);
        int components = 1;
        while (components < 4 && resource.getInt(16 + 4 * components) != 0) {
            Status.INVALID_VALUE.unless(resource.getInt(16 + 4 * components++) == width);
        }
        Texels.Kind kind = switch (resource.getInt(32)) {
            case 0 -> asFractions ? Texels.Kind.SIGNED_FRACTION : Texels.Kind.SIGNED;
            case 1 -> asFractions ? Texels.Kind.UNSIGNED_FRACTION : Texels.Kind.UNSIGNED;
            case 2 -> Texels.Kind.FLOAT;
            default -> throw Status.INVALID_VALUE.refusal();
        };
        return new Texels(components, width, kind);
    }
}
