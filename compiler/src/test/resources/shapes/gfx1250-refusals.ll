; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s | filecheck %s

; CHECK: error: the intrinsic llvm.amdgcn.image.load.1d.v4f32.i32{{.*}} on gfx1250 is not supported
define <4 x float> @image(<8 x i32> inreg %image, i32 %x) {
  %r = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %r
}
