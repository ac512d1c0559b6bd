#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace lanewise {

inline constexpr uint32_t max_picture_side = 16384;

struct Picture {
    uint32_t width = 0;
    uint32_t height = 0;
    std::string rgba; // four components for each pixel, in rows from the top
    uint8_t component_bytes = 1;

    bool operator==(const Picture&) const = default;
};

// Grey and paletted files are converted, and 16-bit ones too unless asked for. Only 8-bit ones are written. Both throw
// an InputError that names the file and the cause.
Picture read_png(const std::string& path, bool keeps_16_bits = false);
void write_png(const std::string& path, const Picture& picture);

// For a picture that need never be in memory as a whole.
using PictureRows = std::function<std::string(uint32_t row)>;
void write_png(const std::string& path, uint32_t width, uint32_t height, const PictureRows& rows);

}
