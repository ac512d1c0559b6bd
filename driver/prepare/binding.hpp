#pragma once

#include "driver/job/job.hpp"

// Which of a job's buffers each of a shader's blocks reads and writes.
namespace lanewise::driver {

// The names that a job may call a block by: its instance's, its own, and its only member's.
std::vector<std::string_view> names_of(const Block& block);

// The one of those that `init` and reports use. A block without names goes by its binding.
std::string preferred_name(const ShaderInterface& interface, size_t slot);

bool is_used(const Block& block);
bool has_block(const ShaderInterface& interface, std::string_view name);

// For each block, the index of its buffer, if the job gives it one.
using Bindings = std::vector<std::optional<size_t>>;

Bindings bind_buffers(const ShaderInterface& interface, std::span<const BufferSpec> buffers, const Node& renames);

}
