package dev.wavesmith.api;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A processor, with the modes that code for it is built in. The platform is always {@code amdgcn-amd-amdhsa}. */
public final class GpuTarget {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";

    private final String id;
    private final int waveSize;

    GpuTarget(Target target) {
        id = target.targetId();
        waveSize = target.waveSize();
    }

    /**
     * Names a target, with the processor's default wave size.
     *
     * @param id a processor such as {@code gfx1100}, or a target id such as {@code gfx90a:sramecc+:xnack-}, which is
     *     what HIP gives as a device's {@code gcnArchName}
     * @throws IllegalArgumentException if there is no such processor, or it lacks such a feature
     */
    public static GpuTarget of(String id) {
        if (id.isEmpty()) {
            throw new IllegalArgumentException("name a processor, such as gfx1100");
        }
        return new GpuTarget(Target.of(id));
    }

    /** Returns the names of all processors. The newest of them may be known only to the assembler and disassembler. */
    public static List<String> processors() {
        return List.copyOf(Target.processors());
    }

    /**
     * Returns this target with 32 or 64 work-items in a wave.
     *
     * @throws IllegalArgumentException if the processor has no waves of that size
     */
    public GpuTarget withWaveSize(int size) {
        Target target = Target.of(id, "+wavefrontsize" + size);
        if (target.waveSize() != size || !target.has(size == 32 ? Feature.WAVE32 : Feature.WAVE64)) {
            throw new IllegalArgumentException(processor() + " has no waves of " + size);
        }
        return new GpuTarget(target);
    }

    /** Returns the processor's name, such as {@code gfx90a}. */
    public String processor() {
        return id.split(":", -1)[0];
    }

    /** Returns the processor with the features that are set, such as {@code gfx90a:xnack-}. */
    public String id() {
        return id;
    }

    /** Returns the number of work-items in a wave. */
    public int waveSize() {
        return waveSize;
    }

    Target target() {
        return Target.of(id, attributes());
    }

    TargetRequest request() {
        return new TargetRequest(TRIPLE, id, attributes());
    }

    Assembler assembler(Source source) {
        return Assembler.forSource(source, TRIPLE, id, attributes());
    }

    private String attributes() {
        return "+wavefrontsize" + waveSize;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuTarget target && id.equals(target.id) && waveSize == target.waveSize;
    }

    @Override
    public int hashCode() {
        return 31 * id.hashCode() + waveSize;
    }

    /** Returns the id and the wave size. */
    @Override
    public String toString() {
        return id + " wave" + waveSize;
    }
}
