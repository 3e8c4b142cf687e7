; The part of a device library that OpenCL's printf needs. The buffer starts with the bytes used and its size.
define ptr addrspace(1) @__printf_alloc(i32 %bytes) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %field
  %used = atomicrmw add ptr addrspace(1) %buffer, i32 %bytes monotonic
  %offset = add i32 %used, 8
  %record = getelementptr i8, ptr addrspace(1) %buffer, i32 %offset
  ret ptr addrspace(1) %record
}
