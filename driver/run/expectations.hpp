#pragma once

#include "driver/prepare/prepared_job.hpp"

namespace lanewise::driver {

// `job` must have its buffers. Registers are those of the step that it has last.
Expectation read_expectation(const Node::Entry& entry, const PreparedJob& job);

// Compares each expectation with the memory, or the registers, that a step left.
std::vector<Failure> check_expectations(std::span<const Expectation> expectations, const PreparedJob& job,
                                        const sim::Memory& memory, const std::optional<sim::Registers>& registers = {});

// What a part of a buffer is called, given its path in the block: the name of a block's only member is left out.
std::string name_within(const Buffer& buffer, std::string_view path);

}
