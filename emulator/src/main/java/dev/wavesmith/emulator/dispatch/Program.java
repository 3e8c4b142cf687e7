package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import dev.wavesmith.isa.VgprBanks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The decoded code of one kernel. An instruction is decoded when a wave first reaches it, and all threads share it. */
final class Program {
    private static final int[] NO_REGISTERS = {};

    final RegisterBudget budget;

    final long seed;

    private final LoadedKernel kernel;
    private final RegisterList registerList = new RegisterList();
    private final Map<Integer, Code> codeByMode = new ConcurrentHashMap<>();
    private final Map<List<Integer>, Step> indexedSteps = new HashMap<>();
    private final List<Step> allSteps = new ArrayList<>();
    private final Map<Integer, Bindings> bindingsByMode = new HashMap<>();
    private int blocks;

    Program(LoadedKernel kernel, long seed) {
        this.kernel = kernel;
        this.seed = seed;
        this.budget = new RegisterBudget(kernel.target, kernel.descriptor);
    }

    Code code(int mode, int banks) {
        int key = mode | VgprBanks.toMode(banks);
        Code code = codeByMode.get(key);
        return code != null
                ? code
                : codeByMode.computeIfAbsent(key, unused -> new Code(this, kernel.image, mode, banks));
    }

    synchronized Step step(int id) {
        return allSteps.get(id);
    }

    synchronized int nextBlockId() {
        return blocks++;
    }

    Settings settings(int mode) {
        return new Settings(kernel.target, mode, seed);
    }

    private int read(long address, int banks, Instruction into) {
        Region code = kernel.image.region;
        int size = HardwareDecoder.decode(
                kernel.target, code.data, (int) (address - code.base), (int) (kernel.image.codeEnd - code.base), into);
        if (size != 0 && banks != 0) {
            VgprBanks.resolve(into, banks);
        }
        return size;
    }

    /** Decodes an instruction that no wave has reached, and keeps no note of it. Null if it could not run. */
    synchronized @Nullable Step peek(long address, int mode, int banks) {
        Instruction instruction = new Instruction(kernel.target.instructions().opcode(0));
        int size = read(address, banks, instruction);
        if (size == 0 || instruction.checkRunnable() != null || (mode & Mode.VSKIP) != 0) {
            return null;
        }
        try {
            Operation operation = Semantics.bind(instruction, settings(mode));
            int category = Semantics.category(instruction.opcode()).ordinal();
            return new Step(-1, address, size, instruction, operation, category, registers(instruction), banks);
        } catch (Fault unsupported) {
            return null;
        }
    }

    synchronized Step decode(long address, int mode, int banks) {
        Region code = kernel.image.region;
        int offset = (int) (address - code.base);
        Instruction instruction = new Instruction(kernel.target.instructions().opcode(0));
        int size = read(address, banks, instruction);
        if (size == 0) {
            String word = Integer.toHexString(Bytes.getInt(code.data, offset));
            String detail = "0x" + word + " starts no instruction of " + kernel.target.name();
            return faulty(address, banks, null, new Fault(Finding.Kind.ILLEGAL_INSTRUCTION, Fault.WHOLE_WAVE, detail));
        }
        Bindings bindings = bindingsByMode.computeIfAbsent(mode, unused -> Bindings.of(settings(mode)));
        ByteBuffer bytes = ByteBuffer.allocate(size + 1)
                .put(code.data, offset, size)
                .put((byte) banks)
                .flip();
        Step same = bindings.find(bytes);
        if (same != null) {
            Fault beyond = budget.admit(same.registers());
            return beyond != null
                    ? faulty(address, banks, instruction, beyond)
                    : add(new Step(
                            allSteps.size(),
                            address,
                            size,
                            same.instruction(),
                            same.operation(),
                            same.category(),
                            same.registers(),
                            banks));
        }
        String illegal = instruction.checkRunnable();
        if (illegal != null) {
            return faulty(
                    address,
                    banks,
                    instruction,
                    new Fault(Finding.Kind.ILLEGAL_INSTRUCTION, Fault.WHOLE_WAVE, illegal));
        }
        Step step = bind(address, size, instruction, mode, banks);
        if (!step.mayAlwaysFault()) {
            bindings.add(bytes, step);
        }
        return step;
    }

    /** A vector instruction as it is while {@code s_set_gpr_idx_on} adds an index to some of its VGPRs. */
    synchronized Step indexed(Step step, int mode, int m0) {
        Instruction plain = step.instruction();
        if (plain == null || plain.opcode().unit() != Unit.VALU) {
            return step;
        }
        return indexedSteps.computeIfAbsent(List.of(step.id(), m0 & 0xf0ff), unused -> {
            Instruction moved = plain.copy();
            List<Role> roles = List.of(Role.SRC0, Role.SRC1, Role.SRC2, Role.DST);
            for (int i = 0; i < roles.size(); i++) {
                Role role = roles.get(i);
                int code = plain.get(role);
                if ((m0 >> (12 + i) & 1) != 0
                        && Operands.isVgpr(code)
                        && !plain.opcode().isTied(role)) {
                    int last = Operands.number(code) + (m0 & 0xff) + plain.dwords(role) - 1;
                    if (last >= budget.vgprs) {
                        String detail = "the index selects v" + last + ", which the descriptor does not declare";
                        return faulty(
                                step.address(),
                                0,
                                plain,
                                new Fault(Finding.Kind.REGISTER_OUT_OF_RANGE, Fault.WHOLE_WAVE, detail));
                    }
                    moved.set(role, code + (m0 & 0xff));
                }
            }
            return bind(step.address(), step.size(), moved, mode, 0);
        });
    }

    private Step bind(long address, int size, Instruction instruction, int mode, int banks) {
        Unit unit = instruction.opcode().unit();
        if ((mode & Mode.VSKIP) != 0
                && kernel.target.generation().isBefore(Generation.GFX10)
                && (unit == Unit.VALU || unit == Unit.VMEM || unit == Unit.LDS)) {
            int other = Statistics.Category.OTHER.ordinal();
            return add(new Step(
                    allSteps.size(), address, size, instruction, Operation.SKIPPED, other, NO_REGISTERS, banks));
        }
        int[] registers = registers(instruction);
        Fault beyond = budget.admit(registers);
        if (beyond != null) {
            return faulty(address, banks, instruction, beyond);
        }
        try {
            Operation operation = Semantics.bind(instruction, settings(mode));
            int category = Semantics.category(instruction.opcode()).ordinal();
            return add(new Step(allSteps.size(), address, size, instruction, operation, category, registers, banks));
        } catch (Fault unsupported) {
            return faulty(address, banks, instruction, unsupported);
        }
    }

    private Step faulty(long address, int banks, @Nullable Instruction instruction, Fault fault) {
        Operation fail = wave -> {
            throw fault;
        };
        return add(new Step(
                allSteps.size(),
                address,
                4,
                instruction,
                fail,
                Statistics.Category.OTHER.ordinal(),
                NO_REGISTERS,
                banks));
    }

    private Step add(Step step) {
        allSteps.add(step);
        return step;
    }

    private int[] registers(Instruction instruction) {
        instruction.listRegisters(registerList);
        Unit unit = instruction.opcode().unit();
        boolean isMemory = unit == Unit.LDS || unit == Unit.VMEM;
        String key = instruction.opcode().key().text();
        IntList entries = new IntList();
        IntList onlyWritten = new IntList();
        for (int i = 0; i < registerList.size(); i++) {
            int flags = (registerList.isRead(i) ? Step.READ : 0) | (registerList.isWritten(i) ? Step.WRITTEN : 0);
            flags |=
                    (registerList.isLowHalf(i) ? Step.LOW_HALF : 0) | (registerList.isHighHalf(i) ? Step.HIGH_HALF : 0);
            // A d16 load does not really read the half that it keeps.
            if (isMemory && registerList.role(i) == Role.DST && key.contains("_d16") && !key.contains("_xy")) {
                flags = Step.WRITTEN | (key.contains("_d16_hi") ? Step.HIGH_HALF : Step.LOW_HALF);
            }
            for (int dword = 0; dword < registerList.dwords(i); dword++) {
                ((flags & Step.READ) != 0 ? entries : onlyWritten).add((registerList.first(i) + dword) | flags);
            }
        }
        for (int i = 0; i < onlyWritten.size(); i++) {
            entries.add(onlyWritten.get(i));
        }
        return entries.toArray();
    }
}
