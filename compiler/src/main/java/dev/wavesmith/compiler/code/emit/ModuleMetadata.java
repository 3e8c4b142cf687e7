package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.Metadata.Mapping;
import dev.wavesmith.codeobject.Metadata.Sequence;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.abi.ClusterShape;
import dev.wavesmith.compiler.abi.KernelArguments;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import dev.wavesmith.ir.Names;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The note that tells the runtime about a module's kernels. */
final class ModuleMetadata {
    private static final long UNLIMITED_WORKGROUPS = 0xffffffffL;

    private final IrModule module;
    private final Machine machine;
    private final Target target;
    private final List<Mapping> kernels = new ArrayList<>();
    private final List<Metadata> printfFormats = new ArrayList<>();

    ModuleMetadata(IrModule module, Machine machine) {
        this.module = module;
        this.machine = machine;
        target = machine.target();
        for (MetadataNode format : module.namedMetadata().getOrDefault("llvm.printf.fmts", List.of())) {
            String text = format.size() == 0 ? null : format.string(0);
            if (text != null) {
                printfFormats.add(new Metadata.Text(Names.decoded(text)));
            }
        }
    }

    void add(CompiledFunction compiled, Resources resources, KernelSettings settings) {
        Signature signature = compiled.signature();
        IrFunction kernel = signature.function();
        KernelArguments layout =
                Objects.requireNonNull(signature.kernelInputs()).arguments();
        Mapping entry = new Mapping()
                .put(".name", Symbols.name(kernel))
                .put(".symbol", Symbols.name(kernel) + ".kd")
                .put(".args", ArgumentMetadata.describe(signature, layout, !printfFormats.isEmpty(), machine))
                .put(".kernarg_segment_size", layout.size())
                .put(".kernarg_segment_align", layout.alignment())
                .put(".group_segment_fixed_size", signature.lds().size())
                .put(".private_segment_fixed_size", resources.stackBytes)
                .put(".max_flat_workgroup_size", resources.largestWorkgroup)
                .put(".wavefront_size", signature.machine().target().waveSize())
                .put(".sgpr_count", (long) resources.sgprs + settings.extraSgprs())
                .put(".vgpr_count", resources.vectorRegisters(target))
                .put(".sgpr_spill_count", compiled.usage().scalarSpills)
                .put(".vgpr_spill_count", compiled.usage().vectorSpills);
        if (target.has(Feature.MAI)) {
            entry.put(".agpr_count", resources.agprs);
        }
        boolean isVersion4 = machine.hasShortImplicitArguments();
        if (!isVersion4) {
            entry.put(".uses_dynamic_stack", resources.hasDynamicStack);
        }
        if (target.has(Feature.WGP_MODE) && !isVersion4) {
            entry.put(".workgroup_processor_mode", target.cuMode() ? 0 : 1);
        }
        if (!isVersion4 && "true".equals(kernel.attributes().value("uniform-work-group-size"))) {
            entry.put(".uniform_work_group_size", 1);
        }
        if (kernel.attributes().has("device-init") || kernel.attributes().has("device-fini")) {
            entry.put(".kind", kernel.attributes().has("device-init") ? "init" : "fini");
        }
        ClusterShape cluster = target.has(Feature.CLUSTERS) ? ClusterShape.of(kernel) : null;
        if (cluster != null && cluster.kind() == ClusterShape.Kind.FIXED) {
            entry.put(
                    ".cluster_dims",
                    Sequence.ofInts(
                            cluster.sizes().get(0),
                            cluster.sizes().get(1),
                            cluster.sizes().get(2)));
        }
        putHints(entry, kernel);
        putSizes(entry, ".reqd_workgroup_size", kernel.metadata("reqd_work_group_size"));
        putSizes(entry, ".workgroup_size_hint", kernel.metadata("work_group_size_hint"));
        List<MetadataNode> versions = module.namedMetadata().getOrDefault("opencl.ocl.version", List.of());
        if (!versions.isEmpty() && versions.get(0).size() == 2) {
            entry.put(".language", "OpenCL C");
            entry.put(
                    ".language_version",
                    Sequence.ofInts(
                            versions.get(0).integer(0, 0), versions.get(0).integer(1, 0)));
        }
        kernels.add(entry);
    }

    private static void putHints(Mapping entry, IrFunction kernel) {
        String[] counts = Objects.requireNonNullElse(kernel.attributes().value("amdgpu-max-num-workgroups"), "")
                .split(",", -1);
        for (int axis = 0; counts.length == 3 && axis < 3; axis++) {
            long count = workgroupCount(counts[axis]);
            if (count > 0 && count < UNLIMITED_WORKGROUPS) {
                entry.put(".max_num_workgroups_" + (char) ('x' + axis), count);
            }
        }
        MetadataNode hint = kernel.metadata("vec_type_hint");
        IrValue sample = hint == null || hint.size() != 2 ? null : hint.value(0);
        if (hint != null && sample != null) {
            entry.put(".vec_type_hint", openClName(sample.type(), hint.integer(1, 0) != 0));
        }
        GlobalVariable handle = Symbols.runtimeHandle(kernel);
        if (handle != null) {
            entry.put(".device_enqueue_symbol", Symbols.name(handle));
        }
    }

    private static long workgroupCount(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException malformed) {
            throw new UnsupportedException("\"" + text + "\" in amdgpu-max-num-workgroups");
        }
    }

    private static String openClName(IrType type, boolean isSigned) {
        if (type.isVector()) {
            return openClName(type.element(), isSigned) + type.count();
        }
        if (!type.isInteger()) {
            return type == IrType.HALF || type == IrType.FLOAT || type == IrType.DOUBLE ? type.toString() : "unknown";
        }
        return (isSigned ? "" : "u")
                + switch (type.scalarBits()) {
                    case 8 -> "char";
                    case 16 -> "short";
                    case 32 -> "int";
                    case 64 -> "long";
                    default -> type.toString();
                };
    }

    private static void putSizes(Mapping entry, String key, @Nullable MetadataNode sizes) {
        if (sizes != null && sizes.size() == 3) {
            entry.put(key, Sequence.ofInts(sizes.integer(0, 1), sizes.integer(1, 1), sizes.integer(2, 1)));
        }
    }

    Mapping finish(Platform platform) {
        Mapping root = new Mapping()
                .put("amdhsa.kernels", kernels)
                .put("amdhsa.target", platform.targetName(target))
                .put("amdhsa.version", Sequence.ofInts(1, machine.hasShortImplicitArguments() ? 1 : 2));
        return printfFormats.isEmpty() ? root : root.put("amdhsa.printf", printfFormats);
    }
}
