#include "simulator/graphics/texels.hpp"

namespace lanewise::sim {
namespace {

using enum NumberFormat;

bool has_four_bytes(const ElementFormat& format, NumberFormat numbers) {
    return format == ElementFormat{{8, 8, 8, 8}, numbers};
}

bool needs_no_conversion(const ElementFormat& format) {
    return format == ElementFormat{{32, 32, 32, 32}, format.is_integer() ? format.numbers : floating};
}

template <NumberFormat Numbers>
const float* values_of_bytes() {
    static const auto table = [] {
        std::array<float, 256> values{};
        for (size_t code = 0; code < values.size(); ++code) {
            const auto byte = char(code);
            values[code] = std::bit_cast<float>(read_element({{8}, Numbers}, &byte)[0]);
        }
        return values;
    }();
    return table.data();
}

}

TexelReader::TexelReader(const ElementFormat& format) : format_(format) {
    if (has_four_bytes(format, unorm) || has_four_bytes(format, srgb)) {
        layout_ = Layout::bytes;
        alphas_ = values_of_bytes<unorm>();
        colours_ = format.numbers == srgb ? values_of_bytes<srgb>() : alphas_;
    } else if (needs_no_conversion(format)) {
        layout_ = Layout::dwords;
    } else if (format == ElementFormat{{16, 16, 16, 16}, floating}) {
        layout_ = Layout::halves;
    } else if (format == ElementFormat{{32}, floating}) {
        layout_ = Layout::one_float;
    }
}

}
