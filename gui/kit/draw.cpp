#include "gui/kit/draw.hpp"

#include "gui/kit/imgui_versions.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

namespace lanewise::gui {
namespace {

std::vector<Caption>* recorded = nullptr;
std::string recorded_panel;

ImDrawList& list() { return *ImGui::GetWindowDrawList(); }

void add_text(ImVec2 at, std::string_view text, Pen pen) {
    if (!text.empty())
        list().AddText(font(pen.font), height_of(font(pen.font)), at, pen.colour, text.data(),
                       text.data() + text.size());
}

ImVec2 measure(std::string_view text, Font which, float most, const char** end = nullptr) {
    if (text.empty())
        return {};
    return font(which)->CalcTextSizeA(height_of(font(which)), most, 0, text.data(), text.data() + text.size(), end);
}

// ImGui would also break a line at the point in a number or a file's name.
std::string wrapped(std::string_view text, float width, Font which) {
    std::string lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const char* end = line.data();
        measure(line, which, std::max(width, 2 * height_of(font(which))), &end);
        const auto fits = size_t(end - line.data()), blank = line.rfind(' ', fits);
        const size_t length = fits == line.size() || blank == line.npos || blank == 0 ? fits : blank;
        lines.append(line.substr(0, length));
        text.remove_prefix(std::min(text.size(), length + (length == blank || length == line.size() ? 1 : 0)));
        lines.append(text.empty() ? "" : "\n");
    }
    return lines;
}

Box placed(Box box, float width, Align align) {
    const float spare = box.w - width;
    return {box.x + (align == Align::left    ? 0
                     : align == Align::right ? spare
                                             : std::round(spare / 2)),
            box.y, width, box.h};
}

}

Box Box::centred(float width, float height) const {
    return {x + std::floor((w - width) / 2), y + std::floor((h - height) / 2), width, height};
}

Box Box::cut_left(float width) {
    width = std::clamp(width, 0.0F, std::max(w, 0.0F));
    x += width;
    w -= width;
    return {x - width, y, width, h};
}

Box Box::cut_right(float width) {
    width = std::clamp(width, 0.0F, std::max(w, 0.0F));
    w -= width;
    return {right(), y, width, h};
}

Box Box::cut_top(float height) {
    height = std::clamp(height, 0.0F, std::max(h, 0.0F));
    y += height;
    h -= height;
    return {x, y - height, w, height};
}

Box Box::cut_bottom(float height) {
    height = std::clamp(height, 0.0F, std::max(h, 0.0F));
    h -= height;
    return {x, bottom(), w, height};
}

void record_captions_in(std::vector<Caption>* captions) { recorded = captions; }
std::string set_caption_panel(std::string_view name) { return std::exchange(recorded_panel, std::string(name)); }

void start_captions() {
    if (recorded)
        recorded->clear();
}

void caption(Box box, std::string_view text, bool is_cut_short) {
    if (recorded && !text.empty() && is_unclipped(box.centre()))
        recorded->push_back({recorded_panel, std::string(text), box, is_cut_short});
}

Clip::Clip(Box box) { ImGui::PushClipRect({box.x, box.y}, {box.right(), box.bottom()}, true); }
Clip::~Clip() { ImGui::PopClipRect(); }

bool is_unclipped(ImVec2 point) {
    const ImVec2 min = list().GetClipRectMin(), max = list().GetClipRectMax();
    return Box{min.x, min.y, max.x - min.x, max.y - min.y}.holds(point);
}

void fill(Box box, Colour colour, float rounding) {
    if (box.w > 0 && box.h > 0)
        list().AddRectFilled({box.x, box.y}, {box.right(), box.bottom()}, colour, rounding);
}

void outline(Box box, Colour colour, float rounding, float thickness) {
    const Box path = box.inset((thickness - 1) / 2, (thickness - 1) / 2);
    list().AddRect({path.x, path.y}, {path.right(), path.bottom()}, colour, rounding, 0, thickness);
}

void hatch(Box box, Colour colour) {
    const Clip clip(box);
    const float pitch = px(7);
    for (float x = std::floor((box.x - box.h) / pitch) * pitch; x < box.right(); x += pitch)
        list().AddLine({x, box.bottom()}, {x + box.h, box.y}, colour, px(1));
}

void line(ImVec2 from, ImVec2 to, Colour colour, float thickness) { list().AddLine(from, to, colour, thickness); }

void triangle(ImVec2 a, ImVec2 b, ImVec2 c, Colour colour) {
    // ImGui smooths the edges properly only if the corners go clockwise.
    const bool is_clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    list().AddTriangleFilled(a, is_clockwise ? b : c, is_clockwise ? c : b, colour);
}

float width_of(std::string_view text, Font font) { return std::ceil(measure(text, font, FLT_MAX).x); }
float row_height() { return px(18); }

void glyphs(Box box, std::string_view text, Pen pen) {
    const float x = pen.align == Align::left ? box.x : placed(box, width_of(text, pen.font), pen.align).x;
    add_text({x, box.y + std::floor((box.h - height_of(font(pen.font))) / 2)}, text, pen);
}

float text(Box box, std::string_view text, Pen pen) {
    constexpr std::string_view ellipsis = "…";
    if (const float width = width_of(text, pen.font); width <= box.w) {
        glyphs(box, text, pen);
        caption(placed(box, width, pen.align), text);
        return width;
    }
    if (const float room = box.w - width_of(ellipsis, pen.font); room > 0) {
        const char* end = text.data();
        measure(text, pen.font, room, &end);
        glyphs(box, std::string(text.data(), end).append(ellipsis), pen);
    }
    caption(box, text, true);
    return box.w;
}

void put(Box& row, std::string_view words, Pen pen, float gap) {
    if (words.empty())
        return;
    const float width = text(row, words, pen) + gap;
    if (pen.align == Align::right)
        row.cut_right(width);
    else
        row.cut_left(width);
}

float height_of_paragraph(std::string_view text, float width, Font font) {
    return measure(wrapped(text, width, font), font, FLT_MAX).y;
}

void paragraph(Box& column, std::string_view text, Pen pen) {
    if (text.empty())
        return;
    const std::string lines = wrapped(text, column.w, pen.font);
    const Box box = column.cut_top(measure(lines, pen.font, FLT_MAX).y);
    add_text({box.x, box.y}, lines, pen);
    caption(box, text);
    column.cut_top(px(4));
}

void lane_bar(Box box, LaneMask lanes, Colour colour) {
    fill(box.centred(box.w, std::max(px(1), std::floor(box.h / 4))), theme().border);
    const auto edge = [&](int lane) { return box.x + std::round(box.w * float(lane) / wave_size); };
    while (lanes != 0) {
        const int first = std::countr_zero(lanes), end = first + std::countr_one(lanes >> first);
        fill({edge(first), box.y, edge(end) - edge(first), box.h}, colour);
        lanes &= ~LaneMask{0} << (end - 1) << 1;
    }
}

}
