@__oclc_ISA_version = external addrspace(4) constant i32

define linkonce_odr i32 @version() {
  %version = load i32, ptr addrspace(4) @__oclc_ISA_version
  ret i32 %version
}

define linkonce_odr i32 @unused() {
  ret i32 0
}
