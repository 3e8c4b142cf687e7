package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.Position;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.codeobject.KernelCodeField;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelSetting;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The directives that name the target and describe kernels. Between the start and the end of a descriptor, statements
 * come here first, so conditionals and macros work there too.
 */
final class KernelDirectives {
    private record Stated(Expression value, Place place) {}

    private record CodeField(KernelCodeField field, Stated stated) {}

    /** One {@code .amdhsa_kernel} or {@code .amd_kernel_code_t}. Its values may use symbols that are defined later. */
    private static final class Block {
        final Place place;
        final Position position;
        final Target target;
        /** Null for {@code .amd_kernel_code_t}. */
        final @Nullable SymbolState kernel;

        final Map<KernelSetting, Stated> settings = new EnumMap<>(KernelSetting.class);
        final List<CodeField> fields = new ArrayList<>();

        Block(Place place, Position position, Target target, @Nullable SymbolState kernel) {
            this.place = place;
            this.position = position;
            this.target = target;
            this.kernel = kernel;
        }

        String end() {
            return kernel != null ? ".end_amdhsa_kernel" : ".end_amd_kernel_code_t";
        }
    }

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<String, KernelSetting> settingsByName = new HashMap<>();
    private final Map<String, KernelCodeField> fieldsByName = new HashMap<>();
    private @Nullable Block open;

    KernelDirectives(Session session) {
        this.session = session;
        in = session.in;
        emitter = session.emitter;
    }

    boolean isInBlock() {
        return open != null;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".amdgcn_target" -> checkTarget();
            case ".amd_amdgpu_isa" -> {
                emitter.isaNote(checkTarget());
            }
            case ".amdhsa_code_object_version" -> {
                int version = (int) session.expressions.nextNumber(2, 6, "the code object version");
                emitter.retarget(emitter.target(), emitter.platform().withCodeObjectVersion(version));
            }
            case ".target_attributes" -> applyAttributes();
            case ".amdhsa_kernel" -> {
                open = new Block(
                        session.input.frozen(), emitter.current().here(), emitter.target(), emitter.symbol(in.name()));
                if (!emitter.platform().isHsa()) {
                    throw new AssemblyException(".amdhsa_kernel needs the triple amdgcn-amd-amdhsa");
                }
            }
            case ".amd_kernel_code_t" ->
                open = new Block(session.input.frozen(), emitter.current().here(), emitter.target(), null);
            case ".hsa_code_object_version", ".hsa_code_object_isa", ".amd_amdgpu_hsa_metadata" ->
                throw new AssemblyException(directive + " belongs to code object version 2 and is not supported");
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Handles a statement inside a descriptor, whose first word is read. */
    void handleInBlock(String word) {
        Block block = open;
        if (block == null) {
            return;
        }
        if (word.equals(block.end())) {
            open = null;
            if (block.kernel != null) {
                emitter.descriptorHere(block.kernel, new KernelDescriptor());
            } else {
                emitter.zeros(KernelCodeField.HEADER_SIZE);
            }
            blocks.add(block);
        } else if (block.kernel != null) {
            KernelSetting setting = setting(word, block);
            if (block.settings.put(setting, stated()) != null) {
                throw new AssemblyException(word + " appears twice in this kernel");
            }
        } else {
            KernelCodeField field = field(word);
            in.expect('=');
            block.fields.add(new CodeField(field, stated()));
        }
    }

    /** Fills in every descriptor, once the layout is final. */
    void finish() {
        if (open != null) {
            session.error(open.place, "this has no matching " + open.end());
        }
        for (Block block : blocks) {
            byte[] bytes = block.kernel != null ? encodeDescriptor(block) : encodeHeader(block);
            byte[] section = block.position.section().bytes().array();
            if (block.position.offset() + bytes.length
                    > block.position.section().bytes().size()) {
                session.error(block.place, "this section cannot hold a descriptor");
            } else {
                System.arraycopy(bytes, 0, section, (int) block.position.offset(), bytes.length);
            }
        }
    }

    private Stated stated() {
        Place place = session.input.place(in.start());
        return new Stated(session.expressions.next(), place);
    }

    private KernelSetting setting(String word, Block block) {
        if (settingsByName.isEmpty()) {
            for (KernelSetting setting : KernelSetting.values()) {
                settingsByName.put(setting.directive(block.target), setting);
            }
        }
        KernelSetting setting = settingsByName.get(word);
        if (setting == null) {
            boolean scratch = word.equals(".amdhsa_enable_private_segment") || word.endsWith("_wavefront_offset");
            throw new AssemblyException(
                    scratch
                            ? "on " + block.target.name() + " this is "
                                    + KernelSetting.ENABLE_PRIVATE_SEGMENT.directive(block.target)
                            : "expected an .amdhsa_ directive or .end_amdhsa_kernel, not '" + word + "'");
        }
        if (!setting.existsOn(block.target)) {
            throw new AssemblyException(word + " does not exist on " + block.target.name());
        }
        return setting;
    }

    private KernelCodeField field(String word) {
        if (fieldsByName.isEmpty()) {
            for (KernelCodeField field : KernelCodeField.values()) {
                fieldsByName.put(field.spelling(), field);
            }
            addOlderFieldNames();
        }
        KernelCodeField field = fieldsByName.get(word);
        if (field == null) {
            throw new AssemblyException(
                    "expected a field of amd_kernel_code_t or .end_amd_kernel_code_t, not '" + word + "'");
        }
        return field;
    }

    /** The resource registers' fields also go by the hardware's names, which are listed here in their order. */
    private void addOlderFieldNames() {
        String names = "1_vgprs 1_sgprs 1_priority 1_float_mode 1_priv 1_dx10_clamp 1_debug_mode 1_ieee_mode 1_wgp_mode"
                + " 1_mem_ordered 1_fwd_progress 2_scratch_en 2_user_sgpr 2_trap_handler 2_tgid_x_en 2_tgid_y_en 2_tgid_z_en"
                + " 2_tg_size_en 2_tidig_comp_cnt 2_excp_en_msb 2_lds_size 2_excp_en";
        KernelCodeField[] fields = KernelCodeField.values();
        int index = KernelCodeField.GRANULATED_WORKITEM_VGPR_COUNT.ordinal();
        for (String name : names.split(" ", -1)) {
            fieldsByName.put("compute_pgm_rsrc" + name, fields[index++]);
        }
        fieldsByName.put("kernel_code_version_major", KernelCodeField.AMD_CODE_VERSION_MAJOR);
        fieldsByName.put("kernel_code_version_minor", KernelCodeField.AMD_CODE_VERSION_MINOR);
        fieldsByName.put("machine_kind", KernelCodeField.AMD_MACHINE_KIND);
        fieldsByName.put("machine_version_major", KernelCodeField.AMD_MACHINE_VERSION_MAJOR);
        fieldsByName.put("machine_version_minor", KernelCodeField.AMD_MACHINE_VERSION_MINOR);
        fieldsByName.put("machine_version_stepping", KernelCodeField.AMD_MACHINE_VERSION_STEPPING);
    }

    private byte[] encodeDescriptor(Block block) {
        KernelSettings settings = new KernelSettings(block.target);
        Place blamed = block.place;
        try {
            for (Map.Entry<KernelSetting, Stated> entry : block.settings.entrySet()) {
                blamed = entry.getValue().place;
                settings.set(entry.getKey(), session.finalValue(entry.getValue().value));
            }
            blamed = block.place;
            return settings.encode().encode();
        } catch (IllegalArgumentException | AssemblyException fault) {
            session.error(blamed, String.valueOf(fault.getMessage()));
            return new byte[0];
        }
    }

    private byte[] encodeHeader(Block block) {
        byte[] header = defaultHeader(block.target);
        for (CodeField entry : block.fields) {
            try {
                long value = session.finalValue(entry.stated.value);
                if (!entry.field.fits(value)) {
                    throw new AssemblyException(value + " does not fit in " + entry.field.spelling());
                }
                entry.field.set(header, 0, value);
            } catch (AssemblyException fault) {
                session.error(entry.stated.place, String.valueOf(fault.getMessage()));
            }
        }
        return header;
    }

    private static byte[] defaultHeader(Target target) {
        byte[] header = new byte[KernelCodeField.HEADER_SIZE];
        KernelCodeField.AMD_CODE_VERSION_MAJOR.set(header, 0, 1);
        KernelCodeField.AMD_CODE_VERSION_MINOR.set(header, 0, 2);
        KernelCodeField.AMD_MACHINE_KIND.set(header, 0, 1);
        KernelCodeField.AMD_MACHINE_VERSION_MAJOR.set(header, 0, target.majorVersion());
        KernelCodeField.AMD_MACHINE_VERSION_MINOR.set(header, 0, target.minorVersion());
        KernelCodeField.AMD_MACHINE_VERSION_STEPPING.set(header, 0, target.stepping());
        KernelCodeField.KERNEL_CODE_ENTRY_BYTE_OFFSET.set(header, 0, KernelCodeField.HEADER_SIZE);
        KernelCodeField.KERNARG_SEGMENT_ALIGNMENT.set(header, 0, 4);
        KernelCodeField.GROUP_SEGMENT_ALIGNMENT.set(header, 0, 4);
        KernelCodeField.PRIVATE_SEGMENT_ALIGNMENT.set(header, 0, 4);
        KernelCodeField.WAVEFRONT_SIZE.set(header, 0, Integer.numberOfTrailingZeros(target.waveSize()));
        KernelCodeField.CALL_CONVENTION.set(header, 0, -1);
        if (target.generation().atLeast(Generation.GFX10)) {
            KernelCodeField.ENABLE_WAVEFRONT_SIZE32.set(header, 0, target.waveSize() == 32 ? 1 : 0);
            KernelCodeField.ENABLE_WGP_MODE.set(header, 0, target.cuMode() ? 0 : 1);
            KernelCodeField.ENABLE_MEM_ORDERED.set(header, 0, 1);
            KernelCodeField.ENABLE_FWD_PROGRESS.set(header, 0, 1);
        }
        return header;
    }

    private void applyAttributes() {
        int start = in.start();
        String attributes = in.string();
        for (String attribute : attributes.split(",", -1)) {
            if (!(attribute.startsWith("+") || attribute.startsWith("-")) || !Target.isMode(attribute.substring(1))) {
                throw new AssemblyException(start, "unknown attribute '" + attribute + "'");
            }
        }
        Target changed;
        try {
            changed = emitter.target().with(attributes);
        } catch (IllegalArgumentException contradictory) {
            throw new AssemblyException(start, String.valueOf(contradictory.getMessage()));
        }
        session.retarget(changed);
    }

    /** Reads a target's name, which must agree with the options. */
    private String checkTarget() {
        int start = in.start();
        String name = in.string();
        DeclaredTarget declared = DeclaredTarget.parse(name);
        Platform platform = emitter.platform();
        Target target = emitter.target();
        try {
            if (declared == null) {
                throw new AssemblyException(
                        start, "expected a target such as " + Syntax.string(platform.targetName(target)));
            }
            Target named = Target.of(declared.targetId());
            boolean sameId = platform.isHsa() || declared.targetId().indexOf(':') >= 0
                    ? named.targetId().equals(target.targetId())
                    : named.name().equals(target.name());
            if (!sameId
                    || Platform.of(declared.triple(), platform.codeObjectVersion())
                                    .osAbi()
                            != platform.osAbi()) {
                throw new AssemblyException(
                        start,
                        "the source is for " + name + ", but the options ask for " + platform.targetName(target));
            }
        } catch (IllegalArgumentException unknown) {
            throw new AssemblyException(start, String.valueOf(unknown.getMessage()));
        }
        return name;
    }
}
