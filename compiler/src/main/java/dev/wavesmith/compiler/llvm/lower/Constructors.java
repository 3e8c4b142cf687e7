package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Linkage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Turns {@code llvm.global_ctors} and {@code llvm.global_dtors} into the kernels that the runtime launches when it loads
 * and unloads a code object. Each kernel calls only this module's functions, so it is a strong symbol: linking two such
 * modules fails, where weak kernels would silently lose one list.
 */
public final class Constructors {
    private Constructors() {}

    public static void run(IrModule module) {
        lower(module, "llvm.global_ctors", "init");
        lower(module, "llvm.global_dtors", "fini");
    }

    private static void lower(IrModule module, String listName, String kind) {
        if (!(module.find(listName) instanceof GlobalVariable list) || list.isDeclaration()) {
            return;
        }
        List<Constant> entries = entries(module, list);
        module.removeAll(Set.of(list));
        if (entries.isEmpty()) {
            return;
        }
        String name = "amdgcn.device." + kind;
        if (module.find(name) != null) {
            listForLinker(module, entries, kind);
            return;
        }
        IrType signature = module.types().function(IrType.VOID, false);
        IrFunction kernel = module.add(new IrFunction(module, name, signature, AddressSpace.FLAT));
        kernel.setConvention(CallingConvention.AMDGPU_KERNEL);
        kernel.setOffset(list.offset());
        kernel.setAttributeList(AttributeList.NONE.withFunction(Attributes.of(List.of(
                Attribute.string("amdgpu-flat-work-group-size", "1,1"), Attribute.string("device-" + kind, "")))));
        IrBuilder builder = new IrBuilder(kernel.addBlock().append(new IrInstruction(IrOpcode.RET, IrType.VOID)));
        if (kind.equals("fini")) {
            Collections.reverse(entries);
        }
        for (Constant entry : entries) {
            builder.insert(new IrInstruction(IrOpcode.CALL, IrType.VOID, requireNonNull(entry.element(1))))
                    .setCall(signature, CallingConvention.C, AttributeList.NONE);
        }
    }

    /** The module's own kernel walks the array that the linker gathers from these sections, as LLVM's does. */
    private static void listForLinker(IrModule module, List<Constant> entries, String kind) {
        for (int i = 0; i < entries.size(); i++) {
            long priority = ((IntConstant) requireNonNull(entries.get(i).element(0))).unsignedValue();
            Constant function = requireNonNull(entries.get(i).element(1));
            String name = "amdgcn.device." + kind + ".entry" + i;
            if (module.find(name) != null) {
                throw module.source().error(-1, "the name @" + name + " is reserved");
            }
            GlobalVariable slot =
                    new GlobalVariable(name, module.types().pointer(AddressSpace.GLOBAL), function.type());
            slot.setInitializer(function);
            slot.setSection("." + kind + "_array." + priority);
            slot.setLinkage(Linkage.PRIVATE);
            module.add(slot);
        }
    }

    /** The entries that name a function, by rising priority. */
    private static List<Constant> entries(IrModule module, GlobalVariable list) {
        IrType type = list.valueType();
        IrType entry = type.isArray() ? type.element() : type;
        if (!type.isArray()
                || !entry.isStruct()
                || entry.count() < 2
                || entry.member(0) != IrType.I32
                || !entry.member(1).isPointer()) {
            throw module.source().error(list.offset(), "@" + list.name() + " must be an array of { i32, ptr, ptr }");
        }
        List<Constant> entries = new ArrayList<>();
        for (int i = 0; list.initializer() instanceof AggregateConstant all && i < type.count(); i++) {
            if (all.element(i) instanceof AggregateConstant one
                    && one.element(0) instanceof IntConstant
                    && !one.element(1).isZero()) {
                entries.add(one);
            }
        }
        entries.sort(Comparator.comparingLong(one -> ((IntConstant) requireNonNull(one.element(0))).unsignedValue()));
        return entries;
    }
}
