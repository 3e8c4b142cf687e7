.macro answer register
  v_mov_b32 \register, ANSWER
.endm
