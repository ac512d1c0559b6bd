// The mask plan as a graph. Each mask stands to the right of those that it is made from.

#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "support/text.hpp"

#include <bit>
#include <set>

namespace lanewise::gui {
namespace {

using Mask = DebugInfo::Mask;

constexpr uint32_t no_lanes = 1; // the mask that is always empty, and is not drawn
constexpr std::array<std::string_view, 7> roles{"launched", "",       "then", "else",
                                                "meet",     "either", "trips"}; // by Mask::Kind

ImVec2 card_size() { return {px(132), px(40)}; }
ImVec2 pitch() { return {card_size().x + px(28), card_size().y + px(14)}; }

void draw_edge(Box from, Box to, Colour colour) {
    const ImVec2 start{from.right(), from.centre().y}, end{to.x - px(4), to.centre().y};
    const float reach = std::min(px(40), (end.x - start.x) / 2);
    ImGui::GetWindowDrawList()->AddBezierCubic(start, {start.x + reach, start.y}, {end.x - reach, end.y}, end, colour,
                                               px(1) + 0.5F);
    triangle({end.x - px(2), end.y - px(4)}, {to.x, end.y}, {end.x - px(2), end.y + px(4)}, colour);
}

// The lanes that finish a trip go back under the cards to start the next.
void draw_back_edge(Box from, Box to, Colour colour) {
    const float below = std::max(from.bottom(), to.bottom()) + px(7), left = to.centre().x;
    line({from.centre().x, from.bottom()}, {from.centre().x, below}, colour);
    line({from.centre().x, below}, {left, below}, colour);
    line({left, below}, {left, to.bottom()}, colour);
    triangle({left - px(4), to.bottom() + px(5)}, {left + 0.5F, to.bottom()}, {left + px(5), to.bottom() + px(5)},
             colour);
}

void mask_tip(const View& view, const Mask& mask, std::optional<LaneMask> lanes) {
    tip(px(360), [&](Box& column) {
        paragraph(column,
                  mask.formula.empty() ? "The lanes that the wave starts with"
                                       : std::format("{} = {}", mask.name, mask.formula),
                  {theme().text, Font::mono});
        if (const std::vector<std::string>& lines = view.code().files[mask.line.file].lines;
            mask.line.line - 1 < lines.size())
            paragraph(column, trim(lines[mask.line.line - 1]), {theme().muted, Font::mono});
        paragraph(column,
                  lanes ? std::format("It last held {}.", debugger::format_lanes(*lanes))
                        : "No code has run under it lately.",
                  {theme().muted});
    });
}

class MasksPanel final : public Panel {
    void follow(State& /*state*/) override { follows_ = true; }

    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        const std::vector<Mask>& masks = view.code().program->debug.masks;
        if (masks.size() <= no_lanes + 1)
            return notice(body, masks.empty()
                                    ? "Lanewise's compiler did not make this code."
                                    : "The plan needs no mask: all lanes go the same way at any branch that is left.");
        if (cells_.empty())
            lay_out(masks);
        if (std::exchange(follows_, false) && view.mask) {
            scroller_.reveal_x(float(cells_[*view.mask].first) * pitch().x, pitch().x);
            scroller_.reveal_y(float(cells_[*view.mask].second) * pitch().y, pitch().y);
        }
        const Box room = scroller_.frame(body, float(columns_) * pitch().x, float(rows_) * pitch().y + px(14));
        const Clip clip(room);
        const auto box_of = [&](uint32_t id) {
            return Box{room.x + px(12) + float(cells_[id].first) * pitch().x - scroller_.x(),
                       room.y + px(10) + float(cells_[id].second) * pitch().y - scroller_.y(), card_size().x,
                       card_size().y};
        };
        for (uint32_t id = no_lanes + 1; id < masks.size(); ++id) {
            const Colour colour = id == view.mask ? theme().current : theme().faint;
            if (masks[id].a != no_lanes)
                draw_edge(box_of(masks[id].a), box_of(id), colour);
            if (masks[id].b != no_lanes)
                (masks[id].kind == Mask::Kind::trip ? draw_back_edge : draw_edge)(box_of(masks[id].b), box_of(id),
                                                                                  colour);
        }
        for (uint32_t id = 0; id < masks.size(); ++id) {
            if (const Box box = box_of(id); id != no_lanes && box.right() > room.x && box.x < room.right() &&
                                            box.bottom() > room.y && box.y < room.bottom())
                draw_mask(state, box, id);
        }
    }

    // A mask takes the first free row from that of the mask which it narrows.
    void lay_out(std::span<const Mask> masks) {
        std::set<std::pair<unsigned, unsigned>> taken;
        cells_.assign(no_lanes + 1, {0, 0});
        for (const Mask& mask : masks.subspan(no_lanes + 1)) {
            const unsigned other = mask.kind == Mask::Kind::trip ? 0 : cells_[mask.b].first;
            std::pair cell(std::max(cells_[mask.a].first, other) + 1, cells_[mask.a].second);
            while (!taken.insert(cell).second)
                ++cell.second;
            cells_.push_back(cell);
            columns_ = std::max(columns_, cell.first + 1);
            rows_ = std::max(rows_, cell.second + 1);
        }
    }

    static void draw_mask(State& state, Box box, uint32_t id) {
        const View& view = state.view();
        const Mask& mask = view.code().program->debug.masks[id];
        const std::optional<LaneMask> lanes = view.mask_lanes[id];
        const bool is_present = id == view.mask && !view.now->has_ended();
        const Touch mouse = touch(box);
        fill(box, mouse.hovers ? theme().raised : theme().header, px(5));
        outline(box, is_present ? theme().current : theme().border, px(5), is_present ? px(2) : 1);
        Box inside = box.inset(px(8), px(3)), title = inside.cut_top(px(18));
        put(title, mask.name, {theme().text, Font::mono}, px(5));
        if (mask.line.line != 0)
            put(title, std::format(":{}", mask.line.line), {line_colour(mask.line.line), Font::mono, Align::right},
                px(2));
        text(title, roles[size_t(mask.kind)], {theme().muted});
        text(inside.cut_right(px(20)), lanes ? std::to_string(std::popcount(*lanes)) : "",
             {theme().text, Font::small, Align::right});
        lane_bar(inside.inset(0, px(4)), lanes.value_or(0),
                 is_present ? theme().active_lane : mixed(theme().active_lane, theme().header, 0.45F));
        caption(box, std::format("{} {}", mask.name,
                                 lanes ? std::format("has {} lanes", std::popcount(*lanes)) : "is unknown"));
        if (mouse.hovers)
            mask_tip(view, mask, lanes);
        const auto first = std::ranges::find_if(view.code().instructions, [&](const Instruction& each) {
            return mouse.clicks && each.explanation && each.explanation->predication.mask == id;
        });
        if (first != view.code().instructions.end())
            reveal(state, *first);
    }

    Scroller scroller_;
    std::vector<std::pair<unsigned, unsigned>> cells_; // each mask's column and row
    unsigned columns_ = 1;
    unsigned rows_ = 1;
    bool follows_ = true;
};

}

std::unique_ptr<Panel> masks_panel() { return std::make_unique<MasksPanel>(); }

}
