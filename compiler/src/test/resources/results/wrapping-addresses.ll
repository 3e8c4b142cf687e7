; Without inbounds, an address may wrap, cross null, or leave its object and come back.
; ONLY gfx803 gfx900 gfx942 gfx1100 gfx1200

@first = internal addrspace(3) global [16 x i32] poison, align 4
@sized = internal addrspace(3) global [4 x i32] poison, align 4

; CASE wrapping_index: 0xc0000002 -> 0 0 7 0
define amdgpu_kernel void @wrapping_index(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %array = alloca [4 x i32], addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %array, align 4
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 7, ptr addrspace(5) %at
  %all = load <4 x i32>, ptr addrspace(5) %array, align 4
  store <4 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

; CASE large_bias: -1073741822 -> 0 0 7 0
define amdgpu_kernel void @large_bias(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %array = alloca [4 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  store <4 x i32> zeroinitializer, ptr %flat, align 4
  %biased = add nsw i32 %i, 1073741824
  %wide = sext i32 %biased to i64
  %at = getelementptr inbounds i32, ptr %flat, i64 %wide
  store i32 7, ptr %at
  %all = load <4 x i32>, ptr %flat, align 4
  store <4 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

; The flat pointer passes through memory while it is before the array, and then steps along in a loop.
; CASE before_lds: 3 0 0 0 -> 7 0
define amdgpu_kernel void @before_lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %steps = load i32, ptr addrspace(1) %in
  %flat = addrspacecast ptr addrspace(3) @first to ptr
  store i32 7, ptr %flat
  br label %loop
loop:
  %at = phi ptr [ %flat, %entry ], [ %before, %loop ]
  %done = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = getelementptr i32, ptr %at, i64 -1
  %next = add i32 %done, 1
  %again = icmp ult i32 %next, %steps
  br i1 %again, label %loop, label %exit
exit:
  %slot = getelementptr i64, ptr addrspace(1) %in, i32 1
  store volatile ptr %before, ptr addrspace(1) %slot
  %loaded = load volatile ptr, ptr addrspace(1) %slot
  %back = getelementptr i32, ptr %loaded, i32 %steps
  %value = load i32, ptr %back
  %isAfter = icmp ugt ptr %before, %flat
  %flag = zext i1 %isAfter to i32
  %pair = insertelement <2 x i32> poison, i32 %value, i32 0
  %both = insertelement <2 x i32> %pair, i32 %flag, i32 1
  store <2 x i32> %both, ptr addrspace(1) %out, align 4
  ret void
}

; CASE far_is_not_same: 0 -> 0
define amdgpu_kernel void @far_is_not_same(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store i32 1, ptr %flat
  %far = getelementptr i8, ptr %flat, i64 4294967296
  %same = icmp eq ptr %far, %flat
  %flag = zext i1 %same to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; Two offsets on either side of 2^31 name the same dword.
; CASE offsets_meet: 0x80000004 -> 9
define amdgpu_kernel void @offsets_meet(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %base = getelementptr i8, ptr addrspace(3) @sized, i32 %i
  %below = getelementptr i8, ptr addrspace(3) %base, i32 2147483644
  %above = getelementptr i8, ptr addrspace(3) %base, i32 -2147483648
  store i32 1, ptr addrspace(3) %above
  store <2 x i32> <i32 8, i32 9>, ptr addrspace(3) %below, align 4
  %value = load i32, ptr addrspace(3) %above
  store i32 %value, ptr addrspace(1) %out
  ret void
}
