// The IR's operations: those that both machines do in an instruction or a few. The front end builds the rest of GLSL
// from them.
//
// ARITHMETIC(name, signature, traits, function in lanewise::arith that folds it)
// OTHER(name, signature, traits)
//
// A signature is "results:operands", a letter for each: i integer, f float, b boolean, t the same type throughout.
// A * repeats the letter before it any number of times. Integers and floats are both 32-bit words to the type system.
// A 64-bit number is two words, the low one first: "dd" is a double and "ll" an integer.

ARITHMETIC(iadd, "i:ii", commutative, add<uint32_t>)
ARITHMETIC(isub, "i:ii", none, sub<uint32_t>)
ARITHMETIC(imul, "i:ii", commutative, mul_lo)
ARITHMETIC(umul_high, "i:ii", commutative, mul_hi_u32)
ARITHMETIC(imul_high, "i:ii", commutative, mul_hi_i32)
ARITHMETIC(imin, "i:ii", commutative, min<int32_t>)
ARITHMETIC(imax, "i:ii", commutative, max<int32_t>)
ARITHMETIC(umin, "i:ii", commutative, min<uint32_t>)
ARITHMETIC(umax, "i:ii", commutative, max<uint32_t>)

// Neither machine divides, so lower-division replaces these. Signed ones round towards zero, as in C.
OTHER(udiv, "i:ii", none)
OTHER(urem, "i:ii", none)
OTHER(idiv, "i:ii", none)
OTHER(irem, "i:ii", none)
ARITHMETIC(urcp, "i:i", slow, reciprocal_u32) // estimates 2^32 / a from below; only some chips have it

// Shift counts, field offsets and field widths are taken modulo 32.
ARITHMETIC(iand, "i:ii", commutative, bit_and<uint32_t>)
ARITHMETIC(ior, "i:ii", commutative, bit_or<uint32_t>)
ARITHMETIC(ixor, "i:ii", commutative, bit_xor<uint32_t>)
ARITHMETIC(inot, "i:i", none, bit_not<uint32_t>)
ARITHMETIC(shl, "i:ii", none, shift_left<uint32_t>)
ARITHMETIC(ushr, "i:ii", none, shift_right<uint32_t>)
ARITHMETIC(ishr, "i:ii", none, shift_right<int32_t>)
ARITHMETIC(uextract, "i:iii", none, bit_field_extract<uint32_t>) // value, offset, width
ARITHMETIC(iextract, "i:iii", none, bit_field_extract<int32_t>) // the same, sign-extended
ARITHMETIC(bit_select, "i:iii", none, bit_field_insert) // mask, bits where it is set, bits where it is clear
ARITHMETIC(bit_count, "i:i", none, count_ones<uint32_t>)
ARITHMETIC(bit_reverse, "i:i", none, reverse_bits<uint32_t>)
ARITHMETIC(trailing_zeros, "i:i", none, lowest_one<uint32_t>) // -1 for 0
ARITHMETIC(leading_zeros, "i:i", none, leading_zeros<uint32_t>) // -1 for 0

// Denormals are flushed to zero. Of a NaN and a number, fmin and fmax give the number.
ARITHMETIC(fadd, "f:ff", commutative, add_f32)
ARITHMETIC(fsub, "f:ff", none, sub_f32)
ARITHMETIC(fmul, "f:ff", commutative, mul_f32)
ARITHMETIC(ffma, "f:fff", commutative, fma_f32) // rounds once
ARITHMETIC(fmin, "f:ff", commutative, min_f32)
ARITHMETIC(fmax, "f:ff", commutative, max_f32)
OTHER(fneg, "f:f", none)
OTHER(fabs, "f:f", none)
ARITHMETIC(ffloor, "f:f", none, floor_f32)
ARITHMETIC(ffract, "f:f", none, fract_f32)
ARITHMETIC(fceil, "f:f", none, ceil_f32)
ARITHMETIC(ftrunc, "f:f", none, trunc_f32)
ARITHMETIC(fround_even, "f:f", none, round_even_f32)
ARITHMETIC(frcp, "f:f", slow, rcp_f32)
ARITHMETIC(frsq, "f:f", slow, rsq_f32)
ARITHMETIC(fsqrt, "f:f", slow, sqrt_f32)
ARITHMETIC(fexp2, "f:f", slow, exp2_f32)
ARITHMETIC(flog2, "f:f", slow, log2_f32)
ARITHMETIC(fsin, "f:f", slow, sin_f32) // of an angle in whole turns, from -0.5 to 0.5
ARITHMETIC(fcos, "f:f", slow, cos_f32)

ARITHMETIC(i2f, "f:i", none, convert<float, int32_t>)
ARITHMETIC(u2f, "f:i", none, convert<float, uint32_t>)
ARITHMETIC(f2i, "i:f", none, truncate_to<int32_t, float>) // these two round towards zero and saturate
ARITHMETIC(f2u, "i:f", none, truncate_to<uint32_t, float>)
ARITHMETIC(f2half, "i:f", none, f32_to_f16) // into the low 16 bits, clearing the rest
ARITHMETIC(half2f, "f:i", none, f16_to_f32) // from the low 16 bits

// Only fne is true of a NaN.
ARITHMETIC(ieq, "b:ii", commutative, equal<uint32_t>)
ARITHMETIC(ine, "b:ii", commutative, not_equal<uint32_t>)
ARITHMETIC(ilt, "b:ii", none, less<int32_t>)
ARITHMETIC(ige, "b:ii", none, greater_equal<int32_t>)
ARITHMETIC(ult, "b:ii", none, less<uint32_t>)
ARITHMETIC(uge, "b:ii", none, greater_equal<uint32_t>)
ARITHMETIC(feq, "b:ff", commutative, equal<float>)
ARITHMETIC(fne, "b:ff", commutative, not_equal<float>)
ARITHMETIC(flt, "b:ff", none, less<float>)
ARITHMETIC(fge, "b:ff", none, greater_equal<float>)

ARITHMETIC(band, "b:bb", commutative, bit_and<uint32_t>)
ARITHMETIC(bor, "b:bb", commutative, bit_or<uint32_t>)
ARITHMETIC(bxor, "b:bb", commutative, bit_xor<uint32_t>)
OTHER(bnot, "b:b", none)
OTHER(select, "t:btt", none)

// The front end builds other operations on 64-bit integers from those on words.
OTHER(iadd64, "ll:llll", wide)
OTHER(isub64, "ll:llll", wide)

// Doubles keep their denormals. A double's sign is that of its high word, so fneg and fabs on that word serve.
OTHER(dadd, "dd:dddd", wide)
OTHER(dmul, "dd:dddd", wide | slow)
OTHER(dfma, "dd:dddddd", wide | slow)
OTHER(dmin, "dd:dddd", wide)
OTHER(dmax, "dd:dddd", wide)
OTHER(dldexp, "dd:ddi", wide)
OTHER(dfrexp, "ddi:dd", wide)     // the significand and the exponent
OTHER(drcp, "d:dd", wide | slow) // these two are estimates, and give only the high word
OTHER(drsq, "d:dd", wide | slow)
// Of a quotient, its divisor and its dividend: puts in the sign, and the results for zeros, infinities and NaNs.
OTHER(dfixup, "dd:dddddd", wide)
OTHER(f2d, "dd:f", wide)
OTHER(i2d, "dd:i", wide)
OTHER(u2d, "dd:i", wide)
OTHER(d2f, "f:dd", wide)
OTHER(d2i, "i:dd", wide)
OTHER(d2u, "i:dd", wide)
OTHER(deq, "b:dddd", wide)
OTHER(dne, "b:dddd", wide)
OTHER(dlt, "b:dddd", wide)
OTHER(dge, "b:dddd", wide)

// Gives its first operand, and says that this is now a scalar of the source variable in `slot`: the one that `offset`
// plus the second operand counts to.
OTHER(assign, "t:ti", has_slot | observed)

// The slot of the first three is the axis.
OTHER(local_id, "i:", has_slot | per_lane)
OTHER(group_id, "i:", has_slot)
OTHER(group_count, "i:", has_slot)
OTHER(lane_id, "i:", per_lane)

OTHER(vertex_id, "i:", per_lane)
OTHER(instance_id, "i:", per_lane)
OTHER(pixel_input, "f:", has_slot | per_lane) // the slot is a PixelInput; of barycentrics, the offset picks i or j

OTHER(read_first_lane, "i:i", cross_lane | uniform)
OTHER(read_lane, "i:ii", cross_lane | uniform) // value, lane; the lane is the same in all active lanes
OTHER(any, "b:b", cross_lane | uniform)
OTHER(ballot, "ii:b", cross_lane | uniform) // a bit for each active lane where it is true, low word first
OTHER(in_mask, "b:ii", per_lane)            // the reverse, of two uniform words
OTHER(swizzle, "i:i", cross_lane | per_lane) // from the lane that the offset leads to; see lane_swizzle.hpp
OTHER(quad_swizzle, "i:i", cross_lane | per_lane | needs_quads)

// What lies between these two is computed in every lane of the wave, active or not.
OTHER(set_inactive, "i:ii", cross_lane | per_lane) // the first in active lanes, and the second in the others
OTHER(whole_wave, "i:i", cross_lane)

// The slot is one of the interface's inputs.
OTHER(load_vertex, "iiii:", has_slot | per_lane | fetches)
OTHER(interpolate, "ffff:ff", has_slot | per_lane) // at barycentric coordinates i and j
OTHER(load_flat, "iiii:", has_slot | per_lane)

// The slot is an export_target, and the offset is 1 for the last export of its kind. Undefined components are left out.
OTHER(export_, ":iiii", has_slot | writes_memory | visible)

// A helper lane stands for no pixel, and runs only so that its neighbours can take differences.
OTHER(derivative, "f:f", has_slot | cross_lane | per_lane | needs_quads) // the slot is a Derivative
OTHER(is_helper, "b:", reads_memory | per_lane)
OTHER(demote, ":b", writes_memory) // lanes where it is true become helpers
OTHER(discard, ":", writes_memory) // lower-discard replaces it

// The slot is an image and the offset a sampler, both among the interface's images. images.hpp orders the operands.
OTHER(cube_face, "ffff:fff", none) // of a direction: t, s, twice the major axis, and the face's number
OTHER(sample, "iiii:ff*", has_slot | per_lane | fetches | cross_lane | needs_quads)
OTHER(sample_bias, "iiii:ff*", has_slot | per_lane | fetches | cross_lane | needs_quads)
OTHER(sample_level, "iiii:ff*", has_slot | per_lane | fetches)
OTHER(sample_gradients, "iiii:ff*", has_slot | per_lane | fetches)
OTHER(gather, "iiii:ff*", has_slot | per_lane | fetches)
OTHER(query_level, "ff:ff*", has_slot | per_lane | fetches | cross_lane | needs_quads) // clamped, and as computed
OTHER(image_size, "iiii:i", has_slot | fetches) // of a level: its sizes, then any layers; the fourth counts the levels
OTHER(load_texel, "iiii:ii*", has_slot | per_lane | fetches)
OTHER(load_image, "iiii:ii*", has_slot | per_lane | fetches | reads_memory)
OTHER(store_image, ":ii*", has_slot | fetches | writes_memory | visible)
OTHER(atomic_image, "i:ii*", has_slot | per_lane | fetches | reads_memory | writes_memory | visible)

// An access's first operand plus its `offset` is the address: bytes into the block in `slot`, bytes into shared
// memory, or elements into the variable in `slot`. Each of the two is non-negative in a valid shader. Several results
// or values are consecutive dwords. An atomic takes its value, then for compare_exchange the value to compare with.
OTHER(load_buffer, "ii*:i", addressed | has_slot | reads_memory)
OTHER(store_buffer, ":iii*", addressed | has_slot | writes_memory | visible)
OTHER(atomic_buffer, "i:iii*", addressed | has_slot | reads_memory | writes_memory | per_lane | visible)
OTHER(buffer_size, "i:", has_slot) // in bytes
OTHER(load_shared, "ii*:i", addressed | reads_memory)
OTHER(store_shared, ":iii*", addressed | writes_memory)
OTHER(atomic_shared, "i:iii*", addressed | reads_memory | writes_memory | per_lane)
OTHER(load_variable, "t:i", addressed | has_slot | reads_memory | per_lane)
OTHER(store_variable, ":it", addressed | has_slot | writes_memory)

// The same for less than a dword. The last operand is the number of bytes, a constant 1 or 2. A load clears the rest.
OTHER(load_buffer_part, "i:ii", addressed | has_slot | reads_memory | narrow)
OTHER(store_buffer_part, ":iii", addressed | has_slot | writes_memory | visible | narrow)
OTHER(load_shared_part, "i:ii", addressed | reads_memory | narrow)
OTHER(store_shared_part, ":iii", addressed | writes_memory | narrow)

OTHER(memory_barrier, ":", writes_memory) // earlier accesses finish before later ones start
OTHER(barrier, ":", writes_memory)        // the same, and the workgroup's waves wait for one another

// See Instruction for these.
OTHER(if_, "t*:b", none)
OTHER(loop, "t*:t*", none)
OTHER(yield, ":t*", ends_block)
OTHER(break_, ":t*", ends_block)
OTHER(continue_, ":t*", ends_block)
