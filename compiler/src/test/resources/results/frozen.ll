; After freeze, nothing that was only promised still holds.

; CASE range: 1000 -> 0
define amdgpu_kernel void @range(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) %in, !range !{i32 0, i32 16}
  %sum = add i32 %value, 1
  %frozen = freeze i32 %sum
  %low = and i32 %frozen, 31
  %stored = alloca i32, addrspace(5)
  store volatile i32 %low, ptr addrspace(5) %stored
  %again = load volatile i32, ptr addrspace(5) %stored
  %excess = lshr i32 %again, 5
  store i32 %excess, ptr addrspace(1) %out
  ret void
}

; Undef is some number, so it cannot be replaced by a value that may be poison.
; CASE undef_or_range: 1000 0 -> 0
define amdgpu_kernel void @undef_or_range(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %value = load i32, ptr addrspace(1) %in, !range !{i32 0, i32 16}
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %choice = load i32, ptr addrspace(1) %second
  %takes = icmp ne i32 %choice, 0
  br i1 %takes, label %taken, label %join
taken:
  store volatile i32 0, ptr addrspace(1) %second
  br label %join
join:
  %either = phi i32 [ %value, %taken ], [ undef, %entry ]
  %frozen = freeze i32 %either
  %low = and i32 %frozen, 15
  store volatile i32 %low, ptr addrspace(1) %second
  %again = load volatile i32, ptr addrspace(1) %second
  %excess = lshr i32 %again, 4
  store i32 %excess, ptr addrspace(1) %out
  ret void
}

; CASE one_value: 0 -> 0
define amdgpu_kernel void @one_value(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %vector = shufflevector <2 x i16> <i16 1, i16 undef>, <2 x i16> poison, <2 x i32> <i32 1, i32 poison>
  %sum = add <2 x i16> %vector, <i16 1, i16 1>
  %frozen = freeze <2 x i16> %sum
  store volatile <2 x i16> %frozen, ptr addrspace(1) %in
  %again = load volatile <2 x i16>, ptr addrspace(1) %in
  %difference = sub <2 x i16> %again, %frozen
  store <2 x i16> %difference, ptr addrspace(1) %out
  ret void
}
