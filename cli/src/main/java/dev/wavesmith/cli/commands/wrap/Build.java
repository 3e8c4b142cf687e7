package dev.wavesmith.cli.commands.wrap;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Program;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Carries out one clang command line: its own jobs for the host and for parsing, and Wavesmith's for the device. */
public final class Build {
    private enum Role {
        COMPILE,
        ASSEMBLE,
        LINK,
        BUNDLE,
        CLANG
    }

    private static final String NO_PASSES = "-disable-llvm-passes";

    private final Context context;
    private final List<String> command;
    private final Path scratch;
    private final boolean clangOptimizes;
    private final DeviceJobs device;

    /**
     * Prepares a build.
     *
     * @param scratch takes every file between two jobs
     * @param clangOptimizes whether clang is to optimise the device's IR even where Wavesmith could
     */
    public Build(Context context, List<String> command, Path scratch, boolean clangOptimizes) {
        this.clangOptimizes = clangOptimizes;
        this.context = context;
        this.command = command;
        this.scratch = scratch;
        device = new DeviceJobs(context);
    }

    /** The exit status; or nothing if the command makes no code for a GPU, and has not been run. */
    public OptionalInt run() {
        Plan plan = plan();
        if (plan.jobs().stream().anyMatch(Build::defersDeviceCode)) {
            // Without -fgpu-rdc, the older driver makes the same files in steps that can be taken apart.
            plan = plan("--no-offload-new-driver");
        }
        if (plan.hasError()) {
            plan.messages().forEach(context.err()::println);
            return OptionalInt.of(1);
        }
        requireSupport(plan);
        List<Role> roles = new ArrayList<>();
        for (Job job : plan.jobs()) {
            roles.add(role(job, plan));
        }
        if (roles.stream().allMatch(Role.CLANG::equals)) {
            return OptionalInt.empty();
        }
        if (command.stream().anyMatch(word -> word.startsWith("-MJ"))) {
            throw new CommandException("-MJ is not supported; let the build system write compile_commands.json");
        }
        plan.messages().forEach(context.err()::println);
        int status = 0;
        for (int i = 0; i < roles.size() && status == 0; i++) {
            status = perform(plan.jobs().get(i), roles.get(i));
        }
        return OptionalInt.of(status);
    }

    private Plan plan(String... more) {
        List<String> words = new ArrayList<>(command);
        int end = words.contains("--") ? words.indexOf("--") : words.size();
        words.add(end, "-###");
        words.addAll(end, List.of(more));
        String log = scratch.resolve("plan" + more.length).toString();
        int status = context.run(new Program(words, scratch.toString(), log));
        String printed = new String(context.readBytes(log), StandardCharsets.UTF_8);
        Plan plan = Plan.parse(printed);
        if (status != 0 && !plan.hasError()) {
            context.err().print(printed);
            throw new CommandException("'" + command.get(0) + " -###' failed with status " + status + "; is it clang?");
        }
        return plan;
    }

    /** Whether the job packs device IR for clang's linker wrapper, which would compile it with LLVM. */
    private static boolean defersDeviceCode(Job job) {
        return job.joinedTo("--image=").stream().anyMatch(image -> image.contains("triple=amdgcn"));
    }

    private void requireSupport(Plan plan) {
        for (Job job : plan.jobs()) {
            if (job.isForDevice("-cc1") && job.has("-fopenmp-is-target-device")) {
                throw new CommandException("OpenMP offloading is not supported");
            }
            if (defersDeviceCode(job) || job.isForDevice("-cc1") && job.has("-emit-llvm-bc") && isRelocatable(job)) {
                throw linkTimeCompilation();
            }
            if (job.lastAfter("-triple").equals("spirv64-amd-amdhsa")) {
                throw new CommandException("--offload-arch=amdgcnspirv is not supported; name a processor");
            }
        }
    }

    /** Whether the IR is meant for the linker, and is not what the user asked to see. */
    private boolean isRelocatable(Job job) {
        return job.has("-fgpu-rdc") && !command.contains("-emit-llvm");
    }

    static CommandException linkTimeCompilation() {
        return new CommandException(
                "device code that is compiled at link time (-fgpu-rdc, -foffload-lto, -flto) is not supported");
    }

    private static Role role(Job job, Plan plan) {
        if (job.isForDevice("-cc1")) {
            return job.has("-emit-obj") || job.has("-S") && !job.has("-emit-llvm") ? Role.COMPILE : Role.CLANG;
        }
        if (job.isForDevice("-cc1as")) {
            return Role.ASSEMBLE;
        }
        if (job.has("elf64_amdgpu")
                || plan.target().startsWith("amdgcn") && job.tool().contains("lld")) {
            return Role.LINK;
        }
        boolean bundles = job.tool().contains("clang-offload-bundler") && job.has("-type=o") && !job.has("-unbundle");
        return bundles && !job.joinedTo("-bundle-align=").isEmpty() ? Role.BUNDLE : Role.CLANG;
    }

    private int perform(Job job, Role role) {
        if (command.contains("-v")) {
            context.err().println((role == Role.CLANG ? " " : " [wavesmith] ") + String.join(" ", job.words()));
        }
        makeRoomFor(job.lastAfter("-o"));
        switch (role) {
            case COMPILE -> {
                return compile(job);
            }
            case ASSEMBLE -> {
                return device.assemble(job);
            }
            case CLANG -> {
                return runClang(job.words());
            }
            case LINK -> device.link(job);
            case BUNDLE -> device.bundle(job);
        }
        return 0;
    }

    /** The driver removes the temporary folders that it made for its plan. */
    private void makeRoomFor(String output) {
        Path folder = Path.of(output).getParent();
        if (folder != null && folder.startsWith(scratch)) {
            folder.toFile().mkdirs();
        }
    }

    private int compile(Job job) {
        String source = job.lastAfter("-main-file-name");
        String processor = job.lastAfter("-target-cpu");
        String ir = scratch.resolve(source + "-" + processor + ".bc").toString();
        List<String> words = new ArrayList<>(job.words());
        words.replaceAll(word -> word.equals("-emit-obj") || word.equals("-S") ? "-emit-llvm-bc" : word);
        words.set(words.lastIndexOf("-o") + 1, ir);
        List<String> levels = job.joinedTo("-O");
        boolean optimizes = !levels.isEmpty()
                && !levels.get(levels.size() - 1).equals("0")
                && !job.has(NO_PASSES)
                && !clangOptimizes
                && !DeviceJobs.needsClangsPasses(job);
        if (optimizes) {
            words.add(NO_PASSES);
        }
        int status = runClang(words);
        if (status != 0) {
            return status;
        }
        try {
            return device.compile(job, ir, optimizes);
        } catch (InputException refused) {
            context.report(refused.diagnostics());
            throw new CommandException("cannot compile the device code of " + source + " for " + processor);
        }
    }

    private int runClang(List<String> job) {
        List<String> words = new ArrayList<>(job);
        // The driver decides on colours, and its plan was not printed on the terminal.
        if (words.contains("-cc1")
                && "1".equals(context.environment("WAVESMITH_COLOR"))
                && command.stream()
                        .noneMatch(word -> word.matches("-f(no-)?(color-diagnostics|diagnostics-color).*"))) {
            words.add("-fcolor-diagnostics");
        }
        int status = context.run(new Program(words));
        if (status > 1) {
            throw new CommandException(new Job(job).tool() + " failed with status " + status);
        }
        return status;
    }
}
