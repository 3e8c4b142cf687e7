; Debug information gives a line table, in assembly and in objects.
; RUN: llc -mcpu=gfx1100 %s -o - | filecheck %s
; RUN: llc -mcpu=gfx1100 -filetype=hsaco %s -o %t && objdump -d -l %t | filecheck %s --check-prefix=OBJECT

; CHECK: .file 1 "/project" "twice.cl"
; CHECK-NEXT: .loc 1 3 12
; CHECK-NEXT: v_mul_lo_u32
; CHECK: ; NumVgprs: 2
; OBJECT: /project/twice.cl:3
; OBJECT-NEXT: v_mul_lo_u32
define i32 @product(i32 %a, i32 %b) !dbg !3 {
  %product = mul i32 %a, %b, !dbg !4
  ret i32 %product
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "twice.cl", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "product", file: !1, line: 2, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 3, column: 12, scope: !3)
