#pragma once

#include "driver/run/views.hpp"

// An image's pixels, as a job expects them and as a report shows them.
namespace lanewise::driver {

Expectation read_pixel_expectation(const Node::Entry& entry, const Buffer& buffer, Api api);
std::optional<Failure> compare_pixels(const Expectation& expectation, const sim::Image& image, std::string_view bytes);

// What a pixel of the first layer should have been, if the expectation is about it and `actual` is not close enough.
std::optional<sim::Element> expected_instead(const Expectation& expectation, const sim::Image& image, uint32_t x,
                                             uint32_t y, const sim::Element& actual);

View view_of_pixels(const Buffer& buffer, std::string_view bytes, size_t max_rows);

}
