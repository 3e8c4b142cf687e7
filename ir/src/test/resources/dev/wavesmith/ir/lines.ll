; Debug information, of which the lines must survive.
define i32 @twice(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(DW_OP_plus_uconst, 4), !5)
  %y = add i32 %x, %x, !dbg !5
  ret i32 %y, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.cl", directory: "/source")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 3, type: !8, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DILexicalBlock(scope: !3, file: !1, line: 4, column: 1)
!5 = !DILocation(line: 5, column: 12, scope: !4)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !1, line: 3, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DISubroutineType(types: !{!7, !7})
