package dev.wavesmith.differential;

/** What llc's {@code -mcpu} and {@code -mattr} give. */
record Processor(String name, String attributes) {
    /** Reads {@code gfx1100} or {@code gfx1100:+wavefrontsize64}. */
    static Processor parse(String text) {
        int colon = text.indexOf(':');
        return colon < 0 ? new Processor(text, "") : new Processor(text.substring(0, colon), text.substring(colon + 1));
    }

    @Override
    public String toString() {
        return attributes.isEmpty() ? name : name + ":" + attributes;
    }
}
