// A build ID is a hash of the code object, or what the command line states.
// RUN: cc -target amdgcn--amdhsa -mcpu=gfx906 -Wl,--build-id=0x1234abcd %s -o %t.hsaco
// RUN: objdump -s -j .note.gnu.build-id %t.hsaco | filecheck %s --check-prefix=STATED
// STATED: 04000000 04000000 03000000 474e5500
// STATED-NEXT: 1234abcd

// RUN: cc -target amdgcn--amdhsa -mcpu=gfx906 --build-id %s -o %t.first
// RUN: cc -target amdgcn--amdhsa -mcpu=gfx906 -Xlinker --build-id=sha1 %s -o %t.same
// RUN: cc -target amdgcn--amdhsa -mcpu=gfx900 --build-id %s -o %t.other
// RUN: objdump -s -j .note.gnu.build-id %t.first %t.same %t.other | filecheck %s --check-prefix=HASHED
// HASHED: 04000000 14000000 03000000 474e5500
// HASHED-NEXT: {{[0-9a-f]+}} [[ID:[0-9a-f]{8} [0-9a-f]{8}]]
// HASHED: [[ID]]
// HASHED: 474e5500
// HASHED-NOT: [[ID]]

// RUN: not cc -target amdgcn--amdhsa -mcpu=gfx906 -Wl,--build-id=0x123 %s -o %t.bad 2>&1 | filecheck %s --check-prefix=KIND
// KIND: error: --build-id takes sha1, md5, fast, none or 0x and pairs of hex digits, not '0x123'

// RUN: not cc -mcpu=gfx906 -Wl,--gc-sections %s 2>&1 | filecheck %s --check-prefix=OPTION
// OPTION: error: the linker option '--gc-sections' is not supported

// As with clang, a symbol that no input defines is an error unless the command line allows it.
// RUN: not cc -target amdgcn--amdhsa -mcpu=gfx906 -Wa,-defsym,CALLS=1 %s -o %t.bad 2>&1 | filecheck %s --check-prefix=UNDEFINED
// RUN: cc -target amdgcn--amdhsa -mcpu=gfx906 -Wa,-defsym,CALLS=1 -Wl,--unresolved-symbols=ignore-all %s -o %t.loose
// UNDEFINED: linking.s: error: undefined symbol 'elsewhere'

// RUN: objdump --dump-section .text=%t.bin --dump-section=.rodata=- %t.hsaco | filecheck %s --check-prefix=RAW --match-full-lines
// RAW: raw bytes
// RUN: not objdump --dump-section .data=%t.bin %t.hsaco 2>&1 | filecheck %s --check-prefix=ABSENT
// ABSENT: error: it has no section '.data' with contents

.ifdef CALLS
  s_add_u32 s0, s0, elsewhere@gotpcrel32@lo+4
.endif
  s_endpgm
.rodata
.ascii "raw bytes\n"
