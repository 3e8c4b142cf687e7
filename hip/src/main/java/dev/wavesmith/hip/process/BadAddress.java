package dev.wavesmith.hip.process;

/** The program gave a pointer to memory that it does not have. */
public final class BadAddress extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadAddress(long address) {
        super("the process has no memory at address 0x" + Long.toHexString(address), null, false, false);
    }
}
