#pragma once

#include "gui/kit/draw.hpp"

#include <span>

namespace lanewise::gui {

// A picture that OpenGL keeps. It is drawn with no smoothing, so that each pixel stays a square of one colour.
class Bitmap {
public:
    Bitmap() = default;
    Bitmap(const Bitmap&) = delete;
    Bitmap& operator=(const Bitmap&) = delete;
    ~Bitmap();

    void set(std::span<const Colour> pixels, size_t width);
    void draw(Box box) const { draw_rows(box, 0, height_); }
    void draw_rows(Box box, size_t first, size_t count) const;

private:
    unsigned texture_ = 0;
    size_t height_ = 0;
};

}
