#pragma once

#include "simulator/timing/measures.hpp"

#include <string>

// What each pixel of a timed draw costs.
namespace lanewise::driver {

// In a picture as it is saved, from the top left.
struct CostliestPixel {
    uint32_t x = 0;
    uint32_t y = 0;
    double cycles = 0;
    double mean_cycles = 0; // over the pixels that were shaded
};

CostliestPixel costliest_pixel(const sim::timing::PixelCosts& costs);

// Black where nothing was shaded, and from dark purple to pale yellow for the costliest hundredth.
void save_pixel_costs(const std::string& path, const sim::timing::PixelCosts& costs);

}
