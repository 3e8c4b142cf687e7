package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.link.Link;
import java.util.List;

/** Links relocatable objects into a loadable code object, laid out as {@code ld.lld -shared} does it. */
public final class Linker {
    private Linker() {}

    /**
     * Links one or more objects. Undefined symbols of default visibility are left for the loader.
     *
     * @throws dev.wavesmith.base.InputException if the objects are malformed or do not fit together
     */
    public static byte[] link(List<CodeObject> objects) {
        return link(objects, new byte[0]);
    }

    /** The same, with a note that gives this build ID, unless it is empty. */
    public static byte[] link(List<CodeObject> objects, byte[] buildId) {
        if (objects.isEmpty()) {
            throw new IllegalArgumentException("nothing to link");
        }
        return new Link(objects).run(buildId);
    }
}
