#pragma once

#include "driver/timing/timing_report.hpp"

namespace lanewise::driver {

// Names what sets a shader's pace: the busiest unit if that is saturated, and otherwise what keeps the waves waiting.
Bottleneck find_bottleneck(const ShaderTiming& shader, const sim::timing::Chip& chip);

}
