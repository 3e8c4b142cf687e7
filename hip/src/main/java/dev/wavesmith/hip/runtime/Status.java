package dev.wavesmith.hip.runtime;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The error codes that this runtime gives. errors.txt names all that HIP has. */
public enum Status {
    INVALID_VALUE(1),
    OUT_OF_MEMORY(2),
    DEINITIALIZED(4),
    INVALID_CONFIGURATION(9),
    INVALID_PITCH_VALUE(12),
    INVALID_SYMBOL(13),
    INVALID_MEMCPY_DIRECTION(21),
    MISSING_CONFIGURATION(52),
    INVALID_DEVICE_FUNCTION(98),
    INVALID_DEVICE(101),
    INVALID_IMAGE(200),
    INVALID_CONTEXT(201),
    NO_BINARY_FOR_GPU(209),
    UNSUPPORTED_LIMIT(215),
    FILE_NOT_FOUND(301),
    INVALID_HANDLE(400),
    ILLEGAL_STATE(401),
    NOT_FOUND(500),
    NOT_READY(600),
    ILLEGAL_ADDRESS(700),
    LAUNCH_OUT_OF_RESOURCES(701),
    LAUNCH_TIME_OUT(702),
    ASSERT(710),
    HOST_MEMORY_ALREADY_REGISTERED(712),
    HOST_MEMORY_NOT_REGISTERED(713),
    LAUNCH_FAILURE(719),
    COOPERATIVE_LAUNCH_TOO_LARGE(720),
    NOT_SUPPORTED(801),
    CAPTURE_UNSUPPORTED(900),
    CAPTURE_INVALIDATED(901),
    CAPTURE_MERGE(902),
    CAPTURE_UNMATCHED(903),
    CAPTURE_UNJOINED(904),
    CAPTURE_ISOLATION(905),
    CAPTURE_IMPLICIT(906),
    CAPTURED_EVENT(907),
    CAPTURE_WRONG_THREAD(908),
    GRAPH_UPDATE_FAILURE(910),
    UNKNOWN(999);

    public final int code;

    Status(int code) {
        this.code = code;
    }

    /** To be thrown: it ends the call with this code. */
    public Refusal refusal() {
        return new Refusal(this);
    }

    /** Ends the call with this code unless a condition holds. */
    public void unless(boolean holds) {
        if (!holds) {
            throw refusal();
        }
    }

    /** Ends the call with this code if a value is missing. */
    public <T> T ifNull(@Nullable T value) {
        if (value == null) {
            throw refusal();
        }
        return value;
    }

    /** Such as {@code hipErrorInvalidValue}, or null for a code that HIP does not have. */
    public static @Nullable String nameOf(int code) {
        String[] row = Table.row("errors.txt", Integer.toString(code), 3);
        return row == null ? null : row[1];
    }

    public static @Nullable String describe(int code) {
        String[] row = Table.row("errors.txt", Integer.toString(code), 3);
        if (row == null || row.length == 3) {
            return row == null ? null : row[2];
        }
        return row[1].substring("hipError".length())
                .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT);
    }
}
