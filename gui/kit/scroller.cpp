#include "gui/kit/scroller.hpp"

#include "gui/kit/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lanewise::gui {

// What is wanted comes to the middle if it was far off, and otherwise just far enough in to show its neighbours.
void Scroller::Axis::settle(double room, double length) {
    if (const auto [from, to] = std::exchange(wanted, {}); from != to) {
        const double margin = std::clamp((room - (to - from)) / 2, 0.0, 2.0 * row_height());
        if (to < offset - margin || from > offset + room + margin)
            offset = from - std::max(0.0, (room - (to - from)) / 2);
        offset = std::min(std::max(offset, to + margin - room), from - margin);
    }
    offset = std::round(std::clamp(offset, 0.0, std::max(0.0, length - room)));
}

void Scroller::Axis::bar(Box track, bool is_vertical, double room, double length) {
    const float start = is_vertical ? track.y : track.x, extent = is_vertical ? track.h : track.w;
    const float size = std::min(extent, std::max(px(24), float(extent * room / length)));
    const auto position = [&] { return start + std::round(float(offset / (length - room)) * (extent - size)); };
    const float mouse = is_vertical ? ImGui::GetIO().MousePos.y : ImGui::GetIO().MousePos.x;
    const bool is_held = is_dragged(is_vertical ? "down" : "across", track);
    if (ImGui::IsItemActivated())
        grip = mouse >= position() && mouse < position() + size ? mouse - position() : size / 2;
    if (is_held && extent > size) {
        offset = double(mouse - grip - start) / (extent - size) * (length - room);
        settle(room, length);
    }
    const Box thumb = is_vertical ? Box{track.x, position(), track.w, size} : Box{position(), track.y, size, track.h};
    fill(thumb.inset(px(2), px(2)), is_held || ImGui::IsItemHovered() ? theme().faint : theme().border, px(3));
}

Box Scroller::frame(Box box, double width, double height) {
    const float thickness = px(10);
    if (const ImGuiIO& io = ImGui::GetIO(); touch(box).hovers) {
        (io.KeyShift ? across_ : down_).offset -= io.MouseWheel * 3 * row_height();
        across_.offset += io.MouseWheelH * 3 * row_height();
    }
    const bool is_tall = height > box.h - (width > box.w ? thickness : 0);
    const Box right = box.cut_right(is_tall ? thickness : 0);
    const Box bottom = box.cut_bottom(width > box.w ? thickness : 0);
    across_.settle(box.w, width);
    down_.settle(box.h, height);
    ImGui::PushID(this);
    if (is_tall)
        down_.bar(right, true, box.h, height);
    if (width > box.w)
        across_.bar(bottom, false, box.w, width);
    ImGui::PopID();
    return box;
}

float Scroller::top_of_row(Box view, uint64_t index, float height) const {
    return view.y + float(double(index) * height - down_.offset);
}

void Scroller::rows(Box view, uint64_t count, float height, const std::function<void(uint64_t, Box)>& draw) const {
    const Clip clip(view);
    for (auto index = uint64_t(down_.offset / height); index < count && top_of_row(view, index, height) < view.bottom();
         ++index)
        draw(index, {view.x, top_of_row(view, index, height), view.w, height});
}

void Scroller::column(Box box, const std::function<void(Box&)>& draw) {
    constexpr float endless = 1 << 22;
    const Box view = frame(box, 0, column_height_);
    const Clip clip(view);
    const float top = view.y - float(down_.offset);
    Box column{box.x + px(10), top + px(4), box.w - px(22), endless};
    draw(column);
    column_height_ = column.y - top + px(2);
}

}
