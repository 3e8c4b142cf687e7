; Inactive lanes take part, and the values that they hold for their own side of a branch survive it.

; Lane 1 is elsewhere, and gives lane 0 what is meant for inactive lanes. Lanes 2 and 3 exchange their own values.
; CASE neighbours x4: 5 6 7 8 -> 101 18 9 8
define amdgpu_kernel void @neighbours(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %value = load i32, ptr addrspace(1) %from
  %triple = mul i32 %value, 3
  %leaves = icmp eq i32 %id, 1
  br i1 %leaves, label %join, label %exchange
exchange:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %value, i32 99)
  %raised = add i32 %filled, 1
  %swapped = call i32 @llvm.amdgcn.ds.swizzle(i32 %raised, i32 1055)
  %first = icmp eq i32 %id, 0
  %wide = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %swapped)
  %bonus = zext i1 %first to i32
  %sum = add i32 %wide, %bonus
  br label %join
join:
  %result = phi i32 [ %triple, %entry ], [ %sum, %exchange ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}

; The last lane of the first 32 was never launched.
; CASE lane_numbers: 2 -> 62
define amdgpu_kernel void @lane_numbers(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %factor = load volatile i32, ptr addrspace(1) %in
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %scaled = mul i32 %lane, %factor
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %scaled, i32 31)
  %wide = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %last)
  store i32 %wide, ptr addrspace(1) %out
  ret void
}

; CASE quads: 0 -> 15
define amdgpu_kernel void @quads(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %low = trunc i64 %lanes to i32
  %wide = call i32 @llvm.amdgcn.strict.wqm.i32(i32 %low)
  store i32 %wide, ptr addrspace(1) %out
  ret void
}

define i64 @total(i64 %value) noinline {
  %sum = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %value, i32 0)
  ret i64 %sum
}

; Only odd lanes call: (1 + 3 + ... + 19) << 30 is 25 << 32.
; CASE in_callee x20: 0 -> 0 25 2 25 4 25 6 25 8 25 10 25 12 25 14 25 16 25 18 25
define amdgpu_kernel void @in_callee(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %call, label %join
call:
  %long = zext i32 %id to i64
  %shifted = shl i64 %long, 30
  %sum = call i64 @total(i64 %shifted)
  %top = lshr i64 %sum, 32
  %high = trunc i64 %top to i32
  br label %join
join:
  %result = phi i32 [ %id, %entry ], [ %high, %call ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}

; CASE reductions x3: 6 -3 12 -> 6 -3 -3 12 4 -1 -9 -15 21
define amdgpu_kernel void @reductions(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %value = load i32, ptr addrspace(1) %from
  %r0 = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %value, i32 0)
  %r1 = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %value, i32 0)
  %r2 = call i32 @llvm.amdgcn.wave.reduce.min.i32(i32 %value, i32 0)
  %r3 = call i32 @llvm.amdgcn.wave.reduce.max.i32(i32 %value, i32 0)
  %r4 = call i32 @llvm.amdgcn.wave.reduce.and.i32(i32 %value, i32 0)
  %r5 = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %value, i32 0)
  %r6 = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %value, i32 0)
  %r7 = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %value, i32 0)
  %r8 = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 7, i32 0)
  %first = icmp eq i32 %id, 0
  br i1 %first, label %write, label %end
write:
  %v0 = insertelement <9 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <9 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <9 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <9 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <9 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <9 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <9 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <9 x i32> %v6, i32 %r7, i32 7
  %v8 = insertelement <9 x i32> %v7, i32 %r8, i32 8
  store <9 x i32> %v8, ptr addrspace(1) %out, align 4
  br label %end
end:
  ret void
}
