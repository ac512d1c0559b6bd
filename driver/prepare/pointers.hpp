#pragma once

#include "driver/prepare/prepared_job.hpp"

// Values that refer to a buffer, wherever it comes to lie: {address: NAME}, {descriptor: NAME}, {image: NAME} and
// {sampler: NAME}.
namespace lanewise::driver {

bool is_pointer(const Node& value);

// Two words for an address, or one of Southern Islands' descriptors.
std::vector<uint32_t> read_pointer(const Node& value, const PreparedJob& job);

// Takes a buffer's `pointers`, which are such values by the byte that they start at.
void write_pointers(const Node& pointers, const Buffer& buffer, PreparedJob& job);

}
