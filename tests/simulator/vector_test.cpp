// Expected values are worked out by hand from the Sea Islands ISA manual and CLRX's descriptions, or by the host.

#include "isa/si/opcodes.hpp"
#include "tests/simulator/rig.hpp"

#include <bit>
#include <cmath>

namespace lanewise::test {
namespace {

constexpr uint64_t inf = 0x7f800000;
constexpr uint64_t nan = 0x7fc00000;
constexpr uint64_t signalling = 0x7f800001;
constexpr uint64_t minus = 0x80000000;
constexpr uint64_t largest = 0x7f7fffff;
constexpr uint64_t least_normal = 0x00800000;
constexpr uint64_t denormal = 0x00400000;
constexpr uint32_t ieee_mode = 0x3c0;
constexpr uint32_t no_dx10_clamp = 0xc0;
constexpr uint32_t flush_all = 0x100;

// The sources are v[4:5], v[6:7] and v[8:9]; s[4:5] holds the first too. The result is v[2:3], and v2 starts as the
// third source. A bare mnemonic gets those operands.
struct Example {
    const char* assembly;
    std::array<uint64_t, 3> sources;
    uint64_t result;
    uint32_t mode = ProgramHeader{}.mode;
};

// clang-format off
constexpr Example integer_examples[] = {
    {"v_mov_b32", {7}, 7},
    {"v_qsad_u8", {0x0807060504030201, 0x04030200, 0x0040003000200010}, 0x004d003900250011},
    {"v_mqsad_pk_u16_u8", {0x0807060504030201, 0x04030200, 0x0040003000200010}, 0x0049003600230010},
    {"v_not_b32", {7}, 0xfffffff8},
    {"v_and_b32", {0b1100, 0b1010}, 0b1000},
    {"v_or_b32", {0b1100, 0b1010}, 0b1110},
    {"v_xor_b32", {0b1100, 0b1010}, 0b0110},
    {"v_lshl_b32", {3, 33}, 6},
    {"v_lshlrev_b32", {33, 3}, 6},
    {"v_lshr_b32", {minus, 31}, 1},
    {"v_lshrrev_b32 v2, s4, v6", {31, minus}, 1},
    {"v_ashr_i32", {minus, 31}, 0xffffffff},
    {"v_ashrrev_i32 v2, 4, v6", {0, minus}, 0xf8000000},
    {"v_lshl_b64", {3, 96}, 0x300000000},
    {"v_lshr_b64", {0x8000000000000000, 63}, 1},
    {"v_ashr_i64 v[2:3], s[4:5], v6", {0x8000000000000000, 32}, 0xffffffff80000000},
    {"v_min_i32", {0xffffffff, 1}, 0xffffffff},
    {"v_min_u32", {0xffffffff, 1}, 1},
    {"v_max_i32", {0xffffffff, 1}, 1},
    {"v_max_u32", {0xffffffff, 1}, 0xffffffff},
    {"v_min3_i32", {2, 1, 0xffffffff}, 0xffffffff},
    {"v_min3_u32", {2, 1, 0xffffffff}, 1},
    {"v_min3_i32", {2, 0xffffffff, 1}, 0xffffffff},
    {"v_max3_u32", {0xffffffff, 1, 2}, 0xffffffff},
    {"v_max3_i32", {2, 1, 0xffffffff}, 2},
    {"v_max3_u32", {2, 1, 0xffffffff}, 0xffffffff},
    {"v_med3_i32", {2, 1, 0xffffffff}, 1},
    {"v_med3_u32", {2, 1, 0xffffffff}, 2},
    {"v_mul_lo_u32", {0x10001, 0x10003}, 0x40003},
    {"v_mul_lo_i32 v2, v6, s4", {0xfffffffe, 3}, 0xfffffffa},
    {"v_mul_hi_u32", {0xffffffff, 0xffffffff}, 0xfffffffe},
    {"v_mul_hi_i32", {0xffffffff, 5}, 0xffffffff},
    {"v_mul_u32_u24", {0xff800000, 2}, 0x1000000},
    {"v_mul_i32_i24", {0x00800000, 2}, 0xff000000},
    {"v_mul_hi_u32_u24", {0xffffff, 0xffffff}, 0xffff},
    {"v_mul_hi_i32_i24", {0x800000, 0x7fffff}, 0xffffc000},
    {"v_mad_u32_u24", {0x1000002, 3, 4}, 10},
    {"v_mad_i32_i24", {0xffffff, 3, 4}, 1},
    {"v_bfe_u32", {0xabcd1234, 52, 8}, 0xbc},
    {"v_bfe_u32", {0xabcd1234, 0, 32}, 0},
    {"v_bfe_i32", {0xabcd1234, 20, 8}, 0xffffffbc},
    {"v_bfe_i32", {0xabcd1234, 28, 16}, 0xfffffffa},
    {"v_bfi_b32", {0xff00, 0x1234, 0xabcd}, 0x12cd},
    {"v_bfm_b32", {4, 30}, 0xc0000000},
    {"v_alignbit_b32", {0x12345678, 0x9abcdef0, 36}, 0x89abcdef},
    {"v_alignbit_b32", {0x12345678, 0x9abcdef0, 0}, 0x9abcdef0},
    {"v_alignbyte_b32", {0x12345678, 0x9abcdef0, 7}, 0x3456789a},
    {"v_bfrev_b32", {0x12345678}, 0x1e6a2c48},
    {"v_bcnt_u32_b32", {0xf0f, 100}, 108},
    {"v_ffbh_u32", {0}, 0xffffffff},
    {"v_ffbh_u32", {0x10000}, 15},
    {"v_ffbh_i32", {0xffff3333}, 16},
    {"v_ffbl_b32", {0x10000}, 16},
    {"v_sad_u8", {0x01ff0010, 0x0200ff08, 5}, 1 + 255 + 255 + 8 + 5},
    {"v_sad_hi_u8", {0x0110, 0x0208, 5}, 0x90005},
    {"v_sad_u16", {0x0001ffff, 0x00030000, 5}, 0x10006},
    {"v_sad_u32", {1, 0xffffffff, 1}, 0xffffffff},
    {"v_msad_u8", {0x01ff0010, 0x0200ff08, 5}, 1 + 255 + 8 + 5},
    {"v_lerp_u8", {0xff010100, 0xff020200, 0x01010000}, 0xff020100},
    {"v_cvt_pk_u16_u32", {0x10000, 5}, 0x0005ffff},
    {"v_cvt_pk_i16_i32", {0xffff0000, 0x8000}, 0x7fff8000},
};

constexpr Example float_examples[] = {
    {"v_min3_f32", {f(2), f(-1), f(3)}, f(-1)},
    {"v_mac_legacy_f32 v2, v4, v6", {f(2), f(3), f(4)}, f(10)},
    {"v_add_f32", {f(1.5), f(2)}, f(3.5)},
    {"v_add_f32", {f(0x1p24), f(1)}, f(0x1p24)},
    {"v_add_f32", {inf, minus | inf}, nan},
    {"v_add_f32", {minus | signalling, f(1)}, nan},
    {"v_sub_f32", {f(1.5), f(2)}, f(-0.5)},
    {"v_subrev_f32 v2, s4, v6", {f(1.5), f(2)}, f(0.5)},
    {"v_mul_f32", {f(-1), 0}, minus},
    {"v_mul_f32", {inf, 0}, nan},
    {"v_mul_legacy_f32", {inf, minus}, 0},
    {"v_mul_legacy_f32", {f(2), f(3)}, f(6)},
    {"v_mad_f32", {f(1 + 0x1p-12), f(1 + 0x1p-12), f(-1)}, f(0x1p-11)},
    {"v_fma_f32", {f(1 + 0x1p-12), f(1 + 0x1p-12), f(-1)}, f(0x1p-11 + 0x1p-24)},
    {"v_mac_f32", {f(2), f(3), f(4)}, f(10)},
    {"v_mac_legacy_f32", {nan, 0, f(4)}, f(4)},
    {"v_mad_legacy_f32", {f(2), f(3), f(4)}, f(10)},
    {"v_madak_f32 v2, v4, v6, 0x41200000", {f(2), f(3)}, f(16)},
    {"v_madmk_f32 v2, v4, 0x41200000, v6", {f(2), f(3)}, f(23)},
    {"v_mullit_f32", {f(2), f(3), f(1)}, f(6)},
    {"v_mullit_f32", {f(2), f(3), 0}, minus | largest},
    {"v_min_f32", {nan, f(2)}, f(2)},
    {"v_min_f32", {f(-1), f(-2)}, f(-2)},
    {"v_min_f32", {0, minus}, minus},
    {"v_min_f32", {f(2), signalling}, f(2)},
    {"v_min_f32", {f(2), signalling}, nan, ieee_mode},
    {"v_max_f32", {minus, 0}, 0},
    {"v_max_f32", {f(2), nan}, f(2), ieee_mode},
    {"v_min_legacy_f32", {f(2), nan}, nan},
    {"v_min_legacy_f32", {f(2), f(3)}, f(2)},
    {"v_max_legacy_f32", {nan, f(2)}, f(2)},
    {"v_max_legacy_f32", {f(3), f(2)}, f(3)},
    {"v_min3_f32", {f(3), nan, f(2)}, f(2)},
    {"v_max3_f32", {f(3), f(4), f(2)}, f(4)},
    {"v_med3_f32", {f(3), f(4), f(2)}, f(3)},
    {"v_med3_f32", {f(3), f(4), nan}, f(3)},
    {"v_floor_f32", {f(-0.5)}, f(-1)},
    {"v_floor_f32", {minus}, minus},
    {"v_ceil_f32", {f(-0.5)}, minus},
    {"v_trunc_f32", {f(-1.75)}, f(-1)},
    {"v_rndne_f32", {f(2.5)}, f(2)},
    {"v_rndne_f32", {f(3.5)}, f(4)},
    {"v_fract_f32", {f(-1.25)}, f(0.75)},
    {"v_fract_f32", {inf}, nan},
    {"v_ldexp_f32", {f(3), 0xfffffffe}, f(0.75)},
    {"v_ldexp_f32", {least_normal, 253}, f(0x1p127)},
    {"v_ldexp_f32", {f(1), 0x7fffffff}, inf},
    {"v_frexp_mant_f32", {f(-12)}, f(-0.75)},
    {"v_frexp_exp_i32_f32", {f(-12)}, 4},
    {"v_frexp_exp_i32_f32", {0}, 0},
    {"v_rcp_f32", {f(4)}, f(0.25)},
    {"v_rcp_f32", {minus}, minus | inf},
    {"v_rcp_iflag_f32", {f(8)}, f(0.125)},
    {"v_rcp_clamp_f32", {minus}, minus | largest},
    {"v_rcp_legacy_f32", {0}, 0},
    {"v_rsq_f32", {f(4)}, f(0.5)},
    {"v_rsq_f32", {minus}, minus | inf},
    {"v_rsq_f32", {inf}, 0},
    {"v_rsq_f32", {minus | inf}, nan},
    {"v_rsq_clamp_f32", {0}, largest},
    {"v_rsq_legacy_f32", {0}, 0},
    {"v_sqrt_f32", {f(9)}, f(3)},
    {"v_sqrt_f32", {f(-1)}, nan},
    {"v_exp_f32", {f(-126)}, least_normal},
    {"v_exp_f32", {f(128)}, inf},
    {"v_exp_f32", {minus | inf}, 0},
    {"v_exp_f32", {nan}, nan},
    {"v_log_f32", {f(1)}, 0},
    {"v_log_f32", {f(1024)}, f(10)},
    {"v_log_f32", {minus}, minus | inf},
    {"v_log_f32", {f(-1)}, nan},
    {"v_log_f32", {inf}, inf},
    {"v_log_clamp_f32", {0}, minus | largest},
    {"v_sin_f32", {f(-0.25)}, f(-1)},
    {"v_sin_f32", {minus}, minus},
    {"v_sin_f32", {f(300.25)}, 0},
    {"v_sin_f32", {inf}, nan},
    {"v_cos_f32", {f(3.5)}, f(-1)},
    {"v_cos_f32", {f(300.25)}, f(1)},
    {"v_cubeid_f32", {f(1), f(-3), f(2)}, f(3)},
    {"v_cubesc_f32", {f(3), f(1), f(2)}, f(-2)},
    {"v_cubetc_f32", {f(1), f(-3), f(2)}, f(-2)},
    {"v_cubema_f32", {f(1), f(2), f(-2)}, f(-4)},
    {"v_add_f64", {d(0x1p52), d(1)}, d(0x1p52 + 1)},
    {"v_add_f64 v[2:3], -v[4:5], 2.0", {d(0.5)}, d(1.5)},
    {"v_mul_f64", {0x7ff0000000000000, 0}, 0x7ff8000000000000},
    {"v_fma_f64", {d(1 + 0x1p-27), d(1 + 0x1p-27), d(-1)}, d(0x1p-26 + 0x1p-54)},
    {"v_min_f64", {0x7ff8000000000000, d(2)}, d(2)},
    {"v_max_f64", {d(-1), d(-2)}, d(-1)},
    {"v_ldexp_f64", {d(1), uint32_t(-1074)}, 1},
    {"v_fract_f64", {d(-1.25)}, d(0.75)},
    {"v_frexp_mant_f64", {1}, d(0.5)},
    {"v_frexp_exp_i32_f64", {1}, uint32_t(-1073)},
    {"v_rcp_f64", {d(4)}, d(0.25)},
    {"v_rcp_clamp_f64", {0}, 0x7fefffffffffffff},
    {"v_rsq_f64", {d(4)}, d(0.5)},
    {"v_rsq_clamp_f64", {0}, 0x7fefffffffffffff},
    {"v_sqrt_f64", {d(9)}, d(3)},
};

constexpr Example conversion_examples[] = {
    {"v_cvt_f32_i32", {0xffffffff}, f(-1)},
    {"v_cvt_f32_u32", {0xffffffff}, f(0x1p32)},
    {"v_cvt_f32_u32", {0x80000081}, f(0x1p31 + 256)},
    {"v_cvt_i32_f32", {f(-1.75)}, 0xffffffff},
    {"v_cvt_i32_f32", {f(0x1p31)}, 0x7fffffff},
    {"v_cvt_i32_f32", {minus | inf}, minus},
    {"v_cvt_i32_f32", {nan}, 0},
    {"v_cvt_u32_f32", {f(-5)}, 0},
    {"v_cvt_u32_f32", {f(0x1p32 - 256)}, 0xffffff00},
    {"v_cvt_u32_f32", {inf}, 0xffffffff},
    {"v_cvt_flr_i32_f32", {f(-1.25)}, 0xfffffffe},
    {"v_cvt_rpi_i32_f32", {f(-1.5)}, 0xffffffff},
    {"v_cvt_rpi_i32_f32", {f(2.5)}, 3},
    {"v_cvt_off_f32_i4", {8}, f(-0.5)},
    {"v_cvt_f32_ubyte0", {0x04030280}, f(128)},
    {"v_cvt_f32_ubyte1", {0x04030201}, f(2)},
    {"v_cvt_f32_ubyte2", {0x04030201}, f(3)},
    {"v_cvt_f32_ubyte3", {0xff030201}, f(255)},
    {"v_cvt_f16_f32", {f(1 + 0x1p-11)}, 0x3c00},
    {"v_cvt_f16_f32", {f(1 + 0x3p-11)}, 0x3c02},
    {"v_cvt_f16_f32", {f(65519)}, 0x7bff},
    {"v_cvt_f16_f32", {f(-65520)}, 0xfc00},
    {"v_cvt_f16_f32", {f(0x3p-25)}, 2},
    {"v_cvt_f16_f32", {nan}, 0x7e00},
    {"v_cvt_f32_f16", {0xffff8001}, f(-0x1p-24)},
    {"v_cvt_f32_f16", {0x7c00}, inf},
    {"v_cvt_f32_f16 v2, -v4", {0x3e00}, f(-1.5)},
    {"v_cvt_pkrtz_f16_f32", {f(1 + 0x3p-11), f(1e9)}, 0x7bff3c01},
    {"v_cvt_pknorm_u16_f32", {f(2), f(0.25)}, 0x4000ffff},
    {"v_cvt_pknorm_i16_f32", {f(-2), nan}, 0x8001},
    {"v_cvt_pk_u8_f32", {f(300), 5, 0x11223344}, 0x1122ff44},
    {"v_cvt_pkaccum_u8_f32", {f(2), 3, 0x11223344}, 0x02223344},
    {"v_cvt_f64_f32", {f(1.5)}, d(1.5)},
    {"v_cvt_f32_f64", {d(1e300)}, inf},
    {"v_cvt_f64_i32", {minus}, d(-0x1p31)},
    {"v_cvt_f64_u32", {minus}, d(0x1p31)},
    {"v_cvt_i32_f64", {d(-1e10)}, minus},
    {"v_cvt_u32_f64", {d(4294967294.5)}, 0xfffffffe},
};

constexpr Example modifier_examples[] = {
    {"v_add_f32 v2, -v4, |v6|", {f(1), f(-3)}, f(2)},
    {"v_add_f32 v2, -|s4|, v6", {f(1), f(-3)}, f(-4)},
    {"v_mad_f32 v2, v6, s4, neg(2.0)", {f(2), f(3)}, f(4)},
    {"v_cndmask_b32 v2, -v4, v6, vcc", {f(1)}, f(-1)},
    {"v_add_f32 v2, v4, v6 clamp", {f(1), f(1)}, f(1)},
    {"v_add_f32 v2, v4, v6 clamp", {f(-1), 0}, 0},
    {"v_add_f32 v2, v4, v6 clamp", {nan, 0}, 0},
    {"v_add_f32 v2, v4, v6 clamp", {nan, 0}, nan, no_dx10_clamp},
    {"v_add_f32 v2, v4, v6 mul:4", {f(1), f(2)}, f(12)},
    {"v_add_f32 v2, v4, v6 clamp div:2", {f(1), f(0.5)}, f(0.75)},
    {"v_add_f32 v2, v4, v6 mul:2", {f(1), f(2)}, f(3), ieee_mode},
    {"v_add_f32 v2, v4, v6 mul:2", {f(1), f(2)}, f(3), keep_denormals},
    {"v_cvt_f16_f32 v2, -v4 clamp", {f(-3)}, 0x3c00},
    {"v_cvt_f16_f32 v2, v4 mul:2", {f(1)}, 0x4000},
    {"v_add_f64 v[2:3], v[4:5], v[6:7] clamp", {d(1), d(2)}, d(1)},
};

constexpr Example denormal_examples[] = {
    {"v_add_f32", {denormal, least_normal}, least_normal},
    {"v_add_f32", {denormal, least_normal}, denormal | least_normal, keep_denormals},
    {"v_add_f32", {denormal, denormal}, least_normal, 0x1d0},
    {"v_mul_f32", {least_normal, f(0.5)}, 0, 0x1d0},
    {"v_mul_f32", {least_normal, f(0.5)}, denormal, 0x1e0},
    {"v_mul_f32", {denormal, f(2)}, 0, 0x1e0},
    {"v_mul_f32", {least_normal, f(-0.5)}, minus},
    {"v_mad_f32", {least_normal, f(0.5), least_normal}, least_normal, keep_denormals},
    {"v_fma_f32", {least_normal, f(0.5), least_normal}, denormal | least_normal},
    {"v_floor_f32", {minus | denormal}, minus},
    {"v_floor_f32", {minus | denormal}, f(-1), keep_denormals},
    {"v_max_f32", {denormal, 0}, denormal},
    {"v_mov_b32", {denormal}, denormal},
    {"v_rcp_f32", {denormal}, inf, keep_denormals},
    {"v_log_f32", {denormal}, minus | inf, keep_denormals},
    {"v_add_f32 v8, v4, v4\n v_add_f64 v[2:3], v[4:5], v[6:7]", {1, 1}, 2},
    {"v_add_f64", {1, 1}, 0, flush_all},
    {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3\n v_add_f32 v2, v4, v6", {1, 1}, 2},
};

// The low bits of the mode say how floats round, and the next two how doubles do: 1 up, 2 down and 3 towards zero.
constexpr Example rounding_examples[] = {
    {"v_add_f32", {f(1), f(0x1p-30)}, f(1) + 1, 0x1c1},
    {"v_add_f32", {f(1), f(0x1p-30)}, f(1), 0x1c4},
    {"v_sub_f32", {f(1), f(0x1p-30)}, f(1) - 1, 0x1c2},
    {"v_sub_f32", {f(1), f(1)}, minus, 0x1c2},
    {"v_sub_f32", {f(-1), f(0x1p-30)}, f(-1), 0x1c3},
    {"v_mul_f32", {largest, f(2)}, largest, 0x1c3},
    {"v_mad_f32", {f(1) + 1, f(1) + 1, f(0x1p-30)}, f(1) + 4, 0x1c1},
    {"v_fma_f32", {f(1) + 1, f(1) + 1, f(0x1p-30)}, f(1) + 3, 0x1c1},
    {"v_add_f64", {d(1), d(0x1p-60)}, d(1) + 1, 0x1c4},
    {"v_add_f64", {d(1), d(0x1p-60)}, d(1), 0x1c1},
    {"v_cvt_f32_u32", {0xffffffff}, f(0x1p32) - 1, 0x1c3},
    {"v_cvt_f32_u32", {0}, 0, 0x1c2},
    {"v_cvt_f32_i32", {0xfeffffff}, f(-0x1p24) + 1, 0x1c2},
    {"v_cvt_f32_f64", {d(1) + 1}, f(1) + 1, 0x1c1},
    {"v_cvt_f16_f32", {f(1) + 1}, 0x3c01, 0x1c1},
    {"v_cvt_f16_f32", {f(-1e-20)}, 0x8001, 0x1c2},
    {"v_cvt_f16_f32", {f(1e-20)}, 0, 0x1c2},
    {"v_cvt_f16_f32", {f(1e20)}, 0x7bff, 0x1c2},
    {"v_cvt_f16_f32", {f(65505)}, 0x7c00, 0x1c1},
    {"v_rndne_f32", {f(2.5)}, f(2), 0x1c1},
    {"v_add_f32 v8, v4, v4\n v_rcp_f32 v2, v4", {f(3)}, 0x3eaaaaab, 0x1c3},
    {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1\n v_add_f32 v2, v4, v6", {f(1), f(0x1p-30)}, f(1) + 1},
};

// The last two sources of these are the denominator and the numerator.
constexpr Example division_examples[] = {
    {"v_div_scale_f32 v2, vcc, v4, v6, v8", {f(3), f(3), f(5)}, f(3)},
    {"v_div_scale_f32 v2, vcc, v4, v6, v8", {f(1), f(1), f(0x1p96)}, f(0x1p64)},
    {"v_div_scale_f32 v2, vcc, v4, v6, v8", {f(0x1p-110), f(1), f(0x1p-110)}, f(0x1p-46)},
    {"v_div_scale_f32 v2, vcc, v4, v6, v8", {f(3), 0, f(3)}, nan},
    {"v_div_scale_f64 v[2:3], vcc, v[4:5], v[6:7], v[8:9]", {d(1), d(1), d(0x1p768)}, d(0x1p128)},
    {"v_div_fmas_f32", {f(2), f(3), f(4)}, f(10)},
    {"s_mov_b64 vcc, -1\n v_div_fmas_f32 v2, v4, v6, v8", {f(2), f(3), f(4)}, f(0x1.4p67)},
    {"s_mov_b64 vcc, -1\n v_div_fmas_f32 v2, v4, v6, v8", {f(2), f(3), f(1)}, f(0x7p-64)},
    {"v_div_fmas_f32", {denormal, f(4), 0}, 2 * least_normal},
    {"v_div_fmas_f64", {d(2), d(3), d(4)}, d(10)},
    {"v_div_fixup_f32", {f(7), f(-1), f(1)}, f(-7)},
    {"v_div_fixup_f32", {f(7), minus, f(1)}, minus | inf},
    {"v_div_fixup_f32", {f(7), inf, f(-1)}, minus},
    {"v_div_fixup_f32", {f(7), 0, 0}, nan},
    {"v_div_fixup_f32", {f(7), inf, inf}, nan},
    {"v_div_fixup_f32", {nan, f(0.25), largest}, inf},
    {"v_div_fixup_f32", {nan, f(0.25), largest}, largest, 0x1c3},
    {"v_div_fixup_f64", {d(7), 0, d(1)}, 0x7ff0000000000000},
    {"v_trig_preop_f64", {d(1), 0}, 0x3fe45f306dc9c882},
    {"v_trig_preop_f64", {d(1), 33}, 0x3c94a7f09d5f47d4},
    {"v_trig_preop_f64", {d(1), 31}, 0},
};
// clang-format on

std::string with_operands(std::string text) {
    const std::optional<si::Opcode> opcode = si::find_opcode(text);
    for (unsigned index = 0; opcode && index < info(*opcode).profile.operands.size(); ++index) {
        const unsigned first = 2 + 2 * index;
        text += index == 0 ? " " : ", ";
        text += std::format("v[{}:{}]", first, first + info(*opcode).profile.operands[index].dwords - 1);
    }
    return text;
}

void set_vector_pair(Rig& rig, unsigned first, uint64_t value) {
    rig.set_vector(first, {uint32_t(value)});
    rig.set_vector(first + 1, {uint32_t(value >> 32)});
}

// Lane 1 is switched off, and must keep what it had.
void check_examples(std::span<const Example> examples) {
    for (const Example& example : examples) {
        INFO(std::string(example.assembly), " of ", example.sources[0], ", ", example.sources[1]);
        Rig rig("s_bitset0_b64 exec, 1\n" + with_operands(example.assembly));
        rig.program.header.mode = example.mode;
        const auto old = uint32_t(example.sources[2]);
        set_vector_pair(rig, 2, old);
        for (unsigned i = 0; i < 3; ++i)
            set_vector_pair(rig, 4 + 2 * i, example.sources[i]);
        rig.set_pair(4, example.sources[0]);
        rig.run_clean();
        CHECK((rig.vector(2)[63] | uint64_t{rig.vector(3)[63]} << 32) == example.result);
        CHECK((rig.vector(2)[1] | uint64_t{rig.vector(3)[1]} << 32) == old);
    }
}

TEST_CASE("integer vector instructions") { check_examples(integer_examples); }
TEST_CASE("float vector instructions") { check_examples(float_examples); }
TEST_CASE("vector conversions") { check_examples(conversion_examples); }
TEST_CASE("input and output modifiers") { check_examples(modifier_examples); }
TEST_CASE("rounding modes") { check_examples(rounding_examples); }
TEST_CASE("the steps of a division") { check_examples(division_examples); }
TEST_CASE("denormal modes") { check_examples(denormal_examples); }

TEST_CASE("carries make 64-bit sums and differences") {
    const auto a = [](uint64_t lane) { return lane * 0x9e3779b97f4a7c15; };
    const auto b = [&](uint64_t lane) { return lane % 4 == 0 ? a(lane) : lane % 4 == 1 ? -a(lane) : a(lane * lane); };
    Rig rig(R"(
        v_add_i32 v8, vcc, v4, v6
        v_addc_u32 v9, s[0:1], v5, v7, vcc
        v_sub_i32 v10, s[2:3], v4, v6
        v_subb_u32 v11, s[2:3], v5, v7, s[2:3]
        v_subrev_i32 v12, vcc, v6, v4
        v_subbrev_u32 v13, vcc, v7, v5, vcc)");
    for (const unsigned half : {0, 1}) {
        rig.set_vector(4 + half, per_lane([&](uint32_t lane) { return uint32_t(a(lane) >> 32 * half); }));
        rig.set_vector(6 + half, per_lane([&](uint32_t lane) { return uint32_t(b(lane) >> 32 * half); }));
    }
    rig.run_clean();
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const auto pair = [&](unsigned v) { return rig.vector(v)[lane] | uint64_t{rig.vector(v + 1)[lane]} << 32; };
        CHECK(pair(8) == a(lane) + b(lane));
        CHECK(pair(10) == a(lane) - b(lane));
        CHECK(pair(12) == a(lane) - b(lane));
        CHECK((rig.pair(0) >> lane & 1) == (a(lane) + b(lane) < a(lane)));
        CHECK((rig.pair(2) >> lane & 1) == (a(lane) < b(lane)));
    }
    CHECK(rig.pair(vcc_code) == rig.pair(2));
}

TEST_CASE("a carry that is read only on a later trip, or under another name, is still computed") {
    Rig rig(R"(
    again:
        v_cndmask_b32 v2, 0, 1, vcc
        v_add_i32 v1, vcc, -1, v0
        s_add_u32 s4, s4, 1
        s_cmp_lt_u32 s4, 2
        s_cbranch_scc1 again
        v_add_i32 v1, vcc, -2, v0
        v_add_i32 v2, s[6:7], s14, v2
        v_lshlrev_b32 v0, 2, v0
        buffer_store_dword v2, v0, s[0:3], 0 offen)");
    rig.program.header.sgprs = 16;
    rig.launch.groups = {2, 1, 1};
    const uint64_t out = rig.bind(0, Words(64));
    rig.run_clean();
    CHECK(rig.buffer(out) == per_lane([](uint32_t lane) { return 0xfffffffc + (lane > 0); }));
}

// In the hardware's numbering, an opcode's low four bits say whether less, equal, greater and unordered pass.
TEST_CASE("every vector comparison passes the outcomes that its opcode lists") {
    for (size_t row = 0; row < si::opcode_count; ++row) {
        const si::OpcodeInfo& info = si::info(si::Opcode(row));
        const std::string name = info.mnemonic;
        if (info.format != si::Format::vopc || contains(name, "class"))
            continue;
        INFO(name);
        const bool wide = name.ends_with("64");
        const char kind = name[name.size() - 3];
        const uint64_t low = kind == 'f' ? (wide ? d(-1) : f(-1)) : kind == 'i' ? UINT64_MAX : 1;
        const uint64_t high = kind == 'f' ? (wide ? d(2) : f(2)) : kind == 'i' ? 1 : UINT64_MAX;
        const std::array<uint64_t, 4> first{low, high, high, UINT64_MAX};
        const std::array<uint64_t, 4> second{high, high, low, low};
        Rig rig(std::format("s_mov_b64 vcc, -1\n s_mov_b64 exec, {}\n {} vcc, {}", kind == 'f' ? 15 : 7, name,
                            wide ? "v[4:5], v[6:7]" : "v4, v6"));
        for (const unsigned half : {0, 1}) {
            rig.set_vector(4 + half, tabulate(4, [&](uint32_t lane) { return uint32_t(first[lane] >> 32 * half); }));
            rig.set_vector(6 + half, tabulate(4, [&](uint32_t lane) { return uint32_t(second[lane] >> 32 * half); }));
        }
        rig.run_clean();
        CHECK(rig.pair(vcc_code) == info.gfx6 % 16);
        CHECK(rig.pair(exec_code) == (contains(name, "x_") ? info.gfx6 % 16 : kind == 'f' ? 15 : 7));
    }
}

TEST_CASE("v_cmp_class has a bit for each class, and sees denormals in any mode") {
    for (unsigned bit = 0; bit < 10; ++bit) {
        Rig rig(std::format("s_bfm_b64 exec, 10, 0\n v_mov_b32 v5, {}\n v_cmp_class_f32 vcc, v4, v5", 1 << bit));
        rig.set_vector(4, {signalling, nan, minus | inf, f(-1), minus | 1, minus, 0, denormal, least_normal, inf});
        rig.run_clean();
        CHECK(rig.pair(vcc_code) == 1U << bit);
    }
}

TEST_CASE("v_cmp_class on doubles, and the forms that also write EXEC") {
    for (const std::string_view form :
         {"v_cmp_class_f64 vcc, v[4:5]", "v_cmpx_class_f64 vcc, v[4:5]", "v_cmpx_class_f32 vcc, v5"}) {
        Rig rig(std::format("v_mov_b32 v6, 8\n {}, v6", form)); // a negative normal number
        rig.set_vector(5, {f(1), f(-1)});
        rig.run_clean();
        CHECK(rig.pair(vcc_code) == 0xaaaaaaaaaaaaaaaa);
        CHECK(rig.pair(exec_code) == (contains(form, "cmpx") ? 0xaaaaaaaaaaaaaaaa : UINT64_MAX));
    }
}

TEST_CASE("mbcnt counts the mask's bits below each lane") {
    constexpr uint64_t mask = 0xf0f0123480000005;
    Rig rig("v_mbcnt_lo_u32_b32 v1, s0, 0\n v_mbcnt_hi_u32_b32 v1, s1, v1");
    rig.set_pair(0, mask);
    rig.run_clean();
    CHECK(rig.vector(1) == per_lane([](uint32_t lane) { return std::popcount(mask & ((uint64_t{1} << lane) - 1)); }));
}

TEST_CASE("lane reads and writes ignore EXEC") {
    Rig rig(R"(
        s_lshl_b64 exec, 3, 40
        v_readfirstlane_b32 s0, v4
        s_mov_b64 exec, 0
        v_readfirstlane_b32 s1, v4
        s_movk_i32 s5, 127
        v_readlane_b32 s2, v4, s5
        v_writelane_b32 v4, s0, 1)");
    rig.set_vector(4, per_lane([](uint32_t lane) { return 100 + lane; }));
    rig.run_clean();
    CHECK(Words{rig.scalar(0), rig.scalar(1), rig.scalar(2)} == Words{140, 100, 163});
    CHECK(rig.vector(4) == per_lane([](uint32_t lane) { return lane == 1 ? 140 : 100 + lane; }));
}

TEST_CASE("M0 indexes the source, the destination or both") {
    Rig rig(R"(
        s_mov_b32 m0, 2
        v_movrels_b32 v1, v4
        v_movreld_b32 v8, 5
        s_mov_b64 exec, 1
        v_movrelsd_b32 v9, v4)");
    rig.set_vector(6, {66});
    rig.run_clean();
    CHECK(rig.vector(1) == Words(64, 66));
    CHECK(rig.vector(10) == Words(64, 5));
    CHECK(rig.vector(11) == per_lane([](uint32_t lane) { return lane == 0 ? 66 : 0; }));
}

TEST_CASE("a program with more constants than have rows still gets each") {
    std::string text;
    for (int constant = 1; constant <= 60; ++constant)
        text += std::format("v_mad_u32_u24 v1, v0, {}, v1\n", constant);
    Rig rig(text);
    rig.run_clean();
    CHECK(rig.vector(1) == per_lane([](uint32_t lane) { return lane * 60 * 61 / 2; }));
}

}
}
