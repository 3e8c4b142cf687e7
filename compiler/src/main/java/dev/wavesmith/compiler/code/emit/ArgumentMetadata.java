package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.codeobject.Metadata.Mapping;
import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.Names;
import dev.wavesmith.isa.Feature;
import java.util.ArrayList;
import java.util.List;

/** Describes a kernel's arguments to the runtime, which fills in the hidden ones that are listed. */
final class ArgumentMetadata {
    private static final String[] AXES = {"_x", "_y", "_z"};

    private final IrFunction kernel;
    private final KernelArguments layout;
    private final List<Mapping> described = new ArrayList<>();

    private ArgumentMetadata(IrFunction kernel, KernelArguments layout) {
        this.kernel = kernel;
        this.layout = layout;
    }

    static List<Mapping> describe(Signature kernel, KernelArguments layout, boolean modulePrints, Machine machine) {
        ArgumentMetadata arguments = new ArgumentMetadata(kernel.function(), layout);
        for (int i = 0; i < kernel.function().argumentCount(); i++) {
            arguments.explicit(kernel.function().argument(i));
        }
        if (machine.hasShortImplicitArguments()) {
            arguments.hiddenOfVersion4(modulePrints);
        } else if (layout.implicitSize() > 0) {
            arguments.hidden(modulePrints, kernel.lds().hasDynamicPart(), !machine.has(Feature.APERTURE_REGISTERS));
        }
        return arguments.described;
    }

    private void explicit(IrArgument argument) {
        IrType type = KernelArguments.storedType(argument);
        Attributes attributes = argument.attributes();
        Mapping entry =
                new Mapping().put(".offset", layout.offset(argument.index())).put(".size", type.size());
        String name = annotation("kernel_arg_name", argument);
        putUnlessEmpty(entry, ".name", name.isEmpty() ? argument.name() : name);
        putUnlessEmpty(entry, ".type_name", annotation("kernel_arg_type", argument));
        String access = annotation("kernel_arg_access_qual", argument);
        putUnlessEmpty(entry, ".access", access.equals("none") ? "" : access);
        String qualifiers = annotation("kernel_arg_type_qual", argument);
        for (String qualifier : List.of("const", "restrict", "volatile", "pipe")) {
            if (qualifiers.contains(qualifier)) {
                entry.put(".is_" + qualifier, true);
            }
        }
        String kind =
                qualifiers.contains("pipe") ? "pipe" : valueKind(type, annotation("kernel_arg_base_type", argument));
        entry.put(".value_kind", kind);
        if (kind.equals("dynamic_shared_pointer")) {
            entry.put(".address_space", "local").put(".pointee_align", attributes.integer("align", 1));
        } else if (kind.equals("global_buffer")) {
            putUnlessEmpty(entry, ".address_space", spaceName(type.addressSpace()));
        }
        if (type.isPointer() && attributes.has("noalias")) {
            putUnlessEmpty(
                    entry,
                    ".actual_access",
                    attributes.has("readonly") ? "read_only" : attributes.has("writeonly") ? "write_only" : "");
        }
        described.add(entry);
    }

    private static String valueKind(IrType type, String baseType) {
        if (baseType.startsWith("image") && baseType.endsWith("_t")) {
            return "image";
        }
        if (baseType.equals("sampler_t") || baseType.equals("queue_t")) {
            return baseType.substring(0, baseType.length() - "_t".length());
        }
        // A fat pointer is a descriptor and an offset, which no runtime could make from a buffer's address.
        if (!type.isPointer() || type.addressSpace() == AddressSpace.BUFFER_FAT_POINTER) {
            return "by_value";
        }
        return type.addressSpace() == AddressSpace.LOCAL ? "dynamic_shared_pointer" : "global_buffer";
    }

    private static String spaceName(int addressSpace) {
        return switch (addressSpace) {
            case AddressSpace.FLAT -> "generic";
            case AddressSpace.GLOBAL -> "global";
            case AddressSpace.REGION -> "region";
            case AddressSpace.CONSTANT -> "constant";
            case AddressSpace.PRIVATE -> "private";
            default -> "";
        };
    }

    /** What OpenCL's front end noted about the argument, or nothing. */
    private String annotation(String kind, IrArgument argument) {
        MetadataNode list = kernel.metadata(kind);
        String text = list == null || argument.index() >= list.size() ? null : list.string(argument.index());
        return text == null ? "" : text;
    }

    private static void putUnlessEmpty(Mapping entry, String key, String value) {
        if (!value.isEmpty()) {
            entry.put(key, Names.decoded(value));
        }
    }

    /** The offsets are those of code object versions 5 and 6. */
    private void hidden(boolean modulePrints, boolean hasDynamicLds, boolean passesApertures) {
        perAxis("hidden_block_count", 0, 4);
        perAxis("hidden_group_size", 12, 2);
        perAxis("hidden_remainder", 18, 2);
        perAxis("hidden_global_offset", 40, 8);
        hidden("hidden_grid_dims", 64, 2);
        if (modulePrints) {
            hidden("hidden_printf_buffer", 72, 8);
        }
        pointerUnless("amdgpu-no-hostcall-ptr", "hidden_hostcall_buffer", 80);
        pointerUnless("amdgpu-no-multigrid-sync-arg", "hidden_multigrid_sync_arg", 88);
        pointerUnless("amdgpu-no-heap-ptr", "hidden_heap_v1", 96);
        pointerUnless("amdgpu-no-default-queue", "hidden_default_queue", 104);
        pointerUnless("amdgpu-no-completion-action", "hidden_completion_action", 112);
        if (hasDynamicLds) {
            hidden("hidden_dynamic_lds_size", 120, 4);
        }
        if (passesApertures) {
            hidden("hidden_private_base", KernelArguments.PRIVATE_APERTURE, 4);
            hidden("hidden_shared_base", KernelArguments.SHARED_APERTURE, 4);
        }
        if (passesApertures || !kernel.attributes().has("amdgpu-no-queue-ptr")) {
            hidden("hidden_queue_ptr", KernelArguments.QUEUE, 8);
        }
    }

    /** The runtime goes by the order here, so a slot that is not wanted is listed too. */
    private void hiddenOfVersion4(boolean modulePrints) {
        perAxis("hidden_global_offset", 0, 8);
        hidden(
                modulePrints ? "hidden_printf_buffer" : kindUnless("amdgpu-no-hostcall-ptr", "hidden_hostcall_buffer"),
                24,
                8);
        hidden(kindUnless("amdgpu-no-default-queue", "hidden_default_queue"), 32, 8);
        hidden(kindUnless("amdgpu-no-completion-action", "hidden_completion_action"), 40, 8);
        hidden(kindUnless("amdgpu-no-multigrid-sync-arg", "hidden_multigrid_sync_arg"), 48, 8);
    }

    private String kindUnless(String denyingAttribute, String kind) {
        return kernel.attributes().has(denyingAttribute) ? "hidden_none" : kind;
    }

    private void perAxis(String kind, int offset, int size) {
        for (int axis = 0; axis < AXES.length; axis++) {
            hidden(kind + AXES[axis], offset + axis * size, size);
        }
    }

    private void pointerUnless(String denyingAttribute, String kind, int offset) {
        if (!kernel.attributes().has(denyingAttribute)) {
            hidden(kind, offset, 8);
        }
    }

    private void hidden(String kind, int offset, int size) {
        if (offset + size <= layout.implicitSize()) {
            described.add(new Mapping()
                    .put(".offset", layout.implicitOffset() + offset)
                    .put(".size", size)
                    .put(".value_kind", kind));
        }
    }
}
