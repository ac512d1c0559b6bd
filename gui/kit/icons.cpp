#include "gui/kit/icons.hpp"

#include <cmath>

namespace lanewise::gui {
namespace {

// Draws in points from an icon's centre.
struct Brush {
    ImVec2 centre;
    Colour colour;
    float facing = 1; // -1 mirrors it

    ImVec2 at(float x, float y) const { return {centre.x + px(x) * facing, centre.y + px(y)}; }
    void arrow(float base, float tip, float half) const {
        triangle(at(base, -half), at(tip, 0), at(base, half), colour);
    }

    void bar(float left, float top, float right, float bottom) const {
        ImGui::GetWindowDrawList()->AddRectFilled(at(left, top), at(right, bottom), colour);
    }

    void stroke(std::initializer_list<ImVec2> points) const {
        for (const ImVec2 point : points)
            ImGui::GetWindowDrawList()->PathLineTo(at(point.x, point.y));
        ImGui::GetWindowDrawList()->PathStroke(colour, 0, px(16) / 10);
    }
};

}

void icon(Box box, Icon which, Colour colour) {
    const bool is_mirrored =
        which == Icon::left || which == Icon::step_back || which == Icon::run_back || which == Icon::restart;
    const Brush b{{std::floor(box.centre().x), std::floor(box.centre().y)}, colour, is_mirrored ? -1.0F : 1.0F};
    switch (which) {
    case Icon::left:
    case Icon::right: return b.stroke({{-2, -4}, {2, 0}, {-2, 4}});
    case Icon::down: return b.stroke({{-4, -2}, {0, 2}, {4, -2}});
    case Icon::step_back:
    case Icon::step: return b.arrow(-3, 5, 5);
    case Icon::run_back:
    case Icon::run: b.arrow(-6, 1, 5); return b.arrow(0, 7, 5);
    case Icon::restart: b.arrow(-5, 3, 5); return b.bar(3, -5, 5, 5);
    case Icon::pause: b.bar(-4, -5, -1, 5); return b.bar(1, -5, 4, 5);
    case Icon::pointer: b.bar(-6, -2, 0, 2); return b.arrow(-1, 6, 6);
    case Icon::dot: return ImGui::GetWindowDrawList()->AddCircleFilled(b.centre, px(5), colour);
    case Icon::ring: return ImGui::GetWindowDrawList()->AddCircle(b.centre, px(4), colour, 0, px(16) / 10);
    case Icon::diamond: return ImGui::GetWindowDrawList()->AddNgonFilled(b.centre, px(6), colour, 4);
    case Icon::warning:
        triangle(b.at(0, -7), b.at(7, 6), b.at(-7, 6), colour);
        Brush{b.centre, theme().panel}.bar(-1, -3, 1, 2);
        return Brush{b.centre, theme().panel}.bar(-1, 3, 1, 5);
    case Icon::tick: return b.stroke({{-4, 0}, {-1, 3}, {4, -3}});
    case Icon::cross: b.stroke({{-4, -4}, {4, 4}}); return b.stroke({{-4, 4}, {4, -4}});
    case Icon::folder: b.bar(-6, -5, -1, -3); return b.bar(-6, -3, 6, 5);
    case Icon::file: return b.stroke({{0, -6}, {-4, -6}, {-4, 6}, {4, 6}, {4, -2}, {0, -6}});
    }
}

}
