#include "isa/features.hpp"

#include "support/text.hpp"

#include <array>
#include <vector>

namespace lanewise {
namespace {

constexpr unsigned bit_of(Generation generation) { return 1U << static_cast<unsigned>(generation); }

constexpr unsigned direct3d_10 = bit_of(Generation::r600) | bit_of(Generation::r700);
constexpr unsigned direct3d_11 = ~direct3d_10;
constexpr unsigned vliw = ~bit_of(Generation::gfx6);

struct FeatureInfo {
    std::string_view name;
    unsigned generations;
};

// In the order of Feature. What the older chips lack is what Mesa's driver does not offer on them.
constexpr std::array<FeatureInfo, 11> features{{
    {"compute shaders", direct3d_11},
    {"storage buffers and atomic counters", direct3d_11},
    {"storage images", direct3d_11},
    {"doubles", direct3d_11},
    {"texture gathers", direct3d_11},
    {"arrays of cube maps", direct3d_11},
    {"fine derivatives", direct3d_11},
    {"interpolations at an offset", direct3d_11},
    {"inputs that are interpolated into GPRs", direct3d_10},
    {"fetch shaders", vliw},
    {"big-endian buffers", vliw},
}};

}

bool has_feature(Generation generation, Feature feature) {
    return (features.at(static_cast<size_t>(feature)).generations & bit_of(generation)) != 0;
}

void require_feature(const Target& target, Feature feature, const Location& where) {
    if (!has_feature(target.generation, feature))
        throw MissingFeature(where, "{} lacks {}; {} have them", target.name,
                             features.at(static_cast<size_t>(feature)).name,
                             targets_where([&](Generation each) { return has_feature(each, feature); }));
}

std::string targets_where(const std::function<bool(Generation)>& test) {
    std::vector<std::string_view> names;
    for (const Target& target : all_targets()) {
        if (test(target.generation))
            names.push_back(target.name);
    }
    if (names.size() < 2)
        return join(names, "");
    return std::format("{} and {}", join(std::span(names).first(names.size() - 1), ", "), names.back());
}

}
