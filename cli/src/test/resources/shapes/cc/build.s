// Assembly and IR link into one code object, whose kernel runs.
// RUN: cc -x assembler -target amdgcn-amd-amdhsa -mcpu=gfx1030 -mcumode -mwavefrontsize64 -mcode-object-version=6 \
// RUN:   -I%S/inputs -Wa,-defsym,ANSWER=42 -Wall -c %s -o %t.o
// RUN: cc --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -mcumode -mwavefrontsize64 -O2 %S/inputs/kernel.ll %t.o -o %t.hsaco
// RUN: run %t.hsaco --kernel kernel --global-size 1 --local-size 1 --arg out=i32:1 | filecheck %s
// CHECK: 42

// RUN: cc -mcpu=gfx1030 -S %S/inputs/kernel.ll -o - | filecheck %s --check-prefix=TEXT
// TEXT: s_swappc_b64

// RUN: not cc -mcpu=gfx942 saxpy.cl 2>&1 | filecheck %s --check-prefix=FRONT
// FRONT: clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -S -emit-llvm saxpy.cl -o saxpy.ll

// RUN: not cc -mcpu=gfx1030 -Wa,--noexecstack %s 2>&1 | filecheck %s --check-prefix=OPTION
// OPTION: error: -Wa takes only -defsym,NAME=VALUE, not '--noexecstack'

.include "answer.inc"
.globl answer
.hidden answer
.type answer,@function
answer:
  answer v0
  s_setpc_b64 s[30:31]
