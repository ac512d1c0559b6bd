; A pixel shader with a loop, a sample, a constant, and arithmetic of every unit and form but shifts.
; tests/graphics/llvm_test.cpp works out the same on the host.
define amdgpu_ps void @main(<4 x float> inreg %at) {
start:
  %u = extractelement <4 x float> %at, i32 0
  %v = extractelement <4 x float> %at, i32 1
  %column = fptosi float %u to i32
  %row = fptoui float %v to i32
  br label %trip

trip:
  %count = phi i32 [0, %start], [%next, %trip]
  %sum = phi i32 [%row, %start], [%mixed, %trip]
  %product = mul i32 %sum, %column
  %left = sub i32 %count, %row
  %both = add i32 %product, %left
  %right = or i32 %both, %row
  %flipped = xor i32 %right, %count
  %mixed = and i32 %flipped, 1023
  %next = add i32 %count, 1
  %again = icmp slt i32 %count, %column
  br i1 %again, label %trip, label %test

test:
  %root = call float @llvm.sqrt.f32(float %u)
  %is_above = fcmp ogt float %u, %v
  %scaled = fmul <4 x float> %at, <float 0.125, float 0.125, float 0.0, float 0.0>
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %scaled, i32 0, i32 0, i32 0, i32 3, i32 1, i32 1, i32 1, i32 1, i32 1)
  %red = extractelement <4 x float> %texel, i32 0
  %picked = select i1 %is_above, float %red, float %root
  %constants = load <4 x float>, ptr addrspace(9) null
  %factor = extractelement <4 x float> %constants, i32 1
  %quotient = fdiv float %factor, %v
  %power = call float @llvm.exp2.f32(float %quotient)
  %whole = call float @llvm.floor.f32(float %v)
  %is_low = fcmp ogt float 2.0, %v
  %chosen = select i1 %is_low, float %power, float %whole
  %dot = call float @llvm.r600.dot4(<4 x float> %at, <4 x float> %constants)
  %total = sitofp i32 %mixed to float
  %r = insertelement <4 x float> undef, float %total, i32 0
  %rg = insertelement <4 x float> %r, float %picked, i32 1
  %rgb = insertelement <4 x float> %rg, float %chosen, i32 2
  %colour = insertelement <4 x float> %rgb, float %dot, i32 3
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}
