#pragma once

#include "isa/target.hpp"

#include <functional>

// What only some chips can do.
namespace lanewise {

enum class Feature : uint8_t {
    compute,
    storage_buffers,
    storage_images,
    doubles,
    gathers,
    cube_arrays,
    fine_derivatives,
    moved_interpolation,
    input_gprs,
    fetch_shaders,
    byte_swapping,
};

// The input is sound, but is not for this chip. `lanewise test` counts it as skipped.
class MissingFeature : public InputError {
public:
    using InputError::InputError;
};

bool has_feature(Generation generation, Feature feature);

// Throws a MissingFeature that names the feature and the targets that have it.
void require_feature(const Target& target, Feature feature, const Location& where);

// Such as "cypress and cayman".
std::string targets_where(const std::function<bool(Generation)>& test);

}
