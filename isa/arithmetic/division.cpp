#include "isa/arithmetic/division.hpp"

#include <iterator>

namespace lanewise::arith {
namespace {

// The 1,200 bits after the point.
constexpr uint64_t two_over_pi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

uint64_t bit_of_two_over_pi(unsigned index) {
    return index / 64 < std::size(two_over_pi) ? two_over_pi[index / 64] >> (63 - index % 64) & 1 : 0;
}

}

double two_over_pi_piece(double angle, uint32_t piece) {
    constexpr int digits = std::numeric_limits<double>::digits;
    const int first = int(piece % 32) * digits + max(int(exponent_field(angle)) - 1077, 0);
    const int scale = (exponent_field(angle) >= 1968 ? 128 : 0) - first - digits;
    uint64_t bits = 0;
    for (int i = 0; i < digits; ++i)
        bits = bits << 1 | bit_of_two_over_pi(first + i);
    // A denormal result is cut short, not rounded.
    const int dropped = median3(std::numeric_limits<double>::min_exponent - digits - scale, 0, digits);
    return std::ldexp(double(bits >> dropped), scale + dropped);
}

}
