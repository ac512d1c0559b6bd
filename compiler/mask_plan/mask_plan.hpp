#pragma once

#include "compiler/analysis/divergence.hpp"

// The mask plan says which lanes run each block, before any machine is chosen. Masks are SSA values made from the
// branch conditions. SI keeps them in EXEC and SGPR pairs; R600 keeps them on its control-flow stack.
namespace lanewise::ir {

enum class MaskId : uint32_t { launched, none };

struct Mask {
    // and_ is the lanes of `a` where `condition` holds, and and_not those where it does not. `either` is `a` or `b`,
    // whichever arm of a uniform branch ran. A trip is the lanes still in a loop: `a` on the first trip, and afterwards
    // `b`, those that finished the last.
    using Kind = DebugInfo::Mask::Kind;

    Kind kind;
    MaskId a = MaskId::none;
    MaskId b = MaskId::none;
    Value condition{};
    SourceLine line;
    std::vector<MaskId> users;
};

// How a wave runs an `if` or a loop. A third way, flattening, leaves no `if` behind.
enum class Strategy : uint8_t {
    uniform_branch, // all active lanes go the same way, so the wave jumps
    masked,         // the wave goes every way that some lane does, with the other lanes switched off
};

struct Region {
    // The masks on the edges into and out of one of its blocks. Lanes that break do not count as coming out.
    struct Edges {
        MaskId in;
        MaskId out;
    };

    Strategy strategy;
    MaskId before;
    std::vector<Edges> blocks;
    MaskId after;
};

struct MaskPlan {
    std::vector<Mask> masks;
    std::unordered_map<const Instruction*, Region> regions;

    const Mask& operator[](MaskId id) const { return masks[static_cast<size_t>(id)]; }
};

// What control flow costs a machine, in units of one plain ALU instruction.
struct BranchCosts {
    unsigned uniform_branch;
    unsigned masked;
};

// Replaces each `if` that costs more than running both its arms by those arms and a select for each result.
bool flatten(Shader& shader, const BranchCosts& costs);

// The plan points into the shader, which must not change afterwards.
MaskPlan plan_masks(const Shader& shader, const Divergence& divergent);

// The shader's text, with each mask beside the place where it is made and the loads, stores and blends that use it.
std::string print(const Shader& shader, const MaskPlan& plan);

// For a debugger to draw.
std::vector<DebugInfo::Mask> describe_masks(const Shader& shader, const MaskPlan& plan);

}
