package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.assembler.restore.Part.Reference;
import dev.wavesmith.assembler.source.MetadataRules;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.ObjectBuilder;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a code object back into source. */
public final class SourceRestorer {
    private record Group(String signature, boolean comdat) {}

    private final CodeObject object;
    private final ElfFile elf;
    private final Target target;
    private final Platform platform;
    private final TextEmitter text;
    private final Map<Integer, Group> groups = new HashMap<>();
    private final Set<String> openedSections = new HashSet<>();

    public SourceRestorer(CodeObject object, Target target) {
        this.object = object;
        elf = object.elf();
        // Only the names of half registers can spell every 16-bit instruction.
        this.target =
                withFittingWaveSize(object, target.has(Feature.HALF_REGISTERS) ? target.with("+real-true16") : target);
        String os = switch (elf.osAbi()) {
            case Elf.OSABI_HSA -> "amdhsa";
            case Elf.OSABI_PAL -> "amdpal";
            case Elf.OSABI_MESA3D -> "mesa3d";
            default -> "";
        };
        int version = object.version() == 0 ? Platform.DEFAULT_CODE_OBJECT_VERSION : object.version();
        if (version > Platform.DEFAULT_CODE_OBJECT_VERSION) {
            throw elf.error("code object version " + version + " is not supported");
        }
        platform = new Platform(os.isEmpty() ? "" : "amd", os, "", version);
        text = new TextEmitter(this.target, platform);
    }

    /** With no kernel to tell the wave size, takes wave64 if some instructions make sense only in that. */
    private static Target withFittingWaveSize(CodeObject object, Target target) {
        if (target.waveSize() == 64
                || !target.has(Feature.WAVE64)
                || !object.kernels().isEmpty()) {
            return target;
        }
        Target wide = target.with("+wavefrontsize64");
        int misfits = countMisfits(object.elf(), target);
        return misfits > 0 && countMisfits(object.elf(), wide) < misfits ? wide : target;
    }

    private static int countMisfits(ElfFile elf, Target target) {
        InstructionText instructions = new InstructionText(target);
        int misfits = 0;
        for (ElfFile.Section section : elf.sections()) {
            byte[] code = section.isCode() ? elf.contents(section) : new byte[0];
            for (int at = 0; at < code.length; ) {
                Instruction instruction = target.instructions().decode(code, at, code.length);
                misfits += instruction != null && instructions.isExact(instruction, code, at) ? 0 : 1;
                at += instruction == null ? 4 : instruction.size();
            }
        }
        return misfits;
    }

    public byte[] restore() {
        Program program = new Program(object);
        InstructionText instructions = new InstructionText(target);
        Declarations declarations = new Declarations(program, target, text);
        List<Part> ordered = new ArrayList<>();
        for (Part part : program.parts.values()) {
            if (part.header.isCode()) {
                new CodeScanner(program, part, target, instructions).scan();
                ordered.add(part);
            }
        }
        for (Part part : program.parts.values()) {
            nameValues(program, part);
            if (!part.header.isCode()) {
                ordered.add(part);
            }
        }
        readGroups();
        printHeader();
        for (Part part : ordered) {
            text.out().put8('\n');
            if (!printNotes(part)) {
                openSection(part.header);
                new PartPrinter(part, target, text, declarations, instructions).print();
            }
        }
        text.out().put8('\n');
        declarations.declareUnplaced();
        return text.finish();
    }

    /** Spells the references that no instruction or descriptor has taken. */
    private void nameValues(Program program, Part part) {
        for (Map.Entry<Long, Reference> entry : part.references.entrySet()) {
            RelocationType type = entry.getValue().type();
            long end = entry.getKey() + type.size();
            if (type.size() < 4
                    || !part.symbols.subMap(entry.getKey() + 1, end).isEmpty()
                    || part.references.subMap(entry.getKey(), end).size() > 1) {
                throw elf.error(
                        "the relocation at " + part.header.name() + "+" + entry.getKey() + " has no form in assembly");
            }
            String expression = program.expression(entry.getValue(), 0) + (type == RelocationType.REL32 ? "-." : "");
            part.values.put(entry.getKey(), new Part.DataValue(type.size(), expression));
        }
    }

    private void printHeader() {
        String attributes = target.has(Feature.WAVE32) ? ",+wavefrontsize" + target.waveSize() : "";
        attributes += target.true16() ? ",+real-true16" : "";
        if (!platform.isHsa()) {
            attributes += target.xnack() == Target.Setting.OFF ? ",-xnack" : "";
            attributes += target.sramecc() == Target.Setting.OFF ? ",-sramecc" : "";
        }
        text.comment("Rebuild with: wavesmith mc -filetype=" + (object.isLinked() ? "hsaco" : "obj"));
        text.line(".amdgcn_target " + Syntax.string(platform.targetName(target)));
        if (platform.isHsa()) {
            text.line(".amdhsa_code_object_version " + platform.codeObjectVersion());
        }
        if (!attributes.isEmpty()) {
            text.line(".ifdef .wavesmith ; Other assemblers take these with -mattr.");
            text.line(".target_attributes " + Syntax.string(attributes.substring(1)));
            text.line(".endif");
        }
    }

    private void readGroups() {
        List<ElfFile.Symbol> symbols = elf.symbols();
        for (ElfFile.Section section : elf.sections()) {
            if (section.type() == Elf.SHT_GROUP) {
                ByteBuffer words = elf.view(section);
                if (words.limit() < 4 || section.info() < 0 || section.info() >= symbols.size()) {
                    throw elf.error("section group " + section.index() + " is malformed");
                }
                Group group = new Group(symbols.get(section.info()).name(), (words.getInt(0) & 1) != 0);
                for (int at = 4; at + 4 <= words.limit(); at += 4) {
                    groups.put(words.getInt(at), group);
                }
            }
        }
    }

    private void openSection(ElfFile.Section header) {
        Group group = groups.getOrDefault(header.index(), new Group("", false));
        long flags = header.flags() & ~(Elf.SHF_GROUP | (header.entrySize() == 0 ? Elf.SHF_MERGE : 0));
        Section section = new Section(header.name(), header.type(), flags, header.entrySize(), group.signature);
        boolean repeated = !openedSections.add(header.name() + '\0' + group.signature);
        text.line(".section\t" + Syntax.section(section, group.comdat) + (repeated ? ",unique," + header.index() : ""));
        if (header.alignment() > 1) {
            text.line(".p2align\t" + Long.numberOfTrailingZeros(header.alignment()));
        }
    }

    /** Prints a note section as directives, if there is one for each of its notes. */
    private boolean printNotes(Part part) {
        ElfFile.Section header = part.header;
        if (header.type() != Elf.SHT_NOTE
                || !header.name().equals(".note")
                || header.flags() != (platform.isHsa() ? Elf.SHF_ALLOC : 0)
                || header.alignment() != 4
                || !part.symbols.isEmpty()
                || !part.labels.isEmpty()
                || !part.values.isEmpty()) {
            return false;
        }
        int mark = text.out().size();
        ByteSink again = new ByteSink();
        for (ElfFile.Note note : elf.notes(header)) {
            if (printNote(note)) {
                ObjectBuilder.putNote(again, note.owner(), note.type(), note.description());
            }
        }
        boolean exact = Arrays.equals(again.toArray(), part.bytes);
        text.out().truncate(exact ? text.out().size() : mark);
        return exact;
    }

    private boolean printNote(ElfFile.Note note) {
        byte[] description = note.description();
        if (note.owner().equals("AMDGPU") && note.type() == Elf.NT_AMDGPU_METADATA) {
            return printMetadata(description);
        }
        if (note.owner().equals("AMD") && note.type() == Elf.NT_AMD_HSA_ISA_NAME) {
            String name = new String(description, StandardCharsets.UTF_8);
            text.line(".amd_amdgpu_isa " + Syntax.string(name));
            return name.replace("unknown", "").equals(platform.targetName(target));
        }
        boolean pairs =
                note.owner().equals("AMD") && note.type() == Elf.NT_AMD_PAL_METADATA && description.length % 8 == 0;
        ByteBuffer words = ByteBuffer.wrap(description).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; pairs && at < description.length; at += 4) {
            pairs = at % 8 != 0 || at == 0 || Integer.compareUnsigned(words.getInt(at - 8), words.getInt(at)) < 0;
            text.out()
                    .text(at == 0 ? "\t.amd_amdgpu_pal_metadata 0x" : ",0x")
                    .text(Integer.toHexString(words.getInt(at)));
        }
        text.out().put8('\n');
        return pairs && description.length > 0;
    }

    /** Map keys come back sorted and numbers in their shortest form, which changes the bytes at most, not the meaning. */
    private boolean printMetadata(byte[] description) {
        try {
            Metadata tree = Metadata.fromMessagePack(description);
            text.metadata(tree);
            return platform.isHsa() ? MetadataRules.faultOf(tree) == null : platform.osAbi() == Elf.OSABI_PAL;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
