#pragma once

#include "driver/data/numbers.hpp"

// NumPy's .npy files. An array's last index changes fastest.
namespace lanewise::driver {

struct NpyArray {
    NumberType type;
    std::string bytes;
    std::vector<uint64_t> shape;
};

struct NpyHeader {
    NumberType type;
    std::vector<uint64_t> shape;
    bool is_big_endian = false;
    size_t bytes = 0; // its own. The numbers follow
};

bool is_npy(std::string_view start);

// `start` is at least the header of a file that has `file_bytes` in all.
NpyHeader parse_npy_header(std::string_view start, uint64_t file_bytes, const std::string& file);
NpyArray parse_npy(std::string contents, const std::string& file);

// For numbers that take so many bytes.
std::string format_npy_header(NumberType type, uint64_t bytes, std::span<const uint64_t> shape = {});

}
