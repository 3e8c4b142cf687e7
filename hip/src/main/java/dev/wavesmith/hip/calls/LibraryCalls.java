package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.process.HostProcess;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Modules;
import dev.wavesmith.hip.runtime.Refusal;
import dev.wavesmith.hip.runtime.Reporter;
import dev.wavesmith.hip.runtime.Status;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What concerns the library as a whole: registration of code, versions, the names of errors, and the exit. */
final class LibraryCalls {
    private static final int REGISTRATION_WORDS = 5;
    private static final long COMPILER_INTERNAL_ERROR = 11;

    /** Unsupported functions whose result is a string, which must not be an error code. */
    private static final Set<String> GIVE_TEXT = Set.of(
            "hipApiName",
            "hipGetCmdName",
            "hiprtcGetErrorString",
            "amd_dbgapi_get_build_name",
            "amd_dbgapi_get_git_hash");

    private LibraryCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "register" -> register(call);
            case "exit" -> exit(call);
            case "__hipRegisterManagedVar" -> registerManaged(call);
            case "hipInit" -> Status.INVALID_VALUE.unless(call.integer(0) == 0);
            case "hipRuntimeGetVersion", "hipDriverGetVersion" -> call.putInt(0, version(call));
            case "hipGetErrorName" -> giveText(call, Status.nameOf(call.integer(0)), "hipErrorUnknown");
            case "hipGetErrorString" -> giveText(call, Status.describe(call.integer(0)), "unknown error");
            case "hipDrvGetErrorName" -> putText(call, Status.nameOf(call.integer(0)));
            case "hipDrvGetErrorString" -> putText(call, Status.describe(call.integer(0)));
            case "hipGetProcAddress" -> findFunction(call, call.integer(2) >= 600, 4);
            case "hipGetDriverEntryPoint" -> findFunction(call, true, 3);
            case "hipCreateChannelDesc" -> {
                // It only fills a structure, which the first word points to.
                call.value = call.word(0);
                for (int field = 0; field < 5; field++) {
                    call.memory.putInt(call.word(0) + 4L * field, call.integer(1 + field));
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    static Refusal refuse(Call call) {
        boolean isCompilers = call.name.startsWith("hiprtc");
        String what = call.name + (isCompilers ? " without ROCm's own hiprtc library" : "");
        if (GIVE_TEXT.contains(call.name)) {
            call.value = call.gpu.process.text("not supported");
        } else if (isCompilers) {
            call.value = COMPILER_INTERNAL_ERROR;
        }
        return call.gpu.reporter.unsupported(what);
    }

    /** The last minor version whose functions and structures were at hand. */
    private static int version(Call call) {
        return switch (call.version()) {
            case 5 -> 50_700_000;
            case 6 -> 60_400_000;
            default -> 70_100_000;
        };
    }

    private static void giveText(Call call, @Nullable String text, String otherwise) {
        call.value = call.gpu.process.text(text == null ? otherwise : text);
    }

    private static void putText(Call call, @Nullable String text) {
        call.putLong(1, call.gpu.process.text(Status.INVALID_VALUE.ifNull(text)));
    }

    private static void findFunction(Call call, boolean wantsNewLayouts, int statusIndex) {
        String name = call.text(0);
        boolean hasTwoForms = name.equals("hipGetDeviceProperties") || name.equals("hipChooseDevice");
        HostProcess process = call.gpu.process;
        long address = process.findSymbol(wantsNewLayouts && hasTwoForms ? process.text(name + "R0600") : call.word(0));
        call.putLong(1, address);
        if (call.word(statusIndex) != 0) {
            call.putInt(statusIndex, address == 0 ? 1 : 0);
        }
        Status.INVALID_VALUE.unless(address != 0);
    }

    /** The calls that the library has noted down since it last sent any. */
    private static void register(Call call) {
        Modules modules = call.gpu.modules;
        long[] words = call.memory.getLongs(call.word(0), REGISTRATION_WORDS * call.word(1));
        for (int at = 0; at < words.length; at += REGISTRATION_WORDS) {
            long bundle = words[at + 1];
            switch (call.state.function(words[at]).name) {
                case "__hipRegisterFatBinary" -> modules.registerBundle(bundle);
                case "__hipUnregisterFatBinary" -> modules.unregisterBundle(bundle);
                case "__hipRegisterFunction", "__hipRegisterVar" ->
                    modules.registerSymbol(bundle, words[at + 2], words[at + 4]);
                default -> {
                    // Textures and surfaces are refused when they are bound.
                }
            }
        }
    }

    private static void registerManaged(Call call) {
        Block block = call.gpu.blocks.allocateShared(Block.Kind.MANAGED, Math.max(1, call.word(4)), call.origin);
        block.isOwned = true;
        block.buffer().write(0, call.memory.read(call.word(2), Math.toIntExact(call.word(4))));
        call.putLong(1, block.address);
        call.gpu.modules.registerManaged(call.word(0), call.word(1), call.word(3), block);
    }

    private static void exit(Call call) {
        Gpu gpu = call.gpu;
        gpu.process.isExiting = true;
        gpu.drain();
        for (Block block : gpu.settings.findsLeaks() ? gpu.blocks.all() : List.<Block>of()) {
            if (!block.isOwned && block.kind != Block.Kind.REGISTERED) {
                String message = block.size + " bytes from " + block.origin.function() + " are never freed";
                gpu.reporter.report("leak", message, Reporter.Party.of(block.origin), null, "");
            }
        }
    }
}
