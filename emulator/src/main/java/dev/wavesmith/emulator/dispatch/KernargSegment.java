package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.host.Host;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Lays out a kernel's arguments, checks them against its metadata, and adds the hidden ones. */
public final class KernargSegment {
    private static final int LARGEST = 1 << 20;
    private static final Set<String> ADDRESSES = Set.of("buffer", "8-byte value");

    private final CodeObject.Kernel kernel;
    private final Request request;
    private final Grid grid;
    private final long fixedLds;
    private byte[] bytes = new byte[0];
    private long ldsBytes;

    KernargSegment(LoadedKernel loaded, Request request, Grid grid, long queueAddress, Host host) {
        this.kernel = loaded.kernel;
        this.request = request;
        this.grid = grid;
        this.fixedLds =
                Integer.toUnsignedLong(kernel.descriptor().get(KernelDescriptor.Field.GROUP_SEGMENT_FIXED_SIZE));
        this.ldsBytes = fixedLds + request.dynamicLdsBytes();
        KernelMetadata metadata = kernel.metadata();
        reserve(Integer.toUnsignedLong(kernel.descriptor().get(KernelDescriptor.Field.KERNARG_SIZE)));
        reserve(metadata == null ? 0 : metadata.kernargSegmentSize());
        if (request.argumentBlock() != null) {
            placeBlock(request.argumentBlock().bytes(), loaded.explicit);
        } else if (metadata != null) {
            placeDescribed(loaded.explicit);
        } else {
            placeUndescribed();
        }
        for (int axis = 0; axis < 3; axis++) {
            if (request.globalOffset().get(axis) != 0) {
                requireHidden(loaded, "hidden_global_offset_" + (char) ('x' + axis));
            }
        }
        for (LoadedKernel.Parameter parameter : loaded.hidden) {
            reserve(parameter.offset(), parameter.size());
            Bytes.put(
                    bytes,
                    (int) parameter.offset(),
                    (int) Math.min(8, parameter.size()),
                    hidden(parameter.kind(), queueAddress, host));
        }
    }

    private void requireHidden(LoadedKernel loaded, String kind) {
        if (loaded.hidden.stream().noneMatch(parameter -> parameter.kind().equals(kind))) {
            throw new LaunchException(kernel.name() + " takes no global offset: its metadata has no " + kind);
        }
    }

    /** The segment is a multiple of 16 bytes, as the runtime allocates it, and compilers read up to there. */
    byte[] bytes() {
        return Arrays.copyOf(bytes, (bytes.length + 15) & -16);
    }

    /** The workgroup's LDS: the kernel's own, the dynamic part, and that of the {@code local} arguments. */
    long ldsBytes() {
        return ldsBytes;
    }

    private static List<KernelMetadata.Argument> parameters(KernelMetadata metadata) {
        List<KernelMetadata.Argument> parameters = new ArrayList<>(metadata.arguments());
        parameters.removeIf(KernelMetadata.Argument::isHidden);
        return parameters;
    }

    public static String signature(CodeObject.Kernel kernel) {
        KernelMetadata metadata = kernel.metadata();
        if (metadata == null) {
            return kernel.name() + "(...)";
        }
        List<String> texts = new ArrayList<>();
        for (KernelMetadata.Argument parameter : parameters(metadata)) {
            String type = parameter.typeName().isEmpty() ? "" : " (" + parameter.typeName() + ")";
            texts.add((parameter.name().isEmpty() ? "" : parameter.name() + ": ")
                    + describe(parameter.valueKind(), parameter.size())
                    + type);
        }
        return kernel.name() + "(" + String.join(", ", texts) + ")";
    }

    private static String describe(String kind, long size) {
        return switch (kind) {
            case "global_buffer" -> "buffer";
            case "dynamic_shared_pointer" -> "local";
            case "by_value" -> size + "-byte value";
            default -> kind;
        };
    }

    private static String describe(KernelArgument argument) {
        if (argument instanceof KernelArgument.ByValue value) {
            return value.bytes().length + "-byte value";
        }
        return argument instanceof KernelArgument.Pointer ? "buffer" : "local";
    }

    private LaunchException mismatch(String message) {
        return new LaunchException(message + "\nthe kernel is " + signature(kernel));
    }

    /** A block may be longer than the arguments, as a host's padded struct is. */
    private void placeBlock(byte[] block, List<LoadedKernel.Parameter> parameters) {
        long needed = 0;
        for (LoadedKernel.Parameter parameter : parameters) {
            needed = Math.max(needed, parameter.offset() + parameter.size());
        }
        if (block.length < needed) {
            throw mismatch("the arguments take " + needed + " bytes, but the block has " + block.length);
        }
        place(0, block);
    }

    private void placeDescribed(List<LoadedKernel.Parameter> parameters) {
        List<KernelArgument> arguments = request.arguments();
        if (arguments.size() != parameters.size()) {
            throw mismatch("the kernel takes " + parameters.size()
                    + (parameters.size() == 1 ? " argument" : " arguments") + ", not " + arguments.size());
        }
        for (int i = 0; i < arguments.size(); i++) {
            LoadedKernel.Parameter parameter = parameters.get(i);
            KernelArgument argument = arguments.get(i);
            String wanted = describe(parameter.kind(), parameter.size());
            String given = describe(argument);
            // A pointer may be given as a number, such as null; and some compilers describe pointers as values.
            if (!wanted.equals(given) && !(ADDRESSES.contains(wanted) && ADDRESSES.contains(given))) {
                throw mismatch("argument " + i + " must be a " + wanted + ", not a " + given);
            }
            place(parameter.offset(), encode(argument, Math.max(1, parameter.pointeeAlignment())));
        }
    }

    /** Without metadata, each argument lies at the next multiple of its size, or of 16 at most. */
    private void placeUndescribed() {
        long offset = 0;
        for (KernelArgument argument : request.arguments()) {
            byte[] value = encode(argument, 16);
            int alignment = Integer.lowestOneBit(value.length | 16);
            offset = (offset + alignment - 1) & -alignment;
            place(offset, value);
            offset += value.length;
        }
    }

    private byte[] encode(KernelArgument argument, long ldsAlignment) {
        if (argument instanceof KernelArgument.ByValue value) {
            return value.bytes();
        }
        byte[] address = new byte[argument instanceof KernelArgument.Pointer ? 8 : 4];
        if (argument instanceof KernelArgument.Pointer pointer) {
            Bytes.put(address, 0, 8, pointer.buffer().address());
        } else if (argument instanceof KernelArgument.Local local) {
            long start = (ldsBytes + ldsAlignment - 1) / ldsAlignment * ldsAlignment;
            Bytes.put(address, 0, 4, start);
            ldsBytes = start + local.bytes();
        }
        return address;
    }

    private void place(long offset, byte[] value) {
        reserve(offset, value.length);
        System.arraycopy(value, 0, bytes, (int) offset, value.length);
    }

    private void reserve(long size) {
        reserve(0, size);
    }

    private void reserve(long offset, long size) {
        if (offset < 0 || size < 0 || size > LARGEST - offset) {
            throw new LaunchException("the kernel's arguments take more than " + LARGEST + " bytes");
        }
        if (offset + size > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) (offset + size));
        }
    }

    private long hidden(String kind, long queueAddress, Host host) {
        int axis = kind.charAt(kind.length() - 1) - 'x';
        return switch (kind) {
            case "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z" ->
                grid.global().get(axis) / grid.local().get(axis);
            case "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z" ->
                grid.local().get(axis);
            case "hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z" ->
                grid.global().get(axis) % grid.local().get(axis);
            case "hidden_global_offset_x", "hidden_global_offset_y", "hidden_global_offset_z" ->
                request.globalOffset().get(axis);
            case "hidden_none" -> 0;
            case "hidden_grid_dims" -> grid.rank();
            case "hidden_dynamic_lds_size" -> ldsBytes - fixedLds;
            case "hidden_shared_base" -> Memory.LDS_APERTURE >>> 32;
            case "hidden_private_base" -> Memory.SCRATCH_APERTURE >>> 32;
            case "hidden_printf_buffer" -> host.printfBufferAddress();
            case "hidden_hostcall_buffer" -> host.hostCallBufferAddress();
            case "hidden_queue_ptr" -> queueAddress;
            case "hidden_heap_v1" -> host.heapAddress();
            case "hidden_multigrid_sync_arg" ->
                request.cooperative()
                        ? host.gridInfoAddress(
                                grid.workgroups().volume(), grid.global().volume())
                        : 0;
            default -> Memory.DEVICE_QUEUES;
        };
    }
}
