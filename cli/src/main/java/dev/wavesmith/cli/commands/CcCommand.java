package dev.wavesmith.cli.commands;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.cc.LinkStep;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** {@code wavesmith cc}: takes the clang command lines that build GPU assembly and IR. */
public final class CcCommand implements Command {
    /** Each {@code -mNAME} and {@code -mno-NAME} sets the target attribute of that name. */
    private static final List<String> MODES = List.of("wavefrontsize64", "cumode", "xnack", "sramecc");

    private static final List<String> IGNORED = List.of("nogpulib", "nostdlib", "shared", "fPIC", "w");

    private enum Language {
        ASSEMBLY,
        IR,
        OBJECT
    }

    @Override
    public Options options() {
        Options options = new Options(
                        "[options] FILE...",
                        "Builds assembly (.s), LLVM IR (.ll, .bc) and objects (.o) into one code object, as clang does.\n"
                                + "Accepted and ignored: -" + String.join(", -", IGNORED)
                                + ", and -W options for warnings.")
                .value("x", "assembler|ir", "the language of all inputs but objects; by default their extensions tell")
                .value("target", "TRIPLE", "such as amdgcn-amd-amdhsa; by default what the input says")
                .value("mcpu", "PROCESSOR", "such as gfx942 or gfx90a:xnack-; by default what the input says")
                .flag("c", "write an object for each input, and do not link")
                .flag("S", "write assembly for each input")
                .value("o", "FILE", "where to write; a.out, or each input's name with .o or .s, by default")
                .value("I", "DIRECTORY", "search here for the files that assembly includes")
                .joined("W", "a,-defsym,NAME=VALUE", "define a symbol for assembly")
                .flag("g", "give assembly a line table; IR keeps the one that it has")
                .alias("gline-tables-only")
                .flag("build-id", "give the code object a build ID, as -Wl,--build-id[=sha1|md5|fast|0xHEX] does")
                .value("Xlinker", "OPTION", "the same as -Wl,OPTION")
                .value("Xassembler", "OPTION", "the same as -Wa,OPTION")
                .joined("O", "LEVEL", "with any level but 0, optimise IR as llc --optimize does")
                .value("mcode-object-version", "N", "4, 5 or 6, for assembly; IR states its own")
                .value("link", "FILE", "take what IR lacks from this device library; may be repeated");
        for (String mode : MODES) {
            options.flag("m" + mode, "turn " + mode + " on; -mno-" + mode + " turns it off")
                    .flag("mno-" + mode, "");
        }
        for (String name : IGNORED) {
            options.flag(name, "");
        }
        return options;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        List<String> inputs = arguments.operands();
        boolean writesText = arguments.flag("S");
        boolean links = !writesText && !arguments.flag("c");
        if (inputs.isEmpty()) {
            throw new CommandException("no input files");
        }
        if (!links && inputs.size() > 1 && arguments.has("o")) {
            throw new CommandException("-o cannot name the outputs of several inputs");
        }
        List<String> definitions = definitions(arguments);
        LinkStep linkStep = linkStep(arguments);
        List<byte[]> outputs = new ArrayList<>();
        for (String input : inputs) {
            Language language = language(input, arguments);
            if (language == Language.OBJECT && !links || language == Language.ASSEMBLY && writesText) {
                throw new CommandException(
                        "there is nothing to do for '" + input + "' with " + (writesText ? "-S" : "-c"));
            }
            Source source = context.read(input);
            outputs.add(
                    switch (language) {
                        case ASSEMBLY -> assemble(source, definitions, arguments, context);
                        case IR ->
                            compile(source, writesText ? OutputKind.ASSEMBLY : OutputKind.OBJECT, arguments, context);
                        case OBJECT -> source.bytes();
                    });
        }
        List<CodeObject> objects = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            if (links) {
                objects.add(CodeObject.read(inputs.get(i), outputs.get(i)));
            } else {
                context.write(arguments.value("o", stem(inputs.get(i)) + (writesText ? ".s" : ".o")), outputs.get(i));
            }
        }
        if (links) {
            context.write(arguments.value("o", "a.out"), linkStep.link(objects));
        }
        return 0;
    }

    /** The file's name without its folder and extension. */
    private static String stem(String input) {
        String name = input.substring(input.lastIndexOf('/') + 1);
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    private static Language language(String input, Arguments arguments) {
        String extension = input.substring(input.lastIndexOf('.') + 1);
        String stated = extension.equals("o") ? extension : arguments.value("x", extension);
        return switch (stated) {
            case "assembler", "s", "S" -> Language.ASSEMBLY;
            case "ir", "ll", "bc" -> Language.IR;
            case "o" -> Language.OBJECT;
            case "assembler-with-cpp" ->
                throw new CommandException(
                        "there is no C preprocessor here; run 'clang -E " + input + "' first, or give -x assembler");
            case "c", "cl", "c++", "cpp", "cc", "cxx", "hip", "cu" ->
                throw new CommandException(needsFrontEnd(input, stated, arguments));
            default ->
                throw new CommandException("cannot tell the language of '" + input + "'; give -x assembler or -x ir");
        };
    }

    private static String needsFrontEnd(String input, String language, Arguments arguments) {
        String processor = arguments.value("mcpu", "gfx1100");
        String target = language.equals("hip") || language.equals("cu")
                ? "-x hip --offload-device-only --offload-arch=" + processor
                : (arguments.has("x") ? "-x " + language + " " : "") + "--target=amdgcn-amd-amdhsa -mcpu=" + processor;
        return "'" + input + "' needs a front end; make its IR with: clang " + target + " -nogpulib -O2 -S -emit-llvm "
                + input + " -o " + stem(input) + ".ll";
    }

    /** The words that {@code -W} with this prefix, and the option of this name, pass on to a tool. */
    private static List<String> passedOn(Arguments arguments, String prefix, String option) {
        List<String> words = new ArrayList<>();
        for (String value : arguments.values("W")) {
            if (value.startsWith(prefix)) {
                words.addAll(List.of(value.substring(prefix.length()).split(",", -1)));
            } else if (value.contains(",") && !value.startsWith("a,") && !value.startsWith("l,")) {
                throw new CommandException("the option '-W" + value + "' is not supported");
            }
        }
        words.addAll(arguments.values(option));
        return words;
    }

    private static LinkStep linkStep(Arguments arguments) {
        LinkStep step = new LinkStep();
        if (arguments.flag("build-id")) {
            step.accept("--build-id");
        }
        for (String option : passedOn(arguments, "l,", "Xlinker")) {
            step.accept(option);
        }
        return step;
    }

    /** The {@code NAME=VALUE} of each {@code -Wa,-defsym}. */
    private static List<String> definitions(Arguments arguments) {
        List<String> definitions = new ArrayList<>();
        for (Iterator<String> rest = passedOn(arguments, "a,", "Xassembler").iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (!word.equals("-defsym") && !word.equals("--defsym") || !rest.hasNext()) {
                throw new CommandException("-Wa takes only -defsym,NAME=VALUE, not '" + word + "'");
            }
            definitions.add(rest.next());
        }
        return definitions;
    }

    private static String attributes(Arguments arguments) {
        List<String> attributes = new ArrayList<>();
        for (String mode : MODES) {
            boolean off = arguments.flag("mno-" + mode);
            if (arguments.flag("m" + mode) && off) {
                throw new CommandException("-m" + mode + " and -mno-" + mode + " contradict each other");
            }
            if (arguments.flag("m" + mode) || off) {
                attributes.add((off ? "-" : "+") + mode);
            }
        }
        return String.join(",", attributes);
    }

    private static byte[] assemble(Source source, List<String> definitions, Arguments arguments, Context context) {
        Assembler assembler;
        try {
            assembler = Assembler.forSource(
                    source, arguments.value("target", ""), arguments.value("mcpu", ""), attributes(arguments));
            assembler.codeObjectVersion(
                    (int) arguments.integer("mcode-object-version", Platform.DEFAULT_CODE_OBJECT_VERSION, 4, 6));
            for (String directory : arguments.values("I")) {
                assembler.includeDirectory(Path.of(directory));
            }
        } catch (IllegalArgumentException unusable) {
            throw new CommandException(String.valueOf(unusable.getMessage()));
        }
        if (arguments.value("x", "").equals("assembler")) {
            assembler.plain();
        }
        if (arguments.flag("g")) {
            assembler.debugInformation();
        }
        for (String definition : definitions) {
            McCommand.define(assembler, definition);
        }
        Assembly result = assembler.workingDirectory(context.path("")).toObject(source);
        context.out().print(result.printed());
        if (result.failed()) {
            throw new InputException(result.diagnostics());
        }
        context.report(result.diagnostics());
        return result.bytes();
    }

    private static byte[] compile(Source source, OutputKind kind, Arguments arguments, Context context) {
        TargetRequest target =
                new TargetRequest(arguments.value("target", ""), arguments.value("mcpu", ""), attributes(arguments));
        List<Source> libraries = context.readAll(arguments.values("link"));
        boolean optimizes =
                !arguments.choice("O", "0", "", "0", "1", "2", "3", "s", "z").equals("0");
        return IrCompiler.compile(
                source,
                CompileOptions.of(target, kind)
                        .withLibraries(libraries)
                        .withIncludeDirectory(context.path(""))
                        .withWarnings(context::report)
                        .withOptimization(optimizes));
    }
}
