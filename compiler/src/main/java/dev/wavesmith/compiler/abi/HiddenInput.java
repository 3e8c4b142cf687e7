package dev.wavesmith.compiler.abi;

import dev.wavesmith.isa.Operands;
import org.jspecify.annotations.Nullable;

/** A value that arrives in registers without being an argument. A kernel's SGPRs are set up in this order. */
public enum HiddenInput {
    DISPATCH_POINTER("dispatch-ptr", 2, Operands.sgpr(4)),
    QUEUE_POINTER("queue-ptr", 2, Operands.sgpr(6)),
    /** In a kernel, these follow the explicit arguments and have no register of their own. */
    IMPLICIT_ARGUMENTS("implicitarg-ptr", 2, Operands.sgpr(8)),
    DISPATCH_ID("dispatch-id", 2, Operands.sgpr(10)),
    WORKGROUP_ID_X("workgroup-id-x", 1, Operands.sgpr(12)),
    WORKGROUP_ID_Y("workgroup-id-y", 1, Operands.sgpr(13)),
    WORKGROUP_ID_Z("workgroup-id-z", 1, Operands.sgpr(14)),
    /** Indexes the tables of LDS addresses that LLVM's lowering makes. A kernel has its own in metadata. */
    LDS_KERNEL_ID("lds-kernel-id", 1, Operands.sgpr(15)),
    /** The three share one register, ten bits each. */
    WORKITEM_ID_X("workitem-id-x", 1, Operands.vgpr(31)),
    WORKITEM_ID_Y("workitem-id-y", 1, Operands.vgpr(31)),
    WORKITEM_ID_Z("workitem-id-z", 1, Operands.vgpr(31));

    private final String denyingAttribute;
    private final int dwords;
    private final int callRegister;

    HiddenInput(String name, int dwords, int callRegister) {
        this.denyingAttribute = "amdgpu-no-" + name;
        this.dwords = dwords;
        this.callRegister = callRegister;
    }

    /** The input that an intrinsic reads, if any. */
    public static @Nullable HiddenInput readBy(String intrinsic) {
        return switch (intrinsic) {
            case "llvm.amdgcn.dispatch.ptr" -> DISPATCH_POINTER;
            case "llvm.amdgcn.queue.ptr" -> QUEUE_POINTER;
            case "llvm.amdgcn.implicitarg.ptr" -> IMPLICIT_ARGUMENTS;
            case "llvm.amdgcn.dispatch.id" -> DISPATCH_ID;
            case "llvm.amdgcn.workgroup.id.x" -> WORKGROUP_ID_X;
            case "llvm.amdgcn.workgroup.id.y" -> WORKGROUP_ID_Y;
            case "llvm.amdgcn.workgroup.id.z" -> WORKGROUP_ID_Z;
            case "llvm.amdgcn.workitem.id.x" -> WORKITEM_ID_X;
            case "llvm.amdgcn.workitem.id.y" -> WORKITEM_ID_Y;
            case "llvm.amdgcn.workitem.id.z" -> WORKITEM_ID_Z;
            case "llvm.amdgcn.lds.kernel.id" -> LDS_KERNEL_ID;
            default -> null;
        };
    }

    /** The input whose register holds what an intrinsic for the cluster's id reads, if any. */
    static @Nullable HiddenInput holdingClusterId(String intrinsic) {
        return switch (intrinsic) {
            case "llvm.amdgcn.cluster.id.x" -> WORKGROUP_ID_X;
            case "llvm.amdgcn.cluster.id.y" -> WORKGROUP_ID_Y;
            case "llvm.amdgcn.cluster.id.z" -> WORKGROUP_ID_Z;
            default -> null;
        };
    }

    /** The attribute by which a function promises not to need this. */
    String denyingAttribute() {
        return denyingAttribute;
    }

    public int dwords() {
        return dwords;
    }

    /** The operand code of the first register in which a called function gets it. */
    public int callRegister() {
        return callRegister;
    }

    public boolean isWorkitemId() {
        return ordinal() >= WORKITEM_ID_X.ordinal();
    }

    public boolean isWorkgroupId() {
        return this == WORKGROUP_ID_X || this == WORKGROUP_ID_Y || this == WORKGROUP_ID_Z;
    }
}
