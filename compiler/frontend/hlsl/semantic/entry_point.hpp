#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

struct EntryPointRequest {
    std::string_view name; // empty if the source has to leave only one choice
    std::optional<Stage> stage;
    std::span<const std::string_view> kernels;
    const std::set<std::string_view>& called_names;
    SourceLocation file;
};

// Also sets the stage of `context`.
Function& select_entry_point(Context& context, const EntryPointRequest& request);

// Emits, into the current function, the code that reads the inputs, calls `entry` and writes the outputs.
std::vector<ExecutionMode> emit_entry_call(Context& context, Function& entry);

}
