; RUN: not llc -mcpu=gfx942 %s | filecheck %s

declare void @anything()

; CHECK: [[#@LINE+1]]:1: error: the kernel @large needs 192 vector registers with its callees, too many for a workgroup of 1024
define amdgpu_kernel void @large() !reqd_work_group_size !{i32 32, i32 32, i32 1} {
  call void @anything()
  ret void
}
