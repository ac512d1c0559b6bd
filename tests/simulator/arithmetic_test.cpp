#include "isa/arithmetic.hpp"
#include "tests/harness/harness.hpp"

#include <numbers>
#include <random>

namespace lanewise::test {
namespace {

using namespace arith;

// The largest error, in units in the last place, over a spread of the normal floats from `low` to `high`.
template <auto Function>
double worst_error(double (*exact)(double), float low, float high) {
    double worst = 0;
    for (uint64_t bits = 0; bits < uint64_t{1} << 32; bits += 20011) {
        const auto x = from_bits<float>(uint32_t(bits));
        if (!std::isnormal(x) || x < low || x > high)
            continue;
        if (std::abs(x) > 0.1 && std::abs(exact(x)) < 1e-12 && evaluate<Function>(FloatMode{}, x) == 0)
            continue; // a sine that is zero, where the host's pi is not exact
        const double unit = std::ldexp(1.0, std::ilogb(exact(x)) - 23);
        const double error = std::abs(evaluate<Function>(FloatMode{}, x) - exact(x)) / unit;
        worst = error <= worst ? worst : error;
        REQUIRE_FALSE(std::isnan(error));
    }
    return worst;
}

template <class T>
void check_bit_counts(T a) {
    CAPTURE(a);
    CHECK(int(count_ones(a)) == std::popcount(a));
    CHECK(lowest_one(a) == (a == 0 ? -1 : std::countr_zero(a)));
    CHECK(leading_zeros(a) == (a == 0 ? -1 : std::countl_zero(a)));
}

TEST_CASE("bits are counted as the standard library counts them") {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        uint64_t bits = trial % 4 == 0 ? UINT64_MAX : random();
        bits >>= random() % 64;
        bits <<= random() % 64;
        check_bit_counts(bits);
        check_bit_counts(uint32_t(bits));
    }
}

TEST_CASE("transcendentals are within the hardware's error of the host's double-precision ones") {
    constexpr float largest = std::numeric_limits<float>::max();
    constexpr double turn = 2 * std::numbers::pi;
    CHECK(worst_error<exp2_f32>([](double x) { return std::exp2(x); }, -126, 127.999F) < 1);
    CHECK(worst_error<log2_f32>([](double x) { return std::log2(x); }, 0, largest) < 1);
    CHECK(worst_error<rsq_f32>([](double x) { return 1 / std::sqrt(x); }, 0, largest) < 1);
    CHECK(worst_error<sin_f32>([](double x) { return std::sin(x * turn); }, -255, 255) < 2.5);
    CHECK(worst_error<cos_f32>([](double x) { return std::cos(x * turn); }, -255, 255) < 2.5);
}

TEST_CASE("every finite half survives a round trip, and the point halfway to the next rounds to even") {
    for (uint32_t half = 0; half < 0x7bff; ++half) {
        const auto value = [](uint32_t h) {
            return std::ldexp(float(h < 0x400 ? h * 2 : h % 0x400 + 0x400), int(h >> 10) - 25);
        };
        const float halfway = (value(half) + value(half + 1)) / 2;
        REQUIRE(f16_to_f32(half | 0x8000) == -value(half));
        REQUIRE(f32_to_f16(value(half)) == half);
        REQUIRE(f32_to_f16(halfway) == half + half % 2);
        REQUIRE(pack_f16_towards_zero(halfway, 0) == half);
    }
}

TEST_CASE("raw bits are evaluated with the mode's flush and the one NaN") {
    CHECK(evaluate_bits<add_f32>(FloatMode{}, 1, 1) == 0);
    CHECK(evaluate_bits<add_f32>(FloatMode{0x1f0}, 1, 1) == 2);
    CHECK(evaluate_bits<mul_f32>(FloatMode{}, 0xffc12345, 0) == 0x7fc00000);
    CHECK(evaluate_bits<min<int32_t>>(FloatMode{}, 0xffffffff, 1) == 0xffffffff);
}

}
}
