#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uvec2 words[]; };
layout(binding = 1) buffer Doubles { dvec2 doubles[]; };
// RUN: --prefix SI
// RUN: --target cypress --prefix EG
// RUN: --target cayman --prefix CM
// A division uses what help the chip has, and a remainder is corrected with no comparison.
void main() {
    uint id = gl_GlobalInvocationID.x;
    words[id].x = bitCount(words[id].x % words[id].y) + id;
    doubles[id].x /= doubles[id].y;
}
// SI:          v_rcp_f32
// SI-COUNT-2:  v_min_u32
// SI:          v_bcnt_u32_b32 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}}
// SI:          v_rcp_f64
// SI-NOT:      v_rcp_f64
// SI:          v_div_fixup_f64
// EG-NOT:      FLT_TO_UINT
// EG:          RECIP_UINT
// EG-COUNT-2:  MIN_UINT
// CM:          FLT_TO_UINT
