package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LoadedModule;
import java.util.ArrayList;
import java.util.List;

/** The launch that a command line describes, on a device of its own that holds its code and buffers. */
public final class PreparedLaunch {
    private static final int DEFAULT_WORKGROUP = 64;

    private final Device device = new Device();
    private final LoadedModule module;
    private final CodeObject.Kernel kernel;
    private final Launch launch;
    private final Buffers buffers;
    private final List<String> labels;

    /** Throws LaunchException if the code cannot be loaded, or has no such kernel. */
    public PreparedLaunch(CodeLoader code, Arguments arguments, Context context) {
        module = device.load(code.object());
        kernel = kernel(module, arguments);
        code.checkTarget(kernel);
        launch = configure(kernel, arguments).guards(code.guards(kernel));
        buffers = new Buffers(device, context);
        ArgumentParser parser = new ArgumentParser(kernel, code.parameterTypes(kernel), buffers, context);
        parser.addTo(launch, arguments);
        labels = parser.labels;
    }

    /** Adds the options that this class and {@link CodeLoader} read, which are what a launch file holds. */
    public static Options addOptions(Options options) {
        options.value("kernel", "NAME", "The kernel, or a part of its name, if there are several")
                .value("global-size", "X[,Y,Z]", "Work-items in all, as in OpenCL")
                .value("local-size", "X[,Y,Z]", "Work-items in a workgroup (default: up to 64)")
                .value("grid", "X[,Y,Z]", "Workgroups, as in HIP; in place of --global-size")
                .value("block", "X[,Y,Z]", "The same as --local-size")
                .value("global-offset", "X[,Y,Z]", "Where OpenCL's global ids start")
                .value("workgroup", "X[,Y,Z]", "Run only this workgroup; each number may be FROM..TO; may be repeated")
                .value("cluster", "X[,Y,Z]", "Workgroups in a cluster, on gfx1250 (default: as the kernel says)")
                .flag("cooperative", "Keep all workgroups resident at once, as grid barriers need")
                .value("arg", "ARG", "An argument; give one for each parameter")
                .flag("zero-args", "Pass zeros for the parameters that no --arg names")
                .value("arg-block", "DATA", "All arguments, as they lie in the kernarg segment")
                .value("buffer", "NAME:ARG", "A buffer that is no argument, for a struct to point to")
                .value("set", "GLOBAL=DATA", "Set a device global before the run")
                .value("dynamic-lds", "BYTES", "LDS for HIP's extern __shared__")
                .value(
                        "stack",
                        "BYTES",
                        "Scratch for a stack of unknown size (default: " + Launch.DEFAULT_STACK_BYTES + ")")
                .flag("check", "Find races, uninitialised memory, missing waits and more")
                .flag("across-agents", "Check as if each workgroup ran on a GPU of its own")
                .value(
                        "max-steps",
                        "N",
                        "The most instructions for one workgroup (default: " + Launch.DEFAULT_STEP_LIMIT + ")")
                .value("seed", "N", "Move approximate f32 results within their error")
                .value("threads", "N", "Workgroups to run at once (default: one for each core)")
                .value("mcpu", "PROCESSOR", "The processor to build source for; a code object must agree")
                .value("mattr", "ATTRIBUTES", "Its attributes, such as +wavefrontsize64")
                .flag("optimize", "Optimise IR first, as llc --optimize does")
                .value("link", "FILE", "Take what IR lacks from this device library; may be repeated");
        return CodeObjectChoice.addTo(options);
    }

    /** Whether the command line describes a launch, for a command that can do without one. */
    public static boolean isDescribed(Arguments arguments) {
        return arguments.has("grid") || arguments.has("global-size");
    }

    public Device device() {
        return device;
    }

    public LoadedModule module() {
        return module;
    }

    public CodeObject.Kernel kernel() {
        return kernel;
    }

    public Launch launch() {
        return launch;
    }

    /** What the command line calls each argument, or the empty text. */
    public List<String> labels() {
        return labels;
    }

    public Buffers buffers() {
        return buffers;
    }

    private static CodeObject.Kernel kernel(LoadedModule module, Arguments arguments) {
        List<CodeObject.Kernel> kernels = module.kernels();
        if (arguments.has("kernel")) {
            String name = arguments.required("kernel");
            // Mangled names are long, so any part that only one kernel has will do.
            List<CodeObject.Kernel> matches = new ArrayList<>(kernels);
            matches.removeIf(kernel -> !kernel.name().contains(name));
            return matches.size() == 1 ? matches.get(0) : module.kernel(name);
        }
        if (kernels.size() != 1) {
            throw new CommandException(
                    kernels.isEmpty()
                            ? "the code object has no kernel"
                            : "the code object has " + kernels.size() + " kernels; choose one with --kernel, such as "
                                    + kernels.get(0).name());
        }
        return kernels.get(0);
    }

    private static Launch configure(CodeObject.Kernel kernel, Arguments arguments) {
        if (arguments.has("grid") == arguments.has("global-size")) {
            throw new CommandException("give the size of the launch with either --global-size or --grid");
        }
        if (arguments.flag("across-agents") && !arguments.flag("check")) {
            throw new CommandException("--across-agents is a setting of --check");
        }
        Dimensions given = dimensions(arguments, arguments.has("grid") ? "grid" : "global-size", 1);
        Dimensions local = localSize(kernel, arguments, given);
        if (arguments.has("grid") && Math.max(local.x(), Math.max(local.y(), local.z())) > Integer.MAX_VALUE) {
            throw new CommandException("a block cannot be as large as " + local);
        }
        Dimensions global = arguments.has("grid")
                ? new Dimensions(given.x() * local.x(), given.y() * local.y(), given.z() * local.z())
                : given;
        int rank = 1;
        for (String option : List.of("global-size", "local-size", "grid", "block")) {
            rank = Math.max(rank, Math.min(3, arguments.value(option, "").split(",", -1).length));
        }
        Launch launch = new Launch(kernel.name(), global, local)
                .rank(rank)
                .onlyWorkgroups(WorkgroupChoice.parse(arguments.values("workgroup")))
                .cooperative(arguments.flag("cooperative"))
                .dynamicLdsBytes((int) arguments.integer("dynamic-lds", 0, 0, Integer.MAX_VALUE))
                .stackBytes((int) arguments.integer("stack", Launch.DEFAULT_STACK_BYTES, 0, Integer.MAX_VALUE))
                .stepLimit(arguments.integer("max-steps", Launch.DEFAULT_STEP_LIMIT, 1, Long.MAX_VALUE))
                .seed(arguments.integer("seed", 0, 0, Long.MAX_VALUE))
                .check(arguments.flag("check"))
                .acrossAgents(arguments.flag("across-agents"));
        if (arguments.has("cluster")) {
            launch.cluster(dimensions(arguments, "cluster", 1));
        }
        if (arguments.has("global-offset")) {
            launch.globalOffset(dimensions(arguments, "global-offset", 0));
        }
        return arguments.has("threads") ? launch.threads((int) arguments.integer("threads", 1, 1, 1024)) : launch;
    }

    private static Dimensions localSize(CodeObject.Kernel kernel, Arguments arguments, Dimensions global) {
        if (arguments.has("block") || arguments.has("local-size")) {
            return dimensions(arguments, arguments.has("block") ? "block" : "local-size", 1);
        }
        if (arguments.has("grid")) {
            throw new CommandException("--grid counts workgroups, so it needs --block");
        }
        KernelMetadata metadata = kernel.metadata();
        List<Long> required = metadata == null ? List.of() : metadata.requiredWorkgroupSize();
        if (required.size() == 3 && required.get(0) != 0) {
            return new Dimensions(required.get(0), required.get(1), required.get(2));
        }
        long largest = metadata == null || metadata.maxFlatWorkgroupSize() <= 0
                ? DEFAULT_WORKGROUP
                : metadata.maxFlatWorkgroupSize();
        long size = Math.min(global.x(), Math.min(largest, DEFAULT_WORKGROUP));
        while (size > 1 && global.x() % size != 0 && Device.needsWholeWorkgroups(kernel)) {
            size--;
        }
        return Dimensions.of(size);
    }

    /** The value of an option such as {@code --grid}; an axis that it leaves out is {@code absent}. */
    public static Dimensions dimensions(Arguments arguments, String option, long absent) {
        String text = arguments.required(option);
        String[] parts = text.split(",", -1);
        long[] values = {absent, absent, absent};
        try {
            for (int axis = 0; axis < Math.min(3, parts.length); axis++) {
                values[axis] = Integer.toUnsignedLong(Integer.parseUnsignedInt(parts[axis]));
            }
            if (parts.length <= 3) {
                return new Dimensions(values[0], values[1], values[2]);
            }
        } catch (NumberFormatException notANumber) {
            // The message below covers it.
        }
        throw new CommandException(
                "--" + option + " takes one to three numbers of 32 bits, as X,Y,Z, not '" + text + "'");
    }
}
