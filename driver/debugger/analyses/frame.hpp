// Numbers for each pixel of a frame: a variable's value, the error, or the cost.

#pragma once

#include "driver/debugger/view/pixels.hpp"

namespace lanewise::debugger {

// A few numbers for each pixel.
struct FrameValues {
    struct Channel {
        std::string name;
        ValueType type = ValueType::f32;
        std::vector<uint32_t> bits; // row by row
        double low = 0;             // these two leave out what is not finite
        double high = 0;
    };

    std::string title;
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Channel> channels;
    std::vector<uint8_t> has_value;

    // Gives each channel its range. `outliers` is the share of the pixels that may lie above it.
    void measure(double outliers = 0);
    std::optional<std::string> text_at(Pixel pixel) const;
};

struct FrameQuery {
    size_t step = 0;           // among Debuggee::steps()
    std::vector<Place> places; // registers, or scalars of one variable
    std::vector<ValueType> types;
    std::optional<uint32_t> address; // where they are read, each time that a pixel comes there; or else at its end
    std::string title;
};

// Runs the job afresh, with no edits. A pixel keeps the value of the last fragment that is written, or else of its
// last.
FrameValues values_over_frame(const std::string& path, const OpenOptions& options, const FrameQuery& query,
                              Control& control);

// What the job expects instead of the pixel that is there at its end, if that is wrong.
std::optional<sim::Element> expected_instead(const Debuggee& job, const Snapshot& memory, const driver::Buffer& image,
                                             Pixel pixel);
// By how much each wrong pixel is, in its worst component.
FrameValues errors_in(const Debuggee& job, const Snapshot& memory, const driver::Buffer& image, const Control& control);

sim::Element read_pixel(const Snapshot& memory, const driver::Buffer& image, Pixel pixel);

}
