; Generic intrinsics that are rewritten in terms of others.

; An element that is masked off may lie beyond the buffer.
; CASE masked_load: 5 10 20 -> 5 -1 20 -1
; CASE masked_load: 2 10 -> -1 10 -1 -1
define amdgpu_kernel void @masked_load(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  %bits = trunc i32 %word to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %loaded = call <4 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %in, <4 x i1> %mask, <4 x i32> splat (i32 -1))
  store <4 x i32> %loaded, ptr addrspace(1) %out, align 4
  ret void
}

; CASE scatter_and_compress: 13 -> 0 0 1 4 1 3 4
define amdgpu_kernel void @scatter_and_compress(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  %bits = trunc i32 %word to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %places = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 2, i32 1, i32 3, i32 3>
  call void @llvm.masked.scatter(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x ptr addrspace(1)> align 4 %places, <4 x i1> %mask)
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 4
  call void @llvm.masked.compressstore(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(1) align 4 %rest, <4 x i1> %mask)
  ret void
}

; CASE rearranged: 1 2 3 4 -> 4 1 3 2 2 3 1 4 3 4 4 3
define amdgpu_kernel void @rearranged(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %v = load <4 x i32>, ptr addrspace(1) %in, align 4
  %reversed = call <4 x i32> @llvm.vector.reverse(<4 x i32> %v)
  %woven = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %reversed, <4 x i32> %v)
  store <8 x i32> %woven, ptr addrspace(1) %out, align 4
  %halves = call { <4 x i32>, <4 x i32> } @llvm.vector.deinterleave2(<8 x i32> %woven)
  %odd = extractvalue { <4 x i32>, <4 x i32> } %halves, 1
  %spliced = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %odd, <4 x i32> %reversed, i32 2)
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <4 x i32> %spliced, ptr addrspace(1) %rest, align 4
  ret void
}

; With one fraction bit: -1.5 times 2.5 is -3.75, and divided by it -0.6. Both round down.
; CASE fixed_point: -3 5 -> -8 -2 -8 -1
; CASE fixed_point: 0x40000000 8 -> 0 0x10000000 0x7fffffff -1
define amdgpu_kernel void @fixed_point(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %both = load <2 x i32>, ptr addrspace(1) %in, align 4
  %a = extractelement <2 x i32> %both, i32 0
  %b = extractelement <2 x i32> %both, i32 1
  %product = call i32 @llvm.smul.fix(i32 %a, i32 %b, i32 1)
  %quotient = call i32 @llvm.sdiv.fix(i32 %a, i32 %b, i32 1)
  %bounded = call i32 @llvm.smul.fix.sat(i32 %a, i32 %b, i32 1)
  %unsigned = call i32 @llvm.umul.fix.sat(i32 %a, i32 %b, i32 1)
  %r0 = insertelement <4 x i32> poison, i32 %product, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %quotient, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %bounded, i32 2
  %r3 = insertelement <4 x i32> %r2, i32 %unsigned, i32 3
  store <4 x i32> %r3, ptr addrspace(1) %out, align 4
  ret void
}

; Up, down and towards zero: just above 1, just below -1, 70000, a tiny negative number, and 2.
; CASE directed: 0x3f800001 -> 0x3c003c01 0x3c00
; CASE directed: 0xbf800001 -> 0xbc01bc00 0xbc00
; CASE directed: 0x4788b800 -> 0x7bff7c00 0x7bff
; CASE directed: 0x8a000000 -> 0x80018000 0x8000
; CASE directed: 0x40000000 -> 0x40004000 0x4000
define amdgpu_kernel void @directed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %up = call half @llvm.fptrunc.round(float %x, metadata !"round.upward")
  %down = call half @llvm.fptrunc.round(float %x, metadata !"round.downward")
  %short = call half @llvm.fptrunc.round(float %x, metadata !"round.towardzero")
  %r0 = insertelement <4 x half> zeroinitializer, half %up, i32 0
  %r1 = insertelement <4 x half> %r0, half %down, i32 1
  %r2 = insertelement <4 x half> %r1, half %short, i32 2
  store <4 x half> %r2, ptr addrspace(1) %out, align 4
  ret void
}

; The mask of a buffer descriptor covers its 48 bits of address.
; CASE masked_descriptor: -1 -1 -1 -1 -> -8 0xffff7fff -1 -1
define amdgpu_kernel void @masked_descriptor(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %descriptor = load ptr addrspace(8), ptr addrspace(1) %in, align 4
  %masked = call ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8) %descriptor, i48 140737488355320)
  store ptr addrspace(8) %masked, ptr addrspace(1) %out, align 4
  ret void
}

; The lanes hold 1.0, 2.0 and 4.0. Each stores the next lane's, plus their sum, plus the largest.
; CASE across_lanes x3: 0x3f800000 0x40000000 0x40800000 -> 0x41500000 0x41700000 0x41400000
define amdgpu_kernel void @across_lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %item
  %own = load float, ptr addrspace(1) %from
  %after = add i32 %item, 1
  %next = urem i32 %after, 3
  %other = call float @llvm.amdgcn.wave.shuffle(float %own, i32 %next)
  %sum = call float @llvm.amdgcn.wave.reduce.fadd(float %own, i32 0)
  %largest = call float @llvm.amdgcn.wave.reduce.fmax(float %own, i32 0)
  %two = fadd float %other, %sum
  %three = fadd float %two, %largest
  %to = getelementptr float, ptr addrspace(1) %out, i32 %item
  store float %three, ptr addrspace(1) %to
  ret void
}

@flags = addrspace(1) constant <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
@answer = internal addrspace(1) constant i32 42
@table = internal addrspace(1) constant i32 trunc (i64 sub (i64 ptrtoint (ptr addrspace(1) @answer to i64), i64 ptrtoint (ptr addrspace(1) @table to i64)) to i32)

; CASE initializers: 0 -> 0x8d 42
define amdgpu_kernel void @initializers(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %byte = load volatile i8, ptr addrspace(1) @flags
  %word = zext i8 %byte to i32
  store i32 %word, ptr addrspace(1) %out
  %distance = load volatile i32, ptr addrspace(1) @table
  %global = getelementptr i8, ptr addrspace(1) @table, i32 %distance
  %value = load i32, ptr addrspace(1) %global
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %value, ptr addrspace(1) %second
  ret void
}

; The vectoriser makes this of a loop that breaks.
; CASE first_set: 0 0 5 1 -> 2 3
; CASE first_set: 1 0 0 1 -> 0 0
; CASE first_set: 0 0 0 0 -> 4 4
define amdgpu_kernel void @first_set(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <4 x i32>, ptr addrspace(1) %in, align 4
  %nonzero = call i32 @llvm.experimental.cttz.elts.i32.v4i32(<4 x i32> %words, i1 false)
  store i32 %nonzero, ptr addrspace(1) %out
  %mask = icmp eq <4 x i32> %words, splat (i32 1)
  %wide = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %mask, i1 false)
  %one = trunc i64 %wide to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %one, ptr addrspace(1) %second
  ret void
}

; CASE odd_elements: 2 3 5 6 -> 3 5 12 13 5
; CASE odd_elements: 1 3 5 7 -> 1 3 5 7 7
; CASE odd_elements: 2 4 6 8 -> 10 11 12 13 -1
define amdgpu_kernel void @odd_elements(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <4 x i32>, ptr addrspace(1) %in, align 4
  %odd = trunc <4 x i32> %words to <4 x i1>
  %packed = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %words, <4 x i1> %odd, <4 x i32> <i32 10, i32 11, i32 12, i32 13>)
  store <4 x i32> %packed, ptr addrspace(1) %out, align 4
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %words, <4 x i1> %odd, i32 -1)
  %fifth = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %last, ptr addrspace(1) %fifth
  ret void
}

; CASE partial_sums: 1 2 3 4 -> 310 13
define amdgpu_kernel void @partial_sums(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <4 x i32>, ptr addrspace(1) %in, align 4
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> <i32 100, i32 200>, <4 x i32> %words)
  %total = call i32 @llvm.vector.reduce.add(<2 x i32> %sums)
  store i32 %total, ptr addrspace(1) %out
  %reals = uitofp <4 x i32> %words to <4 x float>
  %real.sums = call <2 x float> @llvm.vector.partial.reduce.fadd(<2 x float> <float 1.0, float 2.0>, <4 x float> %reals)
  %real.total = call float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %real.sums)
  %whole = fptoui float %real.total to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %whole, ptr addrspace(1) %second
  ret void
}

; CASE carryless: 5 6 -> 30
; CASE carryless: 7 7 -> 21
; CASE carryless: -1 -1 -> 0x55555555
; CASE carryless: 3 0x80000001 -> 0x80000003
define amdgpu_kernel void @carryless(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x i32>, ptr addrspace(1) %in, align 4
  %a = extractelement <2 x i32> %pair, i32 0
  %b = extractelement <2 x i32> %pair, i32 1
  %product = call i32 @llvm.clmul(i32 %a, i32 %b)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

; CASE pattern: 2 -> 1 2 1 2 0 0
; CASE pattern: 0 -> 0 0
define amdgpu_kernel void @pattern(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %count = load i32, ptr addrspace(1) %in
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 4 %out, i64 u0x200000001, i32 %count, i1 false)
  ret void
}
