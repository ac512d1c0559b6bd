#pragma once

#include "gui/kit/draw.hpp"

#include <functional>

namespace lanewise::gui {

// The position of a view in something larger. ImGui's own scrolling counts in floats, which cannot tell a large
// buffer's rows apart, and it cannot pin some rows and columns while the others move.
class Scroller {
public:
    // Draws the bars that are needed, follows the mouse, and returns what is left of the box.
    Box frame(Box box, double width, double height);

    // Each takes effect in the next call of frame().
    void reveal_x(double left, double width) { across_.wanted = {left, left + width}; }
    void reveal_y(double top, double height) { down_.wanted = {top, top + height}; }

    void scroll_by(float down) { down_.offset += down; }

    float x() const { return float(across_.offset); }
    float y() const { return float(down_.offset); }

    // Calls `draw` for each row that is in view, of rows that are all equally high.
    void rows(Box view, uint64_t count, float height, const std::function<void(uint64_t index, Box row)>& draw) const;
    float top_of_row(Box view, uint64_t index, float height) const;

    // For contents whose height is known only once they are drawn. `draw` cuts what it needs off the column's top.
    void column(Box box, const std::function<void(Box& column)>& draw);

private:
    struct Axis {
        double offset = 0;
        std::pair<double, double> wanted;
        float grip = 0; // where the mouse holds the thumb

        void settle(double room, double length);
        void bar(Box track, bool is_vertical, double room, double length);
    };

    Axis across_;
    Axis down_;
    float column_height_ = 0;
};

}
