#include "driver/timing/pixel_costs.hpp"

#include "driver/run/statistics.hpp"
#include "support/png.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

using sim::timing::PixelCosts;

// A pixel that has a wave to itself costs many times what others do, and would leave all the rest dark.
double top_of_scale(const PixelCosts& costs) {
    std::vector<float> shaded = costs.cycles;
    std::erase(shaded, 0.0F);
    if (shaded.empty())
        return 0;
    const auto top = shaded.begin() + std::ssize(shaded) * 99 / 100;
    std::ranges::nth_element(shaded, top);
    return *top;
}

size_t index_from_top(const PixelCosts& costs, uint32_t x, uint32_t y) {
    return size_t{costs.is_bottom_up ? costs.height - 1 - y : y} * costs.width + x;
}

}

CostliestPixel costliest_pixel(const PixelCosts& costs) {
    CostliestPixel costliest;
    double total = 0, shaded = 0;
    for (uint32_t y = 0; y < costs.height; ++y) {
        for (uint32_t x = 0; x < costs.width; ++x) {
            const double cycles = costs.cycles[index_from_top(costs, x, y)];
            total += cycles;
            shaded += cycles > 0;
            if (cycles > costliest.cycles)
                costliest = {x, y, cycles};
        }
    }
    costliest.mean_cycles = share(total, shaded);
    return costliest;
}

void save_pixel_costs(const std::string& path, const PixelCosts& costs) {
    constexpr std::array<std::array<double, 3>, 5> ramp{
        {{30, 10, 70}, {110, 25, 120}, {200, 60, 80}, {250, 150, 20}, {255, 255, 180}}};
    const double most = top_of_scale(costs);
    Picture picture{costs.width, costs.height};
    for (uint32_t y = 0; y < costs.height; ++y) {
        for (uint32_t x = 0; x < costs.width; ++x) {
            const double along =
                std::min(share(costs.cycles[index_from_top(costs, x, y)], most), 1.0) * (ramp.size() - 1);
            const size_t below = std::min(static_cast<size_t>(along), ramp.size() - 2);
            for (size_t channel = 0; channel < 3; ++channel) {
                const double value = std::lerp(ramp[below][channel], ramp[below + 1][channel], along - double(below));
                picture.rgba += static_cast<char>(along == 0 ? 0 : static_cast<uint8_t>(value));
            }
            picture.rgba += '\xff';
        }
    }
    write_png(path, picture);
}

}
