package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Restates the kernel headers and the YAML metadata of code object version 2 in the terms of later versions. */
final class Version2Kernels {
    private static final Map<String, String> KERNEL_NUMBERS = Map.of(
            "KernargSegmentSize", ".kernarg_segment_size",
            "KernargSegmentAlign", ".kernarg_segment_align",
            "GroupSegmentFixedSize", ".group_segment_fixed_size",
            "PrivateSegmentFixedSize", ".private_segment_fixed_size",
            "WavefrontSize", ".wavefront_size",
            "NumSGPRs", ".sgpr_count",
            "NumVGPRs", ".vgpr_count",
            "MaxFlatWorkGroupSize", ".max_flat_workgroup_size",
            "NumSpilledSGPRs", ".sgpr_spill_count",
            "NumSpilledVGPRs", ".vgpr_spill_count");

    private Version2Kernels() {}

    static KernelDescriptor descriptorOf(byte[] header, boolean agprsFollowVgprs) {
        KernelDescriptor descriptor = new KernelDescriptor();
        if (agprsFollowVgprs) {
            // The header cannot say where AGPRs start, so all its registers are VGPRs.
            descriptor.set(Field.ACCUM_OFFSET, Field.ACCUM_OFFSET.maximum());
        }
        long registers = KernelCodeField.COMPUTE_PGM_RESOURCE_REGISTERS.get(header, 0);
        descriptor.set(Field.COMPUTE_PGM_RSRC1, registers & 0xffffffffL).set(Field.COMPUTE_PGM_RSRC2, registers >>> 32);
        descriptor.set(
                Field.GROUP_SEGMENT_FIXED_SIZE, KernelCodeField.WORKGROUP_GROUP_SEGMENT_BYTE_SIZE.get(header, 0));
        descriptor.set(
                Field.PRIVATE_SEGMENT_FIXED_SIZE, KernelCodeField.WORKITEM_PRIVATE_SEGMENT_BYTE_SIZE.get(header, 0));
        descriptor.set(Field.KERNARG_SIZE, KernelCodeField.KERNARG_SEGMENT_BYTE_SIZE.get(header, 0) & 0xffffffffL);
        descriptor.set(Field.WAVEFRONT_SIZE32, KernelCodeField.ENABLE_WAVEFRONT_SIZE32.get(header, 0));
        descriptor.set(Field.USES_DYNAMIC_STACK, KernelCodeField.IS_DYNAMIC_CALLSTACK.get(header, 0));
        // The user SGPRs have the same names in both.
        for (Field field : Field.values()) {
            if (field.compareTo(Field.ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER) >= 0
                    && field.compareTo(Field.ENABLE_SGPR_PRIVATE_SEGMENT_SIZE) <= 0) {
                descriptor.set(field, KernelCodeField.valueOf(field.name()).get(header, 0));
            }
        }
        return descriptor.setEntryOffset(KernelCodeField.KERNEL_CODE_ENTRY_BYTE_OFFSET.get(header, 0));
    }

    /** The kernels that a metadata note describes, by name. */
    static Map<String, KernelMetadata> metadataOf(byte[] note) {
        Map<String, KernelMetadata> kernels = new HashMap<>();
        Metadata tree = Metadata.fromYaml(new String(note, StandardCharsets.UTF_8).replace("\0", ""));
        for (Metadata item : mapping(tree).list("Kernels")) {
            Metadata.Mapping old = mapping(item);
            Metadata.Mapping kernel =
                    new Metadata.Mapping().put(".name", old.text("Name")).put(".symbol", old.text("Name"));
            Metadata.Mapping properties = mapping(old.get("CodeProps"));
            for (Map.Entry<String, String> key : KERNEL_NUMBERS.entrySet()) {
                kernel.put(key.getValue(), properties.integer(key.getKey(), 0));
            }
            kernel.put(".reqd_workgroup_size", mapping(old.get("Attrs")).list("ReqdWorkGroupSize"));
            kernels.put(old.text("Name"), new KernelMetadata(kernel.put(".args", arguments(old.list("Args")))));
        }
        return kernels;
    }

    private static List<Metadata> arguments(List<Metadata> items) {
        List<Metadata> arguments = new ArrayList<>();
        long offset = 0;
        for (Metadata item : items) {
            Metadata.Mapping old = mapping(item);
            long alignment = Math.max(1, old.integer("Align", 1));
            offset = (offset + alignment - 1) / alignment * alignment;
            arguments.add(new Metadata.Mapping()
                    .put(".name", old.text("Name"))
                    .put(".type_name", old.text("TypeName"))
                    .put(".offset", offset)
                    .put(".size", old.integer("Size", 0))
                    .put(".value_kind", snakeCase(old.text("ValueKind").replace("MultiGrid", "Multigrid")))
                    .put(".address_space", snakeCase(old.text("AddrSpaceQual")))
                    .put(".pointee_align", old.integer("PointeeAlign", 0)));
            offset += old.integer("Size", 0);
        }
        return arguments;
    }

    private static Metadata.Mapping mapping(@Nullable Metadata node) {
        return node instanceof Metadata.Mapping mapping ? mapping : new Metadata.Mapping();
    }

    private static String snakeCase(String camelCase) {
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < camelCase.length(); i++) {
            char letter = camelCase.charAt(i);
            words.append(i > 0 && Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return words.toString();
    }
}
