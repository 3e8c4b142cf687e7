; OpenCL's printf is still a call in IR that opt has not seen.
; RUN: run %s -mcpu=gfx942 --link %S/inputs/printf-library.ll --global-size 2 --check | filecheck %s --match-full-lines
; RUN: run %s -mcpu=gfx1100 --link %S/inputs/printf-library.ll --optimize --global-size 2 | filecheck %s --match-full-lines
; CHECK: 0: four% -1,2 1.000000,2.000000,3.000000 ff|2.5 ??? é
; CHECK-NEXT: 1: four% -1,2 1.000000,2.000000,3.000000 ff|2.5 ??? é

; RUN: llc -mcpu=gfx942 < %s | filecheck %s --check-prefix=FORMAT
; FORMAT: .value_kind: hidden_printf_buffer
; FORMAT: 1:8:4:8:8:16:4:4:8:4:%d\{{\\?}}72 %s%%

@format = private addrspace(4) constant [39 x i8] c"%d: %s%% %v2hhd %v3hlf %*x|%.1f %s \C3\A9\0A\00"
@word = private addrspace(4) constant [5 x i8] c"four\00"

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @print() {
  %variable = alloca ptr addrspace(4), addrspace(5)
  store ptr addrspace(4) @word, ptr addrspace(5) %variable
  %text = load ptr addrspace(4), ptr addrspace(5) %variable
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %tail = getelementptr i8, ptr addrspace(4) @word, i32 %item
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %item, ptr addrspace(4) %text,
      <2 x i8> <i8 -1, i8 2>, <3 x float> <float 1.0, float 2.0, float 3.0>, i32 2, i32 255, double 2.5, ptr addrspace(4) %tail)
  ret void
}
