package dev.wavesmith.cli.commands.cc;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Linker;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The link that clang would ask of {@code ld.lld}, with the options that its command line passes on. */
public final class LinkStep {
    private static final String BUILD_ID = "build-id";
    private static final int FAST_ID_BYTES = 8;

    private String buildId = "none";
    private boolean allowsUndefined;

    /** Takes one of the words that follow {@code -Wl,} or {@code -Xlinker}. */
    public void accept(String option) {
        String name = option.substring(option.startsWith("--") ? 2 : option.startsWith("-") ? 1 : 0);
        if (name.equals(BUILD_ID) || name.startsWith(BUILD_ID + "=")) {
            buildId = name.equals(BUILD_ID) ? "sha1" : name.substring(BUILD_ID.length() + 1);
        } else if (name.equals("unresolved-symbols=ignore-all") || name.equals("no-undefined")) {
            allowsUndefined = !name.equals("no-undefined");
        } else if (!name.equals("shared")) {
            throw new CommandException("the linker option '" + option + "' is not supported");
        }
    }

    public byte[] link(List<CodeObject> objects) {
        byte[] plain = Linker.link(objects);
        if (!allowsUndefined) {
            requireDefinitions(objects);
        }
        return buildId.equals("none") ? plain : Linker.link(objects, buildIdOf(plain));
    }

    private static void requireDefinitions(List<CodeObject> objects) {
        Set<String> defined = new HashSet<>();
        for (CodeObject object : objects) {
            for (ElfFile.Symbol symbol : object.elf().symbols()) {
                if (symbol.binding() != Elf.STB_LOCAL && symbol.section() != Elf.SHN_UNDEF) {
                    defined.add(symbol.name());
                }
            }
        }
        for (CodeObject object : objects) {
            ElfFile file = object.elf();
            List<ElfFile.Symbol> symbols = file.symbols();
            for (ElfFile.Section table : file.sections()) {
                if (!table.isRelocationTable()) {
                    continue;
                }
                for (ElfFile.Relocation use : file.relocations(table)) {
                    ElfFile.Symbol symbol = symbols.get(use.symbolIndex());
                    if (symbol.binding() == Elf.STB_GLOBAL && !defined.contains(symbol.name())) {
                        throw file.error("undefined symbol '" + symbol.name()
                                + "'; give the input that defines it, or its device library with --link");
                    }
                }
            }
        }
    }

    private byte[] buildIdOf(byte[] codeObject) {
        try {
            return switch (buildId) {
                case "sha1", "tree" -> MessageDigest.getInstance("SHA-1").digest(codeObject);
                case "md5" -> MessageDigest.getInstance("MD5").digest(codeObject);
                case "fast" -> Arrays.copyOf(MessageDigest.getInstance("SHA-1").digest(codeObject), FAST_ID_BYTES);
                default -> statedId();
            };
        } catch (NoSuchAlgorithmException missing) {
            throw new CommandException("this Java runtime cannot compute a build ID of the kind " + buildId);
        }
    }

    private byte[] statedId() {
        if (!buildId.matches("0x(\\p{XDigit}{2}){1,256}")) {
            throw new CommandException(
                    "--build-id takes sha1, md5, fast, none or 0x and pairs of hex digits, not '" + buildId + "'");
        }
        return HexFormat.of().parseHex(buildId.substring(2));
    }
}
