package dev.wavesmith.compiler;

import java.util.function.Supplier;

/** Watches the compiler's passes. Their names and what they print may change in any release. */
public interface PassObserver {
    PassObserver NONE = new PassObserver() {};

    /** Whether to verify each function after each pass, and replay its register allocation. */
    default boolean wantsVerification() {
        return false;
    }

    /** How many unused bytes to leave after each variable, so that an emulator can see it overflow. */
    default int guardBytes() {
        return 0;
    }

    /** Such bytes follow this global variable. */
    default void guardedGlobal(String variable) {}

    /** Such bytes follow this variable in a kernel's LDS. */
    default void guardedLds(String kernel, String variable, long address, long size) {}

    /**
     * {@code listing} prints the function as the pass left it, and is valid only during this call. For a pass on the
     * whole module, {@code function} is empty.
     */
    default void passRan(String pass, String function, long nanoseconds, Supplier<String> listing) {}
}
