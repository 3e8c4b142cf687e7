package dev.wavesmith.differential;

/** What llc's {@code -mcpu} and {@code -mattr} give. */
record Processor(String name, String attributes) {
    /** Reads {@code gfx1100} or {@code gfx1100:+wavefrontsize64}. */
    static Processor parse(String text) {
        int colon = text.indexOf(':');
        return colon < 0 ? new Processor(text, "") : new Processor(text.substring(0, colon), text.substring(colon + 1));
    }

    /** The last SGPR that a function may use beside VCC and FLAT_SCRATCH, as far as it decides a kernel's allocation. */
    int lastSgpr() {
        return name.startsWith("gfx6") || name.startsWith("gfx7") ? 99 : 101;
    }

    @Override
    public String toString() {
        return attributes.isEmpty() ? name : name + ":" + attributes;
    }
}
