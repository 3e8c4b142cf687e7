package dev.wavesmith.hip.runtime;

import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.hip.Settings;
import dev.wavesmith.hip.process.BadAddress;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.isa.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The device code that a process has registered or loaded. A fat binary is loaded when it is first needed. */
public final class Modules {
    /** For a program that asks about its device before it has shown any code. */
    private static final String FALLBACK_PROCESSOR = "gfx1030";

    private final Device device;
    private final HostMemory memory;
    private final Blocks blocks;
    private final Reporter reporter;
    private final Settings settings;

    /** By the address of their wrappers, in the order of registration. */
    private final Map<Long, Bundle> bundles = new LinkedHashMap<>();

    /** By the address that stands for them on the host. */
    private final Map<Long, Symbol> symbols = new HashMap<>();

    private @Nullable Card card;

    private static final class Bundle {
        final long address;
        final List<Long> symbols = new ArrayList<>();
        final Map<String, Block> managed = new HashMap<>();

        @Nullable
        CodeModule module;

        Bundle(long address) {
            this.address = address;
        }
    }

    private static final class Symbol {
        final Bundle bundle;
        final long name;

        /** Its kernel or block, once that has been looked up. */
        @Nullable
        Object found;

        Symbol(Bundle bundle, long name) {
            this.bundle = bundle;
            this.name = name;
        }
    }

    Modules(Device device, HostMemory memory, Blocks blocks, Reporter reporter, Settings settings) {
        this.device = device;
        this.memory = memory;
        this.blocks = blocks;
        this.reporter = reporter;
        this.settings = settings;
    }

    public void registerBundle(long wrapper) {
        bundles.putIfAbsent(wrapper, new Bundle(wrapper));
    }

    /** A kernel or a variable. Of several definitions, as templates have, the first counts. */
    public void registerSymbol(long wrapper, long hostAddress, long name) {
        Bundle bundle = bundles.get(wrapper);
        if (bundle != null && symbols.putIfAbsent(hostAddress, new Symbol(bundle, name)) == null) {
            bundle.symbols.add(hostAddress);
        }
    }

    /** On both sides, a managed variable is a pointer to its block. */
    public void registerManaged(long wrapper, long hostAddress, long name, Block block) {
        registerSymbol(wrapper, hostAddress, name);
        Status.INVALID_VALUE.ifNull(symbols.get(hostAddress)).found = block;
        symbols.put(block.address, symbols.get(hostAddress));
        Status.INVALID_VALUE.ifNull(bundles.get(wrapper)).managed.put(memory.getText(name), block);
    }

    /** Its module stays, as queued work may need it. */
    public void unregisterBundle(long wrapper) {
        Bundle bundle = bundles.remove(wrapper);
        if (bundle != null) {
            bundle.symbols.forEach(symbols::remove);
        }
    }

    /** The first use settles the processor. */
    public Card card() {
        return card != null ? card : choose(List.of());
    }

    private Card choose(List<Images.Image> offered) {
        List<Target> choices = settings.processor().isEmpty() ? commonTargets(offered) : List.of();
        Target target = choices.isEmpty()
                ? Target.of(settings.processor().isEmpty() ? FALLBACK_PROCESSOR : settings.processor())
                : choices.get(0);
        card = Card.of(target, settings.memoryBytes());
        return card;
    }

    /** The processors of the program's own code, which registers last, narrowed to those of its first library. */
    private List<Target> commonTargets(List<Images.Image> offered) {
        List<Bundle> all = List.copyOf(bundles.values());
        if (all.isEmpty()) {
            return runnable(offered);
        }
        List<Target> own = runnable(imagesOrNone(all.get(all.size() - 1)));
        List<Images.Image> others = offered.isEmpty() ? imagesOrNone(all.get(0)) : offered;
        List<Target> common = new ArrayList<>(own);
        common.removeIf(target -> best(others, target) == null);
        return common.isEmpty() ? own : common;
    }

    private List<Images.Image> imagesOrNone(Bundle bundle) {
        try {
            return Images.at(memory, bundle.address);
        } catch (BadAddress | Refusal | InputException unreadable) {
            // That is reported if the code is ever needed.
            return List.of();
        }
    }

    private static List<Target> runnable(List<Images.Image> images) {
        List<Target> targets = new ArrayList<>();
        for (Images.Image image : images) {
            Target target = targetOf(image);
            if (target != null && target.isGeneric()) {
                Target.processors().stream()
                        .map(Target::of)
                        .filter(member -> !member.isGeneric() && target.runsOn(member))
                        .findFirst()
                        .ifPresent(targets::add);
            } else if (target != null) {
                targets.add(target);
            }
        }
        return targets;
    }

    private static @Nullable Target targetOf(Images.Image image) {
        try {
            return Target.of(image.targetId());
        } catch (IllegalArgumentException unknown) {
            return null;
        }
    }

    /** A processor's own code comes before generic code, and code for the usual settings before other code. */
    private static Images.@Nullable Image best(List<Images.Image> images, Target processor) {
        Images.Image best = null;
        int bestScore = -1;
        for (Images.Image image : images) {
            // Making a target costs a little, and a library has many.
            boolean mayRun = image.targetId().startsWith(processor.name())
                    || image.targetId().contains("generic");
            Target code = mayRun ? targetOf(image) : null;
            if (code != null && code.runsOn(processor)) {
                int score = (code.isGeneric() ? 0 : 4)
                        + (code.xnack() == Target.Setting.ON ? 0 : 2)
                        + (code.sramecc() == Target.Setting.OFF ? 0 : 1);
                if (score > bestScore) {
                    best = image;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    public CodeModule load(long image, Origin origin) {
        return load(() -> Images.at(memory, image), origin);
    }

    public CodeModule load(Path file, Origin origin) {
        Status.FILE_NOT_FOUND.unless(Files.exists(file));
        return load(() -> Images.of(FatBinary.open(String.valueOf(file.getFileName()), file)), origin);
    }

    private CodeModule load(Supplier<List<Images.Image>> source, Origin origin) {
        try {
            List<Images.Image> images = source.get();
            Target processor = (card != null ? card : choose(images)).target();
            Images.Image image = best(images, processor);
            if (image == null) {
                List<String> ids = images.stream().map(Images.Image::targetId).toList();
                String message = origin.function() + " finds no code for " + processor.targetId() + "; there is "
                        + (ids.isEmpty() ? "none at all" : "code for " + String.join(", ", ids));
                // A program that loads modules itself may try one after another.
                if (origin.function().startsWith("hipModuleLoad")) {
                    reporter.warn(message);
                } else {
                    reporter.report("no-code", message, Reporter.Party.of(origin), null, "");
                }
                throw Status.NO_BINARY_FOR_GPU.refusal();
            }
            CodeObject code = image.code().get();
            return new CodeModule(device.load(code), code.target());
        } catch (InputException | LaunchException problem) {
            reporter.warn(origin.function() + " cannot load device code: " + problem.getMessage());
            throw Status.INVALID_IMAGE.refusal();
        }
    }

    public void unload(CodeModule module, Origin origin) {
        module.variables.forEach(variable -> blocks.free(variable, origin));
        device.unload(module.loaded);
    }

    /** Variables start from their first values again. */
    public void reset(Origin origin) {
        for (Bundle bundle : bundles.values()) {
            if (bundle.module != null) {
                unload(bundle.module, origin);
                bundle.module = null;
            }
        }
        for (Symbol symbol : symbols.values()) {
            if (!(symbol.found instanceof Block block) || block.isGone()) {
                symbol.found = null;
            }
        }
    }

    private CodeModule moduleOf(Bundle bundle, Origin origin) {
        if (bundle.module == null) {
            CodeModule module = load(bundle.address, origin);
            bundle.managed.forEach((name, block) -> {
                Buffer pointer = module.loaded.global(name);
                if (pointer != null) {
                    pointer.write(0, HostMemory.structure(8).putLong(0, block.address));
                }
            });
            bundle.module = module;
        }
        return bundle.module;
    }

    /** The kernel that a host function stands for, or null if it stands for none. */
    public @Nullable Kernel kernel(long hostFunction, Origin origin) {
        Symbol symbol = symbols.get(hostFunction);
        if (symbol != null && symbol.found == null) {
            symbol.found = moduleOf(symbol.bundle, origin).kernel(memory.getText(symbol.name));
        }
        return symbol != null && symbol.found instanceof Kernel kernel ? kernel : null;
    }

    public Block variable(long hostAddress, Origin origin) {
        Symbol symbol = Status.INVALID_SYMBOL.ifNull(symbols.get(hostAddress));
        if (symbol.found == null) {
            symbol.found = variable(moduleOf(symbol.bundle, origin), memory.getText(symbol.name), origin);
        }
        return Status.INVALID_SYMBOL.ifNull(symbol.found instanceof Block block ? block : null);
    }

    public @Nullable Block variable(CodeModule module, String name, Origin origin) {
        Buffer buffer = module.loaded.global(name);
        Block block = buffer == null ? null : blocks.variable(buffer, origin);
        if (block != null && !module.variables.contains(block)) {
            module.variables.add(block);
        }
        return block;
    }
}
