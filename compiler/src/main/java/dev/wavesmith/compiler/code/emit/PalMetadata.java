package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.Metadata.Mapping;
import dev.wavesmith.compiler.code.emit.ProgramRegisters.Stage;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The note that PAL reads: what the module's own says, with the settings of each stage added. */
final class PalMetadata {
    private static final int DISPATCH_INITIATOR = 0x2e00;
    private static final int PIXEL_CONTROL = 0xa1b6;
    private static final int STAGES_ENABLED = 0xa2d5;
    private static final int STACK_ALIGNMENT = 16;
    private static final String PACKED = "amdgpu.pal.metadata.msgpack";

    /** A list holds these figures as if they were registers, one for each stage in this order. */
    private static final List<Stage> LISTED_STAGES =
            List.of(Stage.LS, Stage.HS, Stage.ES, Stage.GS, Stage.VS, Stage.PS, Stage.CS);

    private static final int LISTED_VGPRS = 0x10000021;
    private static final int LISTED_SGPRS = 0x10000028;
    private static final int LISTED_SCRATCH = 0x10000044;

    private static final List<String> PIXEL_INPUTS = List.of(
            "persp_sample",
            "persp_center",
            "persp_centroid",
            "persp_pull_model",
            "linear_sample",
            "linear_center",
            "linear_centroid",
            "line_stipple_tex",
            "pos_x_float",
            "pos_y_float",
            "pos_z_float",
            "pos_w_float",
            "front_face",
            "ancillary",
            "sample_coverage",
            "pos_fixed_pt");

    private final Target target;
    private final Mapping root;
    private final Mapping pipeline;
    private final Mapping registers;

    /** The oldest form: registers and values, and nothing else. */
    private final boolean isList;

    /** From version 3 on, the note has a name for each field in place of the registers. */
    private final boolean namesFields;

    private final boolean namesEntryPoints;

    PalMetadata(IrModule module, Target target) {
        this.target = target;
        root = supplied(module);
        List<Metadata> version = root.list("amdpal.version");
        long major = !version.isEmpty() && version.get(0) instanceof Metadata.Int number ? number.value() : 2;
        long minor = version.size() > 1 && version.get(1) instanceof Metadata.Int number ? number.value() : 0;
        namesFields = major >= 3;
        namesEntryPoints = major < 3 || major == 3 && minor < 6;
        List<Metadata> pipelines = root.list("amdpal.pipelines");
        if (!pipelines.isEmpty() && pipelines.get(0) instanceof Mapping first) {
            pipeline = first;
        } else {
            pipeline = new Mapping();
            root.put("amdpal.pipelines", List.of(pipeline));
        }
        registers = child(pipeline, ".registers");
        List<MetadataNode> lists = module.namedMetadata().getOrDefault("amdgpu.pal.metadata", List.of());
        isList = !lists.isEmpty() && !module.namedMetadata().containsKey(PACKED);
        for (int i = 0; isList && i + 1 < lists.get(0).size(); i += 2) {
            setBits((int) lists.get(0).integer(i, 0), (int) lists.get(0).integer(i + 1, 0));
        }
    }

    private static Mapping supplied(IrModule module) {

        List<MetadataNode> nodes = module.namedMetadata().getOrDefault(PACKED, List.of());
        String packed = nodes.isEmpty() || nodes.get(0).size() == 0
                ? null
                : nodes.get(0).string(0);
        if (packed == null || packed.isEmpty()) {
            return new Mapping();
        }
        try {
            if (Metadata.fromMessagePack(packed.getBytes(StandardCharsets.ISO_8859_1)) instanceof Mapping mapping) {
                return mapping;
            }
        } catch (IllegalArgumentException malformed) {
            throw module.source().error(-1, "the PAL metadata is malformed: " + malformed.getMessage());
        }
        throw module.source().error(-1, "the PAL metadata is not a map");
    }

    private static Mapping child(Mapping parent, String key) {
        if (parent.get(key) instanceof Mapping known) {
            return known;
        }
        Mapping created = new Mapping();
        parent.put(key, created);
        return created;
    }

    private void setBits(int register, int bits) {
        Metadata key = new Metadata.Int(Integer.toUnsignedLong(register));
        long before = registers.entries().get(key) instanceof Metadata.Int known ? known.value() : 0;
        registers.put(key, new Metadata.Int(before | Integer.toUnsignedLong(bits)));
    }

    void addStage(String symbol, ProgramRegisters program) {
        int scratch = (int) program.resources.stackBytes + STACK_ALIGNMENT - 1 & -STACK_ALIGNMENT;
        int sgprs = Math.max(1, program.sgprs);
        int vgprs = Math.max(1, program.resources.vectorRegisters(target));
        Mapping stage = stage(program.stage)
                .put(".entry_point_symbol", symbol)
                .put(".scratch_memory_size", scratch)
                .put(".sgpr_count", sgprs)
                .put(".vgpr_count", vgprs);
        if (namesEntryPoints) {
            stage.put(".entry_point", "_amdgpu_" + name(program.stage) + "_main");
        }
        if (target.has(Feature.MAI)) {
            stage.put(".agpr_count", program.resources.agprs);
        }
        if (isList) {
            int index = LISTED_STAGES.indexOf(program.stage);
            setBits(LISTED_VGPRS + index, vgprs);
            setBits(LISTED_SGPRS + index, sgprs);
            setBits(LISTED_SCRATCH + index, scratch);
        }
        if (namesFields) {
            stage.put(".debug_mode", false).put(".scratch_en", program.descriptor.has(Field.ENABLE_PRIVATE_SEGMENT));
            setFields(program);
        } else {
            setRegisters(program);
        }
    }

    private static String name(Stage stage) {
        return stage.name().toLowerCase(Locale.ROOT);
    }

    private Mapping stage(Stage stage) {
        return child(child(pipeline, ".hardware_stages"), "." + name(stage));
    }

    private void setFields(ProgramRegisters program) {
        KernelDescriptor descriptor = program.descriptor;
        Mapping stage = stage(program.stage)
                .put(".wgp_mode", descriptor.has(Field.WORKGROUP_PROCESSOR_MODE))
                .put(".mem_ordered", descriptor.has(Field.MEMORY_ORDERED))
                .put(".forward_progress", descriptor.has(Field.FORWARD_PROGRESS));
        stage.put(".lds_size", Math.max(stage.integer(".lds_size", 0), program.allocatedLdsBytes()));
        if (target.generation().isBefore(Generation.GFX12)) {
            stage.put(".ieee_mode", program.signature.modes().ieeeMode());
        }
        if (program.stage == Stage.CS) {
            stage.put(".trap_present", false).put(".excp_en", 0);
        }
        if (program.signature.modes().growsVectorRegisters()) {
            child(pipeline, ".compute_registers").put(".dynamic_vgpr_en", true);
        }
        if (program.stage == Stage.PS) {
            Mapping graphics =
                    child(pipeline, ".graphics_registers").put(".ps_extra_lds_size", program.pixelLdsBytes());
            for (int i = 0; i < PIXEL_INPUTS.size(); i++) {
                String field = "." + PIXEL_INPUTS.get(i) + "_ena";
                child(graphics, ".spi_ps_input_ena")
                        .put(field, (program.shader().enabledInputs() >> i & 1) != 0);
                child(graphics, ".spi_ps_input_addr")
                        .put(field, (program.shader().allocatedInputs() >> i & 1) != 0);
            }
        }
    }

    private void setRegisters(ProgramRegisters program) {
        Stage stage = program.stage;
        setBits(stage.resourceRegister, program.first());
        setBits(stage.resourceRegister + 1, program.second());
        if (stage == Stage.PS) {
            setBits(ProgramRegisters.PIXEL_INPUTS_ENABLED, program.shader().enabledInputs());
            setBits(ProgramRegisters.PIXEL_INPUTS_ALLOCATED, program.shader().allocatedInputs());
        }
        if (program.signature.machine().target().waveSize() == 32 && program.signature.isShader()) {
            switch (stage) {
                case CS -> setBits(DISPATCH_INITIATOR, 1 << 15);
                case PS -> setBits(PIXEL_CONTROL, 1 << 15);
                case HS -> setBits(STAGES_ENABLED, 1 << 21);
                case GS -> setBits(STAGES_ENABLED, 1 << 22);
                case VS -> setBits(STAGES_ENABLED, 1 << 23);
                case ES, LS -> {}
            }
        }
    }

    /** A function runs as part of the compute stage, whose settings must so cover it. */
    void addFunction(String symbol, ProgramRegisters program) {
        Resources resources = program.resources;
        if (namesFields) {
            setFields(program);
        } else {
            setRegisters(program);
        }
        child(child(pipeline, ".shader_functions"), symbol)
                .put(".backend_stack_size", resources.stackBytes)
                .put(".stack_frame_size_in_bytes", resources.stackBytes)
                .put(".lds_size", program.ldsBytes())
                .put(
                        ".sgpr_count",
                        resources.sgprs + KernelSettings.extraSgprs(target, resources.usesVcc, false, false))
                .put(".vgpr_count", resources.vectorRegisters(target));
    }

    void write(Emitter out) {
        if (!isList) {
            out.metadata(root);
            return;
        }
        StringJoiner list = new StringJoiner(",", "\t.amd_amdgpu_pal_metadata ", "");
        for (Map.Entry<Metadata, Metadata> entry : registers.entries().entrySet()) {
            list.add("0x" + Long.toHexString(((Metadata.Int) entry.getKey()).value()));
            list.add("0x" + Long.toHexString(((Metadata.Int) entry.getValue()).value()));
        }
        out.inlineAssembly(list.toString());
    }
}
