package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts inline assembly into the listing. A plain run of instructions is assembled here and joins the compiler's own, so waits
 * are inserted and hazards mended inside it too. Text with labels, branches, symbols or directives is passed on as it is, and
 * the analyses take it for a call.
 */
final class AssemblyExpansion {
    /** Each gives eight wait states. Together they outlast the slowest matrix instruction. */
    private static final int NOPS_AFTER_MATRIX = 3;

    /** Likewise where only vector instructions count. */
    private static final int VECTOR_NOPS_AFTER_MATRIX = 17;

    private static final List<Key> SPLIT_WAITS = List.of(
            Key.S_WAIT_LOADCNT_DSCNT, Key.S_WAIT_EXPCNT, Key.S_WAIT_SAMPLECNT, Key.S_WAIT_BVHCNT, Key.S_WAIT_KMCNT);

    private final Machine machine;
    private final Listing listing;
    private final Usage usage;

    AssemblyExpansion(Machine machine, Listing listing, Usage usage) {
        this.machine = machine;
        this.listing = listing;
        this.usage = usage;
    }

    /** The stack and frame pointers outlast a statement that clobbers them in the temporaries. */
    void expand(AssemblyText statement, Listing.Part part) {
        int pointers = CallConvention.STACK_POINTER;
        int spare = RegisterPlan.SCALAR_TEMPORARIES;
        boolean saves = usage.needsStackPointer && statement.clobbersPair(pointers);
        boolean losesPointer = usage.needsStackPointer && statement.hasOperandIn(pointers)
                || saves
                        && (statement.clobbersPair(spare)
                                || statement.hasOperandIn(spare)
                                || statement.hasOperandIn(spare + 1));
        boolean losesDescriptor = usage.borrowsDescriptor && statement.namesDescriptor();
        if (!(saves || losesPointer || losesDescriptor) || !new Lines(statement.substituted(false)).hasCode) {
            insert(statement, part);
            return;
        }
        if (losesPointer || losesDescriptor) {
            throw statement.fault(
                    losesDescriptor
                            ? "naming s0 to s3, the scratch descriptor, is not supported in a function"
                            : "an operand in s32, the stack pointer, or a clobber of it together with s46 or s47, is not supported");
        }
        part.code.add(machine.instruction(Key.S_MOV_B64).set(Role.DST, spare).set(Role.SRC0, pointers));
        insert(statement, part);
        part.code.add(machine.instruction(Key.S_MOV_B64).set(Role.DST, pointers).set(Role.SRC0, spare));
    }

    private void insert(AssemblyText statement, Listing.Part part) {
        if (usage.setsUpScratch && statement.namesDescriptor()) {
            throw statement.fault(
                    "naming s0 to s3 is not supported in a kernel that keeps its scratch descriptor there");
        }
        String text = statement.substituted(false);
        Lines lines = new Lines(text);
        List<Instruction> code = List.of();
        if (lines.hasCode) {
            Assembly assembly = assemble(text);
            if (assembly.failed() && machine.target().true16()) {
                String withHalves = statement.substituted(true);
                Assembly retried = assemble(withHalves);
                if (!retried.failed()) {
                    text = withHalves;
                    assembly = retried;
                }
            }
            if (assembly.failed()) {
                requireSoundInContext(statement, text, assembly);
            }
            code = assembly.failed() || lines.hasLabelOrDirective ? null : plainInstructions(assembly);
        }
        if (code == null) {
            usage.noteWritten(statement.operandRegisters());
            passOn(text, part.code);
            return;
        }
        for (String comment : lines.comments) {
            listing.remarks.add(new Listing.Remark(
                    part, part.code.isEmpty() ? null : part.code.get(part.code.size() - 1), comment));
        }
        part.code.addAll(code);
    }

    /** What a text holds, as far as that shows without assembling it. */
    private static final class Lines {
        final List<String> comments = new ArrayList<>();
        boolean hasCode;
        boolean hasLabelOrDirective;

        Lines(String text) {
            for (String line : text.split("\n", -1)) {
                int semicolon = line.indexOf(';');
                int slashes = line.indexOf("//");
                int end = slashes >= 0 && (semicolon < 0 || slashes < semicolon) ? slashes : semicolon;
                if (end >= 0) {
                    comments.add(
                            line.substring(end == slashes ? end + 2 : end + 1).strip());
                }
                String code = (end < 0 ? line : line.substring(0, end)).strip();
                int word = 0;
                while (word < code.length() && !Character.isWhitespace(code.charAt(word))) {
                    word++;
                }
                hasCode |= !code.isEmpty();
                String rest = code.substring(word).strip();
                hasLabelOrDirective |= code.startsWith(".")
                        || code.lastIndexOf(':', word) >= 0
                        || code.lastIndexOf('=', word) >= 0
                        || rest.startsWith(":")
                        || rest.startsWith("=");
            }
        }
    }

    private Assembly assemble(String text) {
        Platform platform = Platform.of("amdgcn", Platform.DEFAULT_CODE_OBJECT_VERSION);
        Assembler assembler = new Assembler(machine.target(), platform);
        Path directory = machine.includeDirectory();
        return (directory == null ? assembler.withoutFiles() : assembler.workingDirectory(directory))
                .toObject(Source.of("inline assembly", text.replace(Listing.UNIQUE_NUMBER, "0") + "\n"));
    }

    /** A text may use the macros and values of the module's assembly, and the labels of other statements. */
    private void requireSoundInContext(AssemblyText statement, String text, Assembly alone) {
        Assembly assembly = statement.context().isBlank() ? alone : assemble(statement.context() + "\n" + text);
        for (Diagnostic diagnostic : assembly.diagnostics()) {
            if (diagnostic.severity() == Diagnostic.Severity.ERROR && !isAboutMissingLabel(diagnostic.message())) {
                throw statement.fault(diagnostic.message() + ", at '"
                        + diagnostic.sourceLine().strip() + "'");
            }
        }
    }

    private static boolean isAboutMissingLabel(String message) {
        return message.contains("undefined") || message.contains("not defined");
    }

    /** Null unless the object holds nothing but instructions that may be moved apart. */
    private @Nullable List<Instruction> plainInstructions(Assembly assembly) {
        ElfFile object = ElfFile.read("inline assembly", assembly.bytes());
        for (ElfFile.Section section : object.sections()) {
            if (section.isRelocationTable()) {
                return null;
            }
        }
        ElfFile.Section section = object.section(".text");
        byte[] bytes = section == null ? new byte[0] : object.contents(section);
        List<Instruction> code = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += code.get(code.size() - 1).size()) {
            Instruction instruction = machine.target().instructions().decode(bytes, at, bytes.length);
            if (instruction == null
                    || instruction.check() != null
                    || instruction.opcode().is(Trait.BRANCH)
                    || instruction.opcode().is(Key.S_GETPC_B64)
                    || instruction.opcode().is(Key.S_ADD_PC_I64)
                    || instruction.opcode().is(Key.S_SET_VGPR_MSB)) {
                return null;
            }
            code.add(instruction.setTag(Listing.VERBATIM));
        }
        return code;
    }

    /** Nothing is in flight when the text starts, and whatever it leaves in flight is awaited. */
    private void passOn(String text, List<Instruction> code) {
        code.add(WaitRequest.of(
                machine.target(),
                WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES | WaitRequest.LDS | WaitRequest.SCALAR));
        code.add(listing.standFor(
                machine.instruction(Key.S_SWAPPC_B64)
                        .set(Role.DST, Operands.VCC)
                        .set(Role.SRC0, Operands.VCC),
                text));
        for (Key wait : machine.has(Feature.SPLIT_COUNTERS) ? SPLIT_WAITS : List.of(Key.S_WAITCNT)) {
            if (machine.has(wait)) {
                code.add(machine.instruction(wait).setTag(Listing.VERBATIM));
            }
        }
        if (machine.has(Key.S_WAIT_XCNT)) {
            code.add(machine.instruction(Key.S_WAIT_XCNT).setTag(Listing.VERBATIM));
            Opcode idle = Objects.requireNonNull(Machine.shortForm(machine.opcode(Key.V_NOP)));
            for (int i = text.contains("wmma") ? VECTOR_NOPS_AFTER_MATRIX : 1; i > 0; i--) {
                code.add(new Instruction(idle).setTag(Listing.VERBATIM));
            }
        }
        if (machine.has(Feature.VGPR_BANKS) && text.contains("s_setreg")) {
            // A write of MODE may have selected other banks.
            code.add(machine.instruction(Key.S_SET_VGPR_MSB).setTag(Listing.VERBATIM));
        }
        int nops = text.contains("mfma") ? NOPS_AFTER_MATRIX : machine.isAtLeast(Generation.GFX10) ? 0 : 1;
        for (int i = 0; i < nops; i++) {
            code.add(machine.instruction(Key.S_NOP).set(Modifier.IMMEDIATE, 7));
        }
    }
}
