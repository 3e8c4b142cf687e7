package dev.wavesmith.cli;

import dev.wavesmith.cli.frame.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of commands. Classes are named by strings so that a run loads only the one in hand. */
final class Commands {
    /** A command's name, its class in the package {@code commands}, and its line in the overall help. */
    record Entry(String name, String className, String summary) {
        Command create() {
            try {
                return Class.forName("dev.wavesmith.cli.commands." + className)
                        .asSubclass(Command.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot load " + className, e);
            }
        }
    }

    private static final Entry[] TABLE = {
        // Compiling.
        new Entry("llc", "LlcCommand", "Compile LLVM IR to GPU code"),
        new Entry("cc", "CcCommand", "Build assembly, IR and objects from a clang command line"),
        new Entry("wrap", "WrapCommand", "Run clang, with Wavesmith as its back end for the GPU"),

        // Assembling and reading objects.
        new Entry("mc", "McCommand", "Assemble or disassemble machine code"),
        new Entry("objdump", "ObjdumpCommand", "Disassemble code objects and open fat binaries"),
        new Entry("link", "LinkCommand", "Link objects into a loadable code object"),
        new Entry("bundle", "BundleCommand", "Put code objects for several targets into an offload bundle"),
        new Entry("replace", "ReplaceCommand", "Put an edited code object back into a program, library or bundle"),
        new Entry("info", "InfoCommand", "List kernels and the resources that they use"),

        // Running.
        new Entry("run", "RunCommand", "Run a kernel on the CPU, and check it"),
        new Entry("debug", "DebugCommand", "Step through a kernel, forwards and backwards"),
        new Entry("exec", "ExecCommand", "Run a HIP program without a GPU, and check it"),

        // Checking machine code.
        new Entry("lint", "LintCommand", "Find missing waits and wait states in machine code"),
        new Entry("refs", "RefsCommand", "List the definitions and uses of a name or register"),
        new Entry("diff", "DiffCommand", "Compare the code, costs and results of two builds"),
        new Entry("report", "ReportCommand", "Write an HTML page about a module's kernels and code"),

        // Checking text.
        new Entry("filecheck", "FileCheckCommand", "Check text against the directives in a file"),

        // Wavesmith itself.
        new Entry("server", "ServerCommand", "Show or stop the resident servers"),
    };

    private Commands() {}

    static List<Entry> all() {
        return List.of(TABLE);
    }

    static @Nullable Entry find(String name) {
        for (Entry entry : TABLE) {
            if (entry.name.equals(name)) {
                return entry;
            }
        }
        return null;
    }
}
