package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.CodeModule;
import dev.wavesmith.hip.runtime.Kernel;
import dev.wavesmith.hip.runtime.Modules;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.isa.Target;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Modules, their variables, and questions about kernels. */
final class ModuleCalls {
    private static final int MOST_DYNAMIC_LDS = 8;
    private static final int LDS_CARVEOUT = 9;

    private ModuleCalls() {}

    static boolean serve(Call call) {
        Modules modules = call.gpu.modules;
        switch (call.name) {
            case "hipModuleLoad" -> call.putHandle(0, modules.load(file(call), call.origin));
            // The options are for a just-in-time compiler, which has nothing to do for a code object.
            case "hipModuleLoadData", "hipModuleLoadDataEx", "hipModuleLoadFatBinary" ->
                call.putHandle(0, modules.load(call.pointer(1), call.origin));
            case "hipModuleUnload" -> unload(call, call.handle(0, CodeModule.class));
            case "hipModuleGetFunction" ->
                call.putHandle(
                        0,
                        Status.NOT_FOUND.ifNull(call.handle(1, CodeModule.class).kernel(call.text(2))));
            case "hipModuleGetFunctionCount" ->
                call.putInt(0, call.handle(1, CodeModule.class).kernelCount());
            case "hipModuleGetGlobal" -> {
                Block variable = Status.NOT_FOUND.ifNull(
                        modules.variable(call.handle(2, CodeModule.class), call.text(3), call.origin));
                call.putLongIfWanted(0, variable.address);
                call.putLongIfWanted(1, variable.size);
            }
            case "hipGetSymbolAddress" -> call.putLong(0, modules.variable(call.word(1), call.origin).address);
            case "hipGetSymbolSize" -> call.putLong(0, modules.variable(call.word(1), call.origin).size);
            case "hipGetFuncBySymbol" -> call.putHandle(0, kernel(call, 1));
            case "hipKernelNameRef", "hipKernelNameRefByPtr" -> {
                // It stays null if there is no such kernel.
                call.value = 0L;
                call.value = call.gpu.process.text(kernel(call, 0).name());
            }
            case "hipFuncGetAttributes" -> describe(call, kernel(call, 1));
            case "hipFuncGetAttribute" -> call.putInt(0, attribute(call, kernel(call, 2), call.integer(1)));
            // All of LDS is there without asking.
            case "hipFuncSetAttribute" ->
                Status.INVALID_VALUE.unless(
                        call.integer(1) == MOST_DYNAMIC_LDS
                                ? call.unsigned(2) <= kernel(call, 0).mostDynamicLdsBytes()
                                : call.integer(1) == LDS_CARVEOUT && call.integer(2) >= -1 && call.integer(2) <= 100);
            case "hipFuncSetCacheConfig", "hipFuncSetSharedMemConfig" -> kernel(call, 0);
            case "hipOccupancyMaxActiveBlocksPerMultiprocessor",
                    "hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
                    "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
                    "hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags" -> {
                Status.INVALID_VALUE.unless(call.integer(2) > 0);
                call.putInt(0, kernel(call, 1).workgroupsPerUnit(call.integer(2), call.word(3)));
            }
            case "hipOccupancyMaxPotentialBlockSize",
                    "hipModuleOccupancyMaxPotentialBlockSize",
                    "hipModuleOccupancyMaxPotentialBlockSizeWithFlags" -> suggestSizes(call, kernel(call, 2));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Kernel kernel(Call call, int index) {
        return LaunchCalls.kernel(call, call.word(index));
    }

    private static Path file(Call call) {
        try {
            return call.gpu.process.resolve(call.text(1));
        } catch (InvalidPathException unusable) {
            throw Status.FILE_NOT_FOUND.refusal();
        }
    }

    private static void unload(Call call, CodeModule module) {
        call.state.handles.remove(module);
        module.knownKernels().forEach(call.state.handles::remove);
        call.gpu.drain();
        call.gpu.modules.unload(module, call.origin);
    }

    /** By the numbers of hipFunction_attribute. */
    private static int attribute(Call call, Kernel kernel, int attribute) {
        Target target = call.card().target();
        return switch (attribute) {
            case 0 -> kernel.largestWorkgroup;
            case 1 -> kernel.ldsBytes();
            case 2, 7, LDS_CARVEOUT -> 0;
            case 3 -> kernel.scratchBytes();
            case 4 -> kernel.registers();
            case 5, 6 -> 10 * target.majorVersion() + target.minorVersion();
            case MOST_DYNAMIC_LDS -> kernel.mostDynamicLdsBytes();
            default -> throw Status.INVALID_VALUE.refusal();
        };
    }

    /** As a hipFuncAttributes. */
    private static void describe(Call call, Kernel kernel) {
        int version = attribute(call, kernel, 6);
        call.memory.write(
                call.word(0),
                HostMemory.structure(56)
                        .putInt(0, version)
                        .putLong(16, kernel.scratchBytes())
                        .putInt(24, kernel.mostDynamicLdsBytes())
                        .putInt(28, kernel.largestWorkgroup)
                        .putInt(32, kernel.registers())
                        .putInt(40, version)
                        .putLong(48, kernel.ldsBytes()));
    }

    /** The largest workgroup among those that keep the most work-items resident, and a grid that fills the card. */
    private static void suggestSizes(Call call, Kernel kernel) {
        int limit = call.integer(4) > 0 ? Math.min(call.integer(4), kernel.largestWorkgroup) : kernel.largestWorkgroup;
        int bestSize = limit;
        int bestCount = 0;
        for (int size = limit; size > 0; size = (size - 1) / kernel.waveSize() * kernel.waveSize()) {
            int count = kernel.workgroupsPerUnit(size, call.word(3));
            if (count * size > bestCount * bestSize) {
                bestSize = size;
                bestCount = count;
            }
        }
        call.putInt(0, (long) bestCount * call.card().units());
        call.putInt(1, bestSize);
    }
}
