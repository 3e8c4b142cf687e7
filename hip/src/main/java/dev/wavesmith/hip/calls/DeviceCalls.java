package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Status;
import java.nio.ByteBuffer;

/** The one device, its properties and settings, and its one context. */
final class DeviceCalls {
    private static final String BUS_ID = "0000:01:00.0";
    private static final int STACK_LIMIT = 0;
    private static final int LARGEST_STACK = 1 << 17;

    private DeviceCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipGetDeviceCount" -> call.putInt(0, 1);
            case "hipGetDevice", "hipCtxGetDevice", "hipChooseDevice", "hipChooseDeviceR0000", "hipChooseDeviceR0600" ->
                call.putInt(0, 0);
            case "hipSetDevice", "hipDevicePrimaryCtxRelease" -> call.device(0);
            case "hipSetValidDevices" ->
                Status.INVALID_DEVICE.unless(
                        call.integer(1) == 0 || (call.integer(1) == 1 && call.memory.getInt(call.word(0)) == 0));
            case "hipDeviceGet" -> on(call, 1).putInt(0, 0);
            case "hipGetDeviceProperties", "hipGetDevicePropertiesR0000" ->
                call.memory.write(on(call, 1).word(0), Properties.structure(call.card(), false));
            case "hipGetDevicePropertiesR0600" ->
                call.memory.write(on(call, 1).word(0), Properties.structure(call.card(), true));
            case "hipDeviceGetAttribute" -> on(call, 2).putInt(0, Properties.attribute(call.card(), call.integer(1)));
            case "hipDeviceGetName" -> putText(call, call.card().name());
            case "hipDeviceGetPCIBusId" -> putText(call, BUS_ID);
            case "hipDeviceGetByPCIBusId" -> {
                Status.INVALID_VALUE.unless(call.text(1).equalsIgnoreCase(BUS_ID));
                call.putInt(0, 0);
            }
            case "hipDeviceGetUuid" ->
                call.memory.write(on(call, 1).word(0), ByteBuffer.wrap(Properties.uuid(call.card())));
            case "hipDeviceTotalMem" -> on(call, 1).putLong(0, call.card().memoryBytes());
            case "hipDeviceComputeCapability" -> {
                on(call, 2).putInt(0, call.card().target().majorVersion());
                call.putInt(1, call.card().target().minorVersion());
            }
            case "hipDeviceSynchronize", "hipCtxSynchronize" -> {
                call.state.captures.requireSafe(call.caller.captureMode);
                call.gpu.drain();
                call.gpu.synchronise(null);
            }
            case "hipDeviceReset" -> reset(call);
            case "hipDevicePrimaryCtxReset" -> reset(on(call, 0));
            case "hipSetDeviceFlags" -> call.state.deviceFlags = call.integer(0);
            case "hipDevicePrimaryCtxSetFlags" -> on(call, 0).state.deviceFlags = call.integer(1);
            case "hipGetDeviceFlags", "hipCtxGetFlags" -> call.putInt(0, call.state.deviceFlags);
            case "hipDeviceGetLimit" ->
                call.putLong(
                        0, limit(call, 1) == STACK_LIMIT ? call.gpu.stackBytes : call.state.limits[limit(call, 1)]);
            case "hipDeviceSetLimit" -> setLimit(call);
            // AMD's cards have one arrangement of cache and LDS, so these are hints there too.
            case "hipDeviceSetCacheConfig", "hipDeviceSetSharedMemConfig" ->
                Status.INVALID_VALUE.unless(call.unsigned(0) <= 3);
            case "hipDeviceGetCacheConfig" -> call.putInt(0, 0);
            case "hipDeviceGetSharedMemConfig", "hipCtxGetSharedMemConfig" -> call.putInt(0, 1);
            case "hipDeviceCanAccessPeer" -> on(on(call, 1), 2).putInt(0, 0);
            // A device is not its own peer.
            case "hipDeviceEnablePeerAccess",
                    "hipDeviceDisablePeerAccess",
                    "hipDeviceGetP2PAttribute",
                    "hipExtGetLinkTypeAndHopCount" -> throw Status.INVALID_DEVICE.refusal();
            case "hipCtxCreate" -> {
                on(call, 2).putHandle(0, call.gpu);
                call.caller.contexts++;
            }
            case "hipDevicePrimaryCtxRetain" -> on(call, 1).putHandle(0, call.gpu);
            case "hipCtxGetCurrent" -> call.putHandle(0, call.gpu);
            case "hipCtxSetCurrent" -> Status.INVALID_CONTEXT.unless(call.word(0) == 0 || isContext(call));
            case "hipCtxDestroy" -> Status.INVALID_VALUE.unless(isContext(call));
            case "hipCtxPushCurrent" -> {
                Status.INVALID_CONTEXT.unless(isContext(call));
                call.caller.contexts++;
            }
            case "hipCtxPopCurrent" -> {
                Status.INVALID_CONTEXT.unless(call.caller.contexts > 0);
                call.caller.contexts--;
                call.putLongIfWanted(0, call.state.handles.of(call.gpu));
            }
            case "hipDevicePrimaryCtxGetState" -> {
                on(call, 0).putInt(1, call.state.deviceFlags);
                call.putInt(2, 1);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The call, once an argument has been found to be the device. */
    private static Call on(Call call, int index) {
        call.device(index);
        return call;
    }

    private static boolean isContext(Call call) {
        return call.word(0) == call.state.handles.of(call.gpu);
    }

    private static void putText(Call call, String text) {
        Status.INVALID_VALUE.unless(on(call, 2).integer(1) > 0);
        call.memory.putText(call.word(0), text, call.integer(1));
    }

    private static int limit(Call call, int index) {
        Status.UNSUPPORTED_LIMIT.unless(call.unsigned(index) < call.state.limits.length);
        return call.integer(index);
    }

    private static void setLimit(Call call) {
        if (limit(call, 0) == STACK_LIMIT) {
            Status.INVALID_VALUE.unless(call.word(1) >= 0 && call.word(1) <= LARGEST_STACK);
            call.gpu.stackBytes = call.integer(1);
        } else {
            call.state.limits[call.integer(0)] = call.word(1);
        }
    }

    private static void reset(Call call) {
        Gpu gpu = call.gpu;
        gpu.drain();
        gpu.clearFault();
        for (Block block : gpu.blocks.all()) {
            if (!block.isOwned) {
                gpu.blocks.free(block, call.origin);
            }
        }
        gpu.modules.reset(call.origin);
    }
}
