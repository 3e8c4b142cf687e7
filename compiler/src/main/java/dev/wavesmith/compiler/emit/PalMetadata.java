package dev.wavesmith.compiler.emit;

import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.Metadata.Mapping;
import dev.wavesmith.compiler.emit.ProgramRegisters.Stage;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** The note that PAL reads: what the module's own says, with the settings of each stage added. */
final class PalMetadata {
    private static final int DISPATCH_INITIATOR = 0x2e00;
    private static final int PIXEL_CONTROL = 0xa1b6;
    private static final int STAGES_ENABLED = 0xa2d5;
    private static final int STACK_ALIGNMENT = 16;

    private final Target target;
    private final Mapping root;
    private final Mapping pipeline;

    PalMetadata(IrModule module, Target target) {
        this.target = target;
        root = supplied(module);
        List<Metadata> version = root.list("amdpal.version");
        if (!version.isEmpty() && version.get(0) instanceof Metadata.Int major && major.value() >= 3) {
            throw module.source().error(-1, "PAL metadata of version " + major.value() + " is not supported");
        }
        List<Metadata> pipelines = root.list("amdpal.pipelines");
        if (!pipelines.isEmpty() && pipelines.get(0) instanceof Mapping first) {
            pipeline = first;
        } else {
            pipeline = new Mapping();
            root.put("amdpal.pipelines", List.of(pipeline));
        }
    }

    private static Mapping supplied(IrModule module) {
        if (module.namedMetadata().containsKey("amdgpu.pal.metadata")) {
            throw module.source().error(-1, "PAL metadata as a list of registers is not supported; use MessagePack");
        }
        List<MetadataNode> nodes = module.namedMetadata().getOrDefault("amdgpu.pal.metadata.msgpack", List.of());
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
        Mapping registers = child(pipeline, ".registers");
        Metadata key = new Metadata.Int(register);
        long before = registers.entries().get(key) instanceof Metadata.Int known ? known.value() : 0;
        registers.put(key, new Metadata.Int(before | Integer.toUnsignedLong(bits)));
    }

    void addStage(String symbol, ProgramRegisters program) {
        Stage stage = program.stage;
        String name = stage.name().toLowerCase(Locale.ROOT);
        child(child(pipeline, ".hardware_stages"), "." + name)
                .put(".entry_point", "_amdgpu_" + name + "_main")
                .put(".entry_point_symbol", symbol)
                .put(".scratch_memory_size", program.resources.stackBytes + STACK_ALIGNMENT - 1 & -STACK_ALIGNMENT)
                .put(".sgpr_count", Math.max(1, program.sgprs))
                .put(".vgpr_count", Math.max(1, program.resources.vectorRegisters(target)));
        setBits(stage.resourceRegister, program.first());
        setBits(stage.resourceRegister + 1, program.second());
        if (stage == Stage.PS) {
            setBits(ProgramRegisters.PIXEL_INPUTS_ENABLED, program.shader().enabledInputs());
            setBits(ProgramRegisters.PIXEL_INPUTS_ALLOCATED, program.shader().allocatedInputs());
        }
        if (target.waveSize() == 32) {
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

    void addFunction(String symbol, Resources resources) {
        child(child(pipeline, ".shader_functions"), symbol)
                .put(".backend_stack_size", resources.stackBytes)
                .put(".stack_frame_size_in_bytes", resources.stackBytes)
                .put(".lds_size", 0)
                .put(
                        ".sgpr_count",
                        resources.sgprs + KernelSettings.extraSgprs(target, resources.usesVcc, false, false))
                .put(".vgpr_count", resources.vectorRegisters(target));
    }

    Metadata finish() {
        return root;
    }
}
