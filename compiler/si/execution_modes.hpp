#pragma once

#include "compiler/analysis/divergence.hpp"

#include <unordered_set>

namespace lanewise::si::codegen {

// Which lanes EXEC holds, besides or short of those that control flow has brought here. `exact` is only the lanes that
// stand for a pixel, a vertex or an invocation; `whole_quads` their quads' helper lanes too; and `whole_wave` all 64.
using Mode = DebugInfo::Predication::Mode;

struct ModePlan {
    // Exact where there is none. An `if` or loop is entered and left in its own.
    std::unordered_map<const ir::Instruction*, Mode> modes;
    std::unordered_set<const ir::Instruction*> needs_quads, needs_wave;
    bool wakes_helpers = false; // if not, whole-quad mode only lets demoted lanes run on

    Mode operator[](const ir::Instruction& instruction) const {
        const auto known = modes.find(&instruction);
        return known == modes.end() ? Mode::exact : known->second;
    }
};

// The plan points into the shader. Without `honour_needs`, it does just enough for demoted lanes to have no effect.
ModePlan plan_modes(const ir::Shader& shader, const ir::Divergence& divergent, bool honour_needs);

// The shader's text, with each instruction's mode and the reason for it.
std::string print(const ir::Shader& shader, const ModePlan& plan);

}
