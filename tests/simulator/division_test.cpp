// The instruction sequences are those that LLVM makes for gfx6, and the expected values are the host's.

#include "isa/arithmetic.hpp"
#include "tests/simulator/rig.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace lanewise::test {
namespace {

using namespace arith;

constexpr const char* divide_floats = R"(
    v_div_scale_f32 v10, s[0:1], v4, v4, v2
    v_div_scale_f32 v11, vcc, v2, v4, v2
    v_rcp_f32 v12, v10
    v_fma_f32 v13, -v10, v12, 1.0
    v_fma_f32 v12, v13, v12, v12
    v_mul_f32 v13, v11, v12
    v_fma_f32 v14, -v10, v13, v11
    v_fma_f32 v13, v14, v12, v13
    v_fma_f32 v14, -v10, v13, v11
    v_div_fmas_f32 v14, v14, v12, v13
    v_div_fixup_f32 v6, v14, v4, v2)";

// LLVM does not trust the flag here, and works out by itself whether just one operand was scaled.
constexpr const char* divide_doubles = R"(
    v_div_scale_f64 v[10:11], s[0:1], v[4:5], v[4:5], v[2:3]
    v_div_scale_f64 v[12:13], s[0:1], v[2:3], v[4:5], v[2:3]
    v_cmp_eq_u32 vcc, v5, v11
    v_cmp_eq_u32 s[0:1], v3, v13
    s_xor_b64 vcc, s[0:1], vcc
    v_rcp_f64 v[14:15], v[10:11]
    v_fma_f64 v[16:17], -v[10:11], v[14:15], 1.0
    v_fma_f64 v[14:15], v[14:15], v[16:17], v[14:15]
    v_fma_f64 v[16:17], -v[10:11], v[14:15], 1.0
    v_fma_f64 v[14:15], v[14:15], v[16:17], v[14:15]
    v_mul_f64 v[16:17], v[12:13], v[14:15]
    v_fma_f64 v[18:19], -v[10:11], v[16:17], v[12:13]
    v_div_fmas_f64 v[18:19], v[18:19], v[14:15], v[16:17]
    v_div_fixup_f64 v[6:7], v[18:19], v[4:5], v[2:3])";

// Exponents crowd at both ends and in the middle, and short mantissas make exact ties.
template <class T>
T awkward(std::mt19937_64& random) {
    constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
    constexpr uint64_t top = exponent_bits<T> >> mantissa_bits;
    const uint64_t near = random() % 4 * (random() % 16);
    const uint64_t exponent = std::array{near, top - near, top / 2 + near, random() % top}[random() % 4];
    const uint64_t mantissa = random() >> (64 - mantissa_bits) & ~uint64_t{0}
                                                                     << random() % 2 * (random() % (mantissa_bits + 1));
    return from_bits<T>(Bits<T>(exponent << mantissa_bits | mantissa) | (random() % 2 == 0 ? 0 : sign_bit<T>));
}

template <class T>
void check_division(const char* assembly) {
    std::mt19937_64 random(1);
    const Rig assembled(assembly);
    for (int trial = 0; trial < 1000; ++trial) {
        Rig rig = assembled;
        rig.program.header.mode = keep_denormals;
        std::array<std::array<T, wave_size>, 2> operands{};
        for (unsigned i = 0; i < operands.size(); ++i) {
            std::ranges::generate(operands[i], [&] { return awkward<T>(random); });
            for (const unsigned half : {0, 1})
                rig.set_vector(2 + 2 * i + half, per_lane([&](uint32_t lane) {
                                   return uint64_t{to_bits(operands[i][lane])} >> 32 * half;
                               }));
        }
        rig.run_clean();
        for (unsigned lane = 0; lane < wave_size; ++lane) {
            const T quotient = operands[0][lane] / operands[1][lane];
            INFO(std::format("{:a} / {:a}", operands[0][lane], operands[1][lane]));
            REQUIRE(to_bits(sim::lane_of<T>(&rig.result.registers->vectors[6], lane)) ==
                    to_bits(std::isnan(quotient) ? canonical_nan<T> : quotient));
        }
    }
}

TEST_CASE("LLVM's division of floats is correctly rounded") { check_division<float>(divide_floats); }
TEST_CASE("LLVM's division of doubles is correctly rounded") { check_division<double>(divide_doubles); }

TEST_CASE("the pieces of 2 / pi reduce an angle of any size") {
    for (int exponent = 0; exponent < 1024; ++exponent) {
        const double angle = std::ldexp(1.0, exponent);
        const double scaled = exponent >= 945 ? std::ldexp(angle, -128) : angle;
        double quarter_turns = 0;
        for (uint32_t piece = 0; piece < 3; ++piece)
            quarter_turns += std::fmod(scaled * two_over_pi_piece(angle, piece), 4);
        CAPTURE(exponent);
        CHECK(std::abs(std::sin(quarter_turns * std::numbers::pi / 2) - std::sin(angle)) < 1e-14);
    }
}

}
}
