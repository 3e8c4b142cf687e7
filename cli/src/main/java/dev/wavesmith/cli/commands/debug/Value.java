package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.emulator.Timeline.Address;

/** What an expression gives. Registers and memory are not read until a {@link Scope} is asked for their number. */
sealed interface Value {
    /** The bits are extended to 64 as the type says. */
    record Scalar(ElementType type, long bits) implements Value {
        public Scalar {
            int unused = 64 - 8 * type.size;
            bits = type.isSigned() ? bits << unused >> unused : bits << unused >>> unused;
        }

        static Scalar of(long integer) {
            return new Scalar(ElementType.I64, integer);
        }

        static Scalar of(boolean truth) {
            return of(truth ? 1 : 0);
        }

        double real() {
            if (type.isFloat()) {
                return type.toReal(bits);
            }
            return type == ElementType.U64 && bits < 0 ? 2.0 * (double) (bits >>> 1 | (bits & 1)) : (double) bits;
        }

        boolean isTrue() {
            return type.isFloat() ? real() != 0 : bits != 0;
        }

        /** The same value in another type, as a cast gives it. */
        Scalar convert(ElementType to) {
            return new Scalar(to, to.isFloat() ? to.fromReal(real()) : type.isFloat() ? (long) real() : bits);
        }
    }

    record Pointer(ElementType type, Address address) implements Value {
        Pointer plus(long elements) {
            return new Pointer(type, address.plus(elements * type.size));
        }
    }

    /** One element in memory. */
    record Element(Pointer at) implements Value {}

    record Array(Pointer start, long length) implements Value {}

    /** A type of 64 bits takes the next register too. */
    record Register(int code, int lane, ElementType type) implements Value {}
}
