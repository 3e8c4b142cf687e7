package dev.wavesmith.cli.commands.wrap;

import dev.wavesmith.cli.commands.LlcCommand;
import dev.wavesmith.cli.commands.McCommand;
import dev.wavesmith.cli.commands.cc.LinkStep;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.OffloadBundle;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Does the work of LLVM's code generator, assembler, linker and bundler, given the words that each would have got. */
record DeviceJobs(Context context) {
    /** Of LLVM's options for this target, these steer passes over IR, which clang has run by then. */
    private static final List<String> OPTIONS_FOR_IR = List.of(
            "amdgpu-kernarg-preload",
            "amdgpu-inline-",
            "amdgpu-unroll-",
            "amdgpu-simplify-libcall",
            "amdgpu-attributor-",
            "amdgpu-enable-hipstdpar");

    /** Instrumentation, plug-ins, remarks and requests for small code. */
    private static final List<String> OPTIONS_FOR_CLANGS_PASSES = List.of(
            "-fsanitize",
            "-fprofile",
            "-fcoverage-mapping",
            "-coverage-",
            "-finstrument",
            "-fpass-plugin",
            "-Rpass",
            "-opt-record-",
            "--hipstdpar",
            "-fno-unroll-loops",
            "-Os",
            "-Oz");

    /** The linker's options that only matter to code that it would compile itself, or that ask for what is done anyway. */
    private static final List<String> IDLE_LINK_OPTIONS =
            List.of("-plugin-opt=", "--lto-", "--whole-archive", "--no-whole-archive", "-save-temps", "-L");

    private static final String CODE_OBJECT_VERSION = "-mcode-object-version=";

    /** Every runtime that reads compressed bundles at all reads this version. */
    private static final String COMPRESSED_VERSION = "2";

    /** Whether the job asks for something that only clang's own passes over the IR provide. */
    static boolean needsClangsPasses(Job job) {
        Options known = new LlcCommand().options();
        return job.words().stream()
                        .anyMatch(word -> OPTIONS_FOR_CLANGS_PASSES.stream().anyMatch(word::startsWith))
                || job.after("-mllvm").stream().map(DeviceJobs::nameOf).anyMatch(name -> !known.declares(name));
    }

    private static String nameOf(String option) {
        return option.replaceFirst("^--?([^=]*).*", "$1");
    }

    /** Compiles the IR that the job's front end has left in a file. */
    int compile(Job job, String ir, boolean optimizes) {
        LlcCommand llc = new LlcCommand();
        Options known = llc.options();
        List<String> words = target(job, "-mtriple=");
        for (String option : job.after("-mllvm")) {
            String name = nameOf(option);
            if (known.declares(name)) {
                words.add(option);
            } else if (name.startsWith("amd") && OPTIONS_FOR_IR.stream().noneMatch(name::startsWith)) {
                throw new CommandException("'-mllvm " + option + "' is not supported");
            }
        }
        words.add("--optimize=" + optimizes);
        words.add(job.has("-S") ? "-filetype=asm" : "-filetype=obj");
        return run(llc, words, job, ir);
    }

    int assemble(Job job) {
        List<String> words = target(job, "-triple=");
        words.addAll(job.after("-mllvm"));
        for (String option : List.of("-I", "-defsym", "--defsym")) {
            job.after(option).forEach(value -> words.addAll(List.of(option, value)));
        }
        job.joinedTo("-I").stream().filter(folder -> !folder.isEmpty()).forEach(folder -> words.add("-I" + folder));
        if (!job.joinedTo("-debug-info-kind=").isEmpty()) {
            words.add("-g");
        }
        words.add("-filetype=obj");
        return run(new McCommand(), words, job, job.words().get(job.words().size() - 1));
    }

    private static List<String> target(Job job, String tripleOption) {
        List<String> words = new ArrayList<>();
        words.add(tripleOption + job.lastAfter("-triple"));
        job.after("-target-cpu").forEach(processor -> words.add("-mcpu=" + processor));
        job.after("-target-feature").forEach(feature -> words.add("-mattr=" + feature));
        job.joinedTo(CODE_OBJECT_VERSION).stream()
                .filter(version -> !version.equals("none"))
                .forEach(version -> words.add("-amdhsa-code-object-version=" + version));
        return words;
    }

    private int run(Command command, List<String> words, Job job, String input) {
        words.addAll(List.of("-o", job.lastAfter("-o"), "--", input));
        return command.run(command.options().parse(words), context);
    }

    void link(Job job) {
        LinkStep step = new LinkStep();
        List<CodeObject> objects = new ArrayList<>();
        for (Iterator<String> rest = job.words().listIterator(1); rest.hasNext(); ) {
            String word = rest.next();
            if (List.of("-flavor", "-m", "-o").contains(word) && rest.hasNext()) {
                rest.next();
            } else if (!word.startsWith("-")) {
                objects.add(object(word));
            } else if (IDLE_LINK_OPTIONS.stream().noneMatch(word::startsWith)) {
                step.accept(word);
            }
        }
        context.write(job.lastAfter("-o"), step.link(objects));
    }

    private CodeObject object(String file) {
        byte[] bytes = context.readBytes(file);
        if (bytes.length > 1 && bytes[0] == 'B' && bytes[1] == 'C') {
            throw Build.linkTimeCompilation();
        }
        return CodeObject.read(file, bytes);
    }

    void bundle(Job job) {
        List<String> ids = new ArrayList<>();
        List<String> inputs = new ArrayList<>();
        String output = "";
        int alignment = 1;
        boolean compresses = false;
        for (String word : job.words().subList(1, job.words().size())) {
            String value = word.substring(word.indexOf('=') + 1);
            switch (nameOf(word)) {
                case "targets" -> ids.addAll(List.of(value.split(",", -1)));
                case "input" -> inputs.add(value);
                case "inputs" -> inputs.addAll(List.of(value.split(",", -1)));
                case "output", "outputs" -> output = value;
                case "bundle-align" -> alignment = Integer.parseInt(value);
                case "compress" -> compresses = true;
                case "type", "verbose", "compression-level" -> {}
                default -> throw job.unsupported(word);
            }
        }
        List<OffloadBundle.Image> images = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            // The bundler completes a triple of four parts with an empty target id.
            String id = ids.get(i).split("-", -1).length == 5 ? ids.get(i) + "-" : ids.get(i);
            images.add(new OffloadBundle.Image(
                    id, id.startsWith("host-") ? new byte[0] : context.readBytes(inputs.get(i))));
        }
        byte[] plain = OffloadBundle.write(images, alignment);
        context.write(output, compresses ? OffloadBundle.compress(plain, compressedVersion()) : plain);
    }

    private int compressedVersion() {
        String version =
                Objects.requireNonNullElse(context.environment("COMPRESSED_BUNDLE_FORMAT_VERSION"), COMPRESSED_VERSION);
        if (!version.matches("[123]")) {
            throw new CommandException("COMPRESSED_BUNDLE_FORMAT_VERSION must be 1, 2 or 3, not '" + version + "'");
        }
        return Integer.parseInt(version);
    }
}
