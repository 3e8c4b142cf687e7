package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.commands.run.ArgumentParser;
import dev.wavesmith.cli.commands.run.Buffers;
import dev.wavesmith.cli.commands.run.CodeLoader;
import dev.wavesmith.cli.commands.run.ProgressLine;
import dev.wavesmith.cli.commands.run.Reports;
import dev.wavesmith.cli.commands.run.Results;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.emulator.Outcome;
import java.util.ArrayList;
import java.util.List;

/** {@code wavesmith run}: executes a kernel on the CPU. */
public final class RunCommand implements Command {
    private static final int FINDING = 1;
    private static final int COULD_NOT_RUN = 2;
    private static final int DEFAULT_WORKGROUP = 64;

    private static final String DESCRIPTION = """
            Runs a kernel on the CPU. FILE is a code object, a fat binary, or source that is built first.

            An ARG is one of these, after an optional NAME: of the kernel's parameter:
              TYPE=VALUE[,VALUE...]    a scalar or vector; TYPE is i8 to i64, u8 to u64, f16, bf16, f32 or f64
              struct=TYPE:VALUE,...    a struct by value; a field may be ptr:BUFFER
              bytes=DATA               any value, as its bytes
              in=DATA                  a buffer
              inout=DATA[,RESULT]      a buffer that is written to the file RESULT afterwards, or printed
              out=TYPE:COUNT[,RESULT]  the same, but zeroed; COUNT may be a shape such as 4x8
              ptr=BUFFER[+BYTES]       a buffer that is defined elsewhere, or null
              local=BYTES              LDS for a local pointer
            DATA is a raw or .npy FILE, TYPE:FILE, TYPE:1,2,3, TYPE:FROM..TO[..STEP], TYPE:fill:COUNT:VALUE or
            TYPE:random:COUNT[:SEED]. A BUFFER is named by its argument's name or number, or is a device global.
            BUFFER[FROM..TO], brackets and all, prints, saves or compares only those elements.

            The exit status is 1 after a fault, a finding or a failed --expect, and 2 if the run could not be done.""";

    @Override
    public Options options() {
        Options options = new Options("FILE --global-size X[,Y,Z] [options] --arg ARG...", DESCRIPTION)
                .value("kernel", "NAME", "The kernel, or a part of its name, if there are several")
                .value("global-size", "X[,Y,Z]", "Work-items in all, as in OpenCL")
                .value("local-size", "X[,Y,Z]", "Work-items in a workgroup (default: up to 64)")
                .value("grid", "X[,Y,Z]", "Workgroups, as in HIP; in place of --global-size")
                .value("block", "X[,Y,Z]", "The same as --local-size")
                .flag("cooperative", "Keep all workgroups resident at once, as grid barriers need")
                .value("arg", "ARG", "An argument; give one for each parameter")
                .value("arg-block", "DATA", "All arguments, as they lie in the kernarg segment")
                .value("buffer", "NAME:ARG", "A buffer that is no argument, for a struct to point to")
                .value("set", "GLOBAL=DATA", "Set a device global before the run")
                .value("print", "BUFFER[:TYPE]", "Print a buffer or device global after the run")
                .value("save", "BUFFER[:TYPE]=FILE", "Write it to a raw or .npy file")
                .value("expect", "BUFFER=DATA", "Compare it with the expected values")
                .value(
                        "tolerance",
                        "ERROR",
                        "The relative or absolute error that --expect allows in floats (default: 0)")
                .value("dynamic-lds", "BYTES", "LDS for HIP's extern __shared__")
                .value(
                        "stack",
                        "BYTES",
                        "Scratch for a stack of unknown size (default: " + Launch.DEFAULT_STACK_BYTES + ")")
                .flag("check", "Find races, uninitialised memory, missing waits and more")
                .flag("across-agents", "Check as if each workgroup ran on a GPU of its own")
                .value("stats", "FILE", "Write counts of instructions and memory traffic as JSON")
                .value("trace", "X[,Y,Z]", "Print each instruction of this work-item, with its results")
                .value("trace-wave", "X[,Y,Z]", "The same, with all lanes of that work-item's wave")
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

    @Override
    public int failureStatus() {
        return COULD_NOT_RUN;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        try {
            return launch(arguments, context);
        } catch (LaunchException problem) {
            throw new CommandException(String.valueOf(problem.getMessage()));
        }
    }

    private static int launch(Arguments arguments, Context context) {
        CodeLoader code = new CodeLoader(arguments, context);
        Device device = new Device();
        CodeObject.Kernel kernel = kernel(device.load(code.object()), arguments);
        code.checkTarget(kernel);
        Launch launch = configure(kernel, arguments).guards(code.guards(kernel));
        Buffers buffers = new Buffers(device, context);
        new ArgumentParser(kernel, code.parameterTypes(kernel), buffers, context).addTo(launch, arguments);
        Results results = new Results(buffers, arguments, context);
        for (String option : List.of("trace", "trace-wave")) {
            if (arguments.has(option)) {
                launch.trace(new Launch.Trace(
                        dimensions(arguments, option, 0), !option.equals("trace"), context.out()::println));
            }
        }
        Outcome outcome;
        try (ProgressLine progress = new ProgressLine(context)) {
            boolean onTerminal = !arguments.has("trace")
                    && !arguments.has("trace-wave")
                    && "1".equals(context.environment("WAVESMITH_COLOR"));
            outcome = device.run(onTerminal ? launch.progress(progress) : launch);
        }
        context.out().print(outcome.printed());
        Reports.print(outcome, code, context.err());
        if (arguments.has("stats")) {
            context.write(arguments.required("stats"), Reports.json(outcome.statistics()));
        }
        boolean expected = !outcome.completed() || results.deliver();
        for (Finding finding : outcome.findings()) {
            expected &= !finding.kind().blamesKernel();
        }
        if (!expected) {
            return FINDING;
        }
        return outcome.isClean() ? 0 : COULD_NOT_RUN;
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
                .cooperative(arguments.flag("cooperative"))
                .dynamicLdsBytes((int) arguments.integer("dynamic-lds", 0, 0, Integer.MAX_VALUE))
                .stackBytes((int) arguments.integer("stack", Launch.DEFAULT_STACK_BYTES, 0, Integer.MAX_VALUE))
                .stepLimit(arguments.integer("max-steps", Launch.DEFAULT_STEP_LIMIT, 1, Long.MAX_VALUE))
                .seed(arguments.integer("seed", 0, 0, Long.MAX_VALUE))
                .check(arguments.flag("check"))
                .acrossAgents(arguments.flag("across-agents"))
                .measureTraffic(arguments.has("stats"));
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

    private static Dimensions dimensions(Arguments arguments, String option, long absent) {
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
