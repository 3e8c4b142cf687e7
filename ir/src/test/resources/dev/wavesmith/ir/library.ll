; A device library, for the linker.
@table = internal addrspace(4) constant [2 x i32] [i32 5, i32 6]
@setting = external addrspace(4) constant i32

define linkonce_odr protected i32 @wanted(i32 %x) {
  %y = call i32 @helper(i32 %x)
  %z = call i32 @callback(i32 %y)
  ret i32 %z
}

define internal i32 @helper(i32 %x) {
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %x
  %y = load i32, ptr addrspace(4) %p
  %s = load i32, ptr addrspace(4) @setting
  %z = call i32 @llvm.smax.i32(i32 %y, i32 %s)
  ret i32 %z
}

define i32 @callback(i32 %x) {
  ret i32 0
}

define i32 @unwanted() {
  ret i32 1
}
