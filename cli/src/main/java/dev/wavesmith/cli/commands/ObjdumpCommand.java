package dev.wavesmith.cli.commands;

import dev.wavesmith.assembler.ObjectDump;
import dev.wavesmith.assembler.ObjectDump.Detail;
import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code wavesmith objdump}: shows what is in a code object or a fat binary. */
public final class ObjdumpCommand implements Command {
    private static final long LARGEST_SOURCE = 64 << 20;
    private static final List<String> TABLES =
            List.of("section-headers", "syms", "reloc", "dynamic-reloc", "full-contents", "notes");

    @Override
    public Options options() {
        return CodeObjectChoice.addTo(new Options(
                        "[options] FILE...", "Shows what is in code objects and fat binaries, as llvm-objdump does.")
                .flag("disassemble", "Disassemble the code sections")
                .alias("d")
                .flag("disassemble-all", "Disassemble every section")
                .alias("D")
                .value("disassemble-symbols", "NAMES", "Disassemble only these symbols")
                .flag("disassemble-zeroes", "Do not skip runs of zeros")
                .alias("z")
                .flag("symbolize-operands", "Give branch targets labels")
                .flag("line-numbers", "Show source lines in the disassembly")
                .alias("l")
                .flag("source", "Show the text of those lines")
                .alias("S")
                .flag("demangle", "Show C++ names as they were declared")
                .alias("C")
                .flag("no-show-raw-insn", "Leave out the instructions' encodings")
                .flag("no-leading-addr", "Leave out the addresses")
                .alias("no-addresses")
                .value("start-address", "ADDRESS", "Show nothing before this address")
                .value("stop-address", "ADDRESS", "Show no code from this address on")
                .flag("section-headers", "List the sections")
                .alias("h")
                .alias("headers")
                .flag("syms", "List the symbols")
                .alias("t")
                .flag("reloc", "List the relocations, or show them in the disassembly")
                .alias("r")
                .flag("dynamic-reloc", "List the loader's relocations")
                .alias("R")
                .flag("full-contents", "Show each section's bytes")
                .alias("s")
                .value("section", "NAME", "Only this section")
                .alias("j")
                .flag("notes", "Print the metadata")
                .flag("reassemblable", "Write source that mc builds into the same code again")
                .value("dump-section", "NAME=FILE", "Write a section's raw bytes, such as those of .text, to a file")
                .flag("offloading", "List the images of a fat binary, and extract its code objects")
                .value("o", "PATH", "The file for --reassemblable, or the directory for --offloading")
                .value("mcpu", "PROCESSOR", "Decode for this processor, whatever the file says")
                .value("mattr", "ATTRIBUTES", "Such as +wavefrontsize64, where the file does not say"));
    }

    @Override
    public int run(Arguments arguments, Context context) {
        CodeObjectChoice choice = new CodeObjectChoice(arguments, context);
        boolean lists = disassembles(arguments);
        for (String table : TABLES) {
            lists |= arguments.flag(table);
        }
        if (arguments.has("dump-section")) {
            dumpSections(choice, arguments.values("dump-section"), context);
            if (!lists && !arguments.flag("reassemblable") && !arguments.flag("offloading") && !arguments.has("o")) {
                return 0;
            }
        }
        if (arguments.flag("reassemblable")) {
            if (arguments.has("start-address") || arguments.has("stop-address")) {
                throw new CommandException("--reassemblable writes the whole code object, not a range of addresses");
            }
            if (lists || arguments.flag("offloading") || choice.files().size() > 1) {
                throw new CommandException("--reassemblable takes one file and no other action");
            }
            CodeObject object = choice.one(choice.files().get(0));
            context.write(arguments.value("o", "-"), ObjectDump.toSource(object, targetOf(object, arguments)));
            return 0;
        }
        if (!arguments.flag("offloading") && (!lists || arguments.has("o"))) {
            throw new CommandException(
                    lists
                            ? "-o goes with --reassemblable or --offloading"
                            : "nothing to do; try -d, -h, --notes or --help");
        }
        Set<String> missing = names(arguments, "disassemble-symbols");
        for (String file : choice.files()) {
            if (arguments.flag("offloading")) {
                extract(choice, file, arguments.value("o", ""), context);
            }
            if (lists) {
                choice.each(file, object -> missing.removeAll(dump(object, arguments, context)));
            }
        }
        for (String symbol : missing) {
            context.err().println("wavesmith objdump: warning: there is no code at the symbol '" + symbol + "'");
        }
        return 0;
    }

    /** Writes nothing unless every request can be met. */
    private static void dumpSections(CodeObjectChoice choice, List<String> requests, Context context) {
        if (choice.files().size() > 1) {
            throw new CommandException("--dump-section takes one file");
        }
        ElfFile file = choice.one(choice.files().get(0)).elf();
        Map<String, byte[]> outputs = new LinkedHashMap<>();
        for (String request : requests) {
            int equals = request.indexOf('=');
            if (equals <= 0 || equals == request.length() - 1) {
                throw new CommandException(
                        "--dump-section takes NAME=FILE, as in .text=code.bin, not '" + request + "'");
            }
            ElfFile.Section section = file.section(request.substring(0, equals));
            if (section == null || section.type() == Elf.SHT_NOBITS) {
                throw file.error("it has no section '" + request.substring(0, equals) + "' with contents");
            }
            outputs.put(request.substring(equals + 1), file.contents(section));
        }
        outputs.forEach(context::write);
    }

    private static boolean disassembles(Arguments arguments) {
        return arguments.flag("disassemble")
                || arguments.flag("disassemble-all")
                || arguments.has("disassemble-symbols")
                || arguments.flag("line-numbers")
                || arguments.flag("source");
    }

    /** Prints what the options ask for, and returns the symbols that were disassembled. */
    private static Set<String> dump(CodeObject object, Arguments arguments, Context context) {
        Target target = disassembles(arguments) ? targetOf(object, arguments) : null;
        ObjectDump dump = new ObjectDump(object, names(arguments, "section"), context.out());
        long start = arguments.integer("start-address", 0, 0, Long.MAX_VALUE);
        long stop = arguments.integer("stop-address", Long.MAX_VALUE, 0, Long.MAX_VALUE);
        if (start >= stop) {
            throw new CommandException("--start-address must be less than --stop-address");
        }
        dump.limitTo(start, arguments.has("stop-address") ? stop : -1);
        dump.readSourcesWith(path -> sourceLines(path, context));
        if (arguments.flag("demangle")) {
            dump.demangle();
        }
        dump.title();
        if (arguments.flag("section-headers")) {
            dump.sectionHeaders();
        }
        if (arguments.flag("syms")) {
            dump.symbols();
        }
        if (arguments.flag("reloc") && target == null) {
            dump.relocations(false);
        }
        if (arguments.flag("dynamic-reloc")) {
            dump.relocations(true);
        }
        if (arguments.flag("full-contents")) {
            dump.contents();
        }
        if (arguments.flag("notes")) {
            dump.notes();
        }
        return target == null
                ? Set.of()
                : dump.disassemble(target, details(arguments), names(arguments, "disassemble-symbols"));
    }

    /** The path comes from inside the input, so it may name a device or a pipe, which would never end. */
    private static List<String> sourceLines(String path, Context context) {
        try {
            Path file = context.path(path);
            if (Files.isRegularFile(file) && Files.size(file) <= LARGEST_SOURCE) {
                return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .lines()
                        .toList();
            }
        } catch (IOException | CommandException | InputException unreadable) {
            // It gets the same warning as one that is missing.
        }
        context.err().println("wavesmith objdump: warning: cannot read the source file '" + path + "'");
        return List.of();
    }

    private static Set<Detail> details(Arguments arguments) {
        Set<Detail> details = EnumSet.noneOf(Detail.class);
        for (Detail detail : Detail.values()) {
            String option = switch (detail) {
                case ALL_SECTIONS -> "disassemble-all";
                case RELOCATIONS -> "reloc";
                case LINE_NUMBERS -> "line-numbers";
                case BRANCH_LABELS -> "symbolize-operands";
                case SOURCE -> "source";
                case NO_ADDRESSES -> "no-leading-addr";
                case NO_ENCODINGS -> "no-show-raw-insn";
                case ZEROS -> "disassemble-zeroes";
            };
            if (arguments.flag(option)) {
                details.add(detail);
            }
        }
        return details;
    }

    private static Set<String> names(Arguments arguments, String option) {
        Set<String> names = new LinkedHashSet<>();
        for (String list : arguments.values(option)) {
            names.addAll(List.of(list.split(",", -1)));
        }
        return names;
    }

    private static Target targetOf(CodeObject object, Arguments arguments) {
        try {
            Target target = arguments.has("mcpu") ? object.target(arguments.required("mcpu")) : object.target();
            return arguments.has("mattr") ? target.with(String.join(",", arguments.values("mattr"))) : target;
        } catch (IllegalArgumentException unknown) {
            throw new CommandException(String.valueOf(unknown.getMessage()));
        }
    }

    /** Files are named by number: an id comes from inside the input, and must not choose a path. */
    private static void extract(CodeObjectChoice choice, String file, String directory, Context context) {
        int number = -1;
        for (FatBinary.Entry entry : choice.open(file)) {
            number++;
            if (entry.id().isEmpty()) {
                throw new CommandException(file + " is a code object already, not a fat binary");
            }
            if (!choice.picks(entry)) {
                continue;
            }
            ByteBuffer image = entry.bytes();
            String line = "bundle " + entry.bundle() + ": " + entry.id() + ", " + image.limit() + " bytes";
            if (image.limit() > 0) {
                String name = Path.of(file).getFileName() + "." + number + (entry.isCodeObject() ? ".co" : ".bin");
                String path = Path.of(directory).resolve(name).toString();
                byte[] bytes = new byte[image.limit()];
                image.get(0, bytes);
                context.write(path, bytes);
                line += ", extracted to " + path;
            }
            context.out().println(line);
        }
    }
}
