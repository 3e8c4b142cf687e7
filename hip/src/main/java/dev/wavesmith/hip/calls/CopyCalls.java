package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.runtime.Copy;
import dev.wavesmith.hip.runtime.Extent;
import dev.wavesmith.hip.runtime.Fill;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Side;
import dev.wavesmith.hip.runtime.Stream;
import dev.wavesmith.hip.runtime.Work;

/** Copies and fills. As on AMD's runtime, the memory decides as much as the name does whether the host waits. */
final class CopyCalls {
    private CopyCalls() {}

    static boolean serve(Call call) {
        Transfers make = new Transfers(call);
        switch (call.name) {
            case "hipMemcpy", "hipMemcpyAsync" -> submit(call, plain(make, call.integer(3)), 4);
            case "hipMemcpyWithStream" -> submit(call, plain(make, call.integer(3)), call.stream(4), false);
            case "hipMemcpyHtoD", "hipMemcpyHtoDAsync" -> submit(call, plain(make, Transfers.TO_DEVICE), 3);
            case "hipMemcpyDtoH", "hipMemcpyDtoHAsync" -> submit(call, plain(make, Transfers.TO_HOST), 3);
            case "hipMemcpyDtoD", "hipMemcpyDtoDAsync" -> submit(call, plain(make, Transfers.WITHIN_DEVICE), 3);
            case "hipMemcpyPeer", "hipMemcpyPeerAsync" -> {
                call.device(1);
                call.device(3);
                submit(call, make.copy(call.word(0), call.word(2), call.word(4), Transfers.WITHIN_DEVICE), 5);
            }
            case "hipMemcpyToSymbol", "hipMemcpyToSymbolAsync" -> submit(call, make.toSymbol(0), 5);
            case "hipMemcpyFromSymbol", "hipMemcpyFromSymbolAsync" -> submit(call, make.fromSymbol(0), 5);
            case "hipMemcpy2D", "hipMemcpy2DAsync" -> {
                Extent extent = new Extent(call.word(4), call.word(5), 1);
                submit(call, make.copy(rows(call, 0), rows(call, 2), extent, call.integer(6)), 7);
            }
            case "hipMemcpy3D", "hipMemcpy3DAsync" -> submit(call, make.copy3D(call.word(0)), 1);
            case "hipMemcpyParam2D", "hipMemcpyParam2DAsync", "hipDrvMemcpy2DUnaligned" ->
                submit(call, make.driverCopy2D(call.word(0)), 1);
            case "hipDrvMemcpy3D", "hipDrvMemcpy3DAsync" -> submit(call, make.driverCopy3D(call.word(0)), 1);
            case "hipMemset", "hipMemsetAsync", "hipMemsetD8", "hipMemsetD8Async" -> fill(make, 1);
            case "hipMemsetD16", "hipMemsetD16Async" -> fill(make, 2);
            case "hipMemsetD32", "hipMemsetD32Async" -> fill(make, 4);
            case "hipMemset2D", "hipMemset2DAsync", "hipMemsetD2D8", "hipMemsetD2D8Async" -> fill2D(make, 1);
            case "hipMemsetD2D16", "hipMemsetD2D16Async" -> fill2D(make, 2);
            case "hipMemsetD2D32", "hipMemsetD2D32Async" -> fill2D(make, 4);
            case "hipMemset3D", "hipMemset3DAsync" -> {
                // The hipPitchedPtr and the extent are on the stack.
                Transfers.Rows rows = new Transfers.Rows(call.word(6), call.word(7), call.word(7) * call.word(9));
                Extent extent = new Extent(call.word(10), call.word(11), call.word(12));
                submit(call, make.fill(rows, call.word(0), 1, extent), 1);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Operation plain(Transfers make, int kind) {
        Call call = make.call();
        return make.copy(call.word(0), call.word(1), call.word(2), kind);
    }

    private static Transfers.Rows rows(Call call, int index) {
        return new Transfers.Rows(call.word(index), call.word(index + 1), 0);
    }

    private static void fill(Transfers make, int elementSize) {
        Call call = make.call();
        submit(call, make.fill(Transfers.Rows.at(call.word(0)), call.word(1), elementSize, Extent.of(call.word(2))), 3);
    }

    private static void fill2D(Transfers make, int elementSize) {
        Call call = make.call();
        submit(call, make.fill(rows(call, 0), call.word(2), elementSize, new Extent(call.word(3), call.word(4), 1)), 5);
    }

    /** The asynchronous form of each function has one more argument, its stream. */
    private static void submit(Call call, Operation operation, int streamIndex) {
        boolean isAsync = call.name.endsWith("Async");
        submit(call, operation, isAsync ? call.stream(streamIndex) : call.streamOf(0), isAsync);
    }

    private static void submit(Call call, Operation operation, Stream stream, boolean isAsync) {
        if (operation == Operation.MARKER) {
            return;
        }
        if (!isAsync) {
            call.state.captures.requireNone(stream);
        }
        Work work = call.submit(stream, operation);
        if (work != null && (isAsync ? isPageable(operation) : !staysOnDevice(operation))) {
            call.gpu.synchronise(work);
        }
    }

    private static boolean isPageable(Operation operation) {
        return operation instanceof Copy copy
                && (copy.to().isPageable() || copy.from().isPageable());
    }

    /** The host does not wait for a plain copy within the device, or for a fill from an allocation's start. */
    private static boolean staysOnDevice(Operation operation) {
        if (operation instanceof Copy copy) {
            return copy.to().isOnDevice()
                    && copy.from().isOnDevice()
                    && copy.extent().height() == 1;
        }
        Side to = ((Fill) operation).to();
        return to.isOnDevice() && to.block() != null && to.address() == to.block().address;
    }
}
