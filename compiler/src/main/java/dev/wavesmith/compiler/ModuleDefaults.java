package dev.wavesmith.compiler;

import dev.wavesmith.codeobject.Platform;
import java.util.Map;

/**
 * What holds where the module does not say.
 *
 * @param codeObjectVersion 4, 5 or 6
 * @param functionAttributes string attributes, such as {@code denormal-fp-math}, for the functions that lack them
 */
public record ModuleDefaults(int codeObjectVersion, Map<String, String> functionAttributes, Contraction contraction) {
    public static final ModuleDefaults NONE =
            new ModuleDefaults(Platform.DEFAULT_CODE_OBJECT_VERSION, Map.of(), Contraction.ON);

    public ModuleDefaults {
        functionAttributes = Map.copyOf(functionAttributes);
    }
}
