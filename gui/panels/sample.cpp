// One lane's lookup in a texture: where it is, how fast that changes, and the texels that it gets.

#include "driver/graphics/formats.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "support/text.hpp"

#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::Lookup;

constexpr int window_side = 6; // texels, around those that are read

template <class Numbers>
std::string format_axes(const Numbers& numbers, const sim::Image& image) {
    std::vector<std::string> texts;
    for (unsigned axis = 0; axis < image.axes(); ++axis)
        texts.push_back(std::format("{:.5g}", double(numbers[axis])));
    return join(texts, ", ");
}

std::string describe_level(const Lookup& lookup, const Lookup::Lane& lane) {
    const std::string wanted =
        std::abs(lane.wanted_level - lane.level) < 0.01F ? "" : std::format(" (wants {:.2f})", lane.wanted_level);
    return lookup.level == Lookup::Level::unfiltered ? std::format("{}", lane.level)
                                                     : std::format("{:.2f}{}", lane.level, wanted);
}

void draw_facts(Box& column, const Lookup& lookup, const Lookup::Lane& lane) {
    const float width = px(52);
    fact(column, lookup.counts_texels ? "texel" : "uv", format_axes(lane.coordinates, lookup.image), width);
    if (lookup.image.is_array || lookup.image.dimension == sim::Image::Dimension::cube)
        fact(column, lookup.image.is_array ? "layer" : "face", std::format("{}", lane.layer), width);
    if (lookup.level >= Lookup::Level::from_gradients) {
        fact(column, "d/dx", format_axes(lane.derivatives[0], lookup.image), width);
        fact(column, "d/dy", format_axes(lane.derivatives[1], lookup.image), width);
    }
    fact(column, "LOD", describe_level(lookup, lane), width);
    fact(column, "gives", debugger::format_element(lane.result, lookup.image.format), width);
}

// One slice of one level, as an image of its own.
sim::Image slice_of(const sim::Image& image, const Lookup::Texel& texel) {
    const sim::Image::Level level = image.level(image.first_level + texel.level);
    return {.address = image.address + level.offset + texel.place[2] * level.slice_bytes(),
            .format = image.format,
            .size = {level.size[0], level.size[1], 1},
            .padding = level.row_bytes / image.format.bytes() - level.size[0]};
}

// The neighbourhood wraps round, as most samplers do.
void draw_texels(const View& view, Box box, const Lookup& lookup, const Lookup::Lane& lane,
                 const Lookup::Texel& first) {
    const sim::Image slice = slice_of(lookup.image, first);
    text(box.cut_top(px(16)), std::format("level {}: {}x{}", first.level, slice.size[0], slice.size[1]),
         {theme().muted, Font::small});
    debugger::Grid grid;
    for (int step = 0; step < window_side; ++step) {
        grid.columns.push_back((first.place[0] + 2 * slice.size[0] + uint32_t(step) - 2) % slice.size[0]);
        grid.rows.push_back((first.place[1] + 2 * slice.size[1] + uint32_t(step) - 2) % slice.size[1]);
    }
    const std::vector<Colour> colours = paint_image(*view.now->memory, slice, grid);
    const float pitch = std::floor(std::min(box.w, box.h) / window_side);
    const auto place_of = [&](float x, float y) {
        return ImVec2(box.x + pitch * x, box.y + pitch * (view.debuggee->is_bottom_up() ? window_side - y : y));
    };
    for (int y = 0; y < window_side; ++y) {
        for (int x = 0; x < window_side; ++x) {
            const ImVec2 middle = place_of(float(x) + 0.5F, float(y) + 0.5F);
            const Box cell{middle.x - pitch / 2, middle.y - pitch / 2, pitch, pitch};
            const Extent place{grid.columns[size_t(x)], grid.rows[size_t(y)], first.place[2]};
            const auto read = std::ranges::find_if(lane.texels, [&](const Lookup::Texel& each) {
                return each.level == first.level && each.place == place;
            });
            fill({cell.x, cell.y, cell.w - 1, cell.h - 1}, colours[size_t(y) * window_side + size_t(x)]);
            if (read != lane.texels.end() && std::max(std::abs(x - 2), std::abs(y - 2)) <= 1)
                outline(cell, theme().current, 0, px(1) + 1);
        }
    }
    const auto offset = [&](size_t axis) {
        return float(std::remainder(lane.coordinates[axis] * slice.size[axis] - first.place[axis],
                                    std::max(slice.size[axis], 4U)));
    };
    if (const float x = offset(0), y = offset(1);
        !lookup.counts_texels && std::max(std::abs(x - 0.5F), std::abs(y - 0.5F)) <= 1.01F) {
        ImGui::GetWindowDrawList()->AddCircleFilled(place_of(2 + x, 2 + y), px(4), IM_COL32_BLACK);
        ImGui::GetWindowDrawList()->AddCircleFilled(place_of(2 + x, 2 + y), px(3), IM_COL32_WHITE);
    }
}

void draw_lookup(const State& state, Box& column, const Lookup& lookup) {
    const Lookup::Lane& lane = lookup.each[state.lane];
    const driver::Buffer* buffer = state.view().debuggee->buffer_at(lookup.image.address);
    const sim::Sampler::Filter filter = lane.wanted_level > 0 ? lookup.sampler.minify : lookup.sampler.magnify;
    const std::string_view how = lookup.level == Lookup::Level::unfiltered ? "unfiltered"
                                 : filter == sim::Sampler::Filter::linear  ? "linear"
                                                                           : "nearest";
    text(column.cut_top(px(20)),
         std::format("{}, {}, {}; lane {}", buffer ? buffer->name : "an image", driver::name_of(lookup.image.format),
                     how, state.lane),
         {theme().muted});
    if (!debugger::has_lane(lookup.lanes, state.lane))
        return paragraph(column, "This lane is not active there.");
    draw_facts(column, lookup, lane);
    heading(column, "Texels read",
            lane.texels.empty() ? "none: it is outside the image" : std::to_string(lane.texels.size()));
    if (lane.texels.empty())
        return;
    const float side = std::min(px(132), std::floor(column.w / 2) - px(8));
    Box row = column.cut_top(side + px(22));
    draw_texels(state.view(), row.cut_left(side), lookup, lane, lane.texels[0]);
    row.cut_left(px(16));
    if (const auto other = std::ranges::find(lane.texels, lane.texels[0].level + 1, &Lookup::Texel::level);
        other != lane.texels.end())
        draw_texels(state.view(), row.cut_left(side), lookup, lane, *other);
    for (const Lookup::Texel& texel : lane.texels) {
        Box entry = column.cut_top(px(16));
        text(entry.cut_left(px(86)), std::format("{}: {}", texel.level, format_axes(texel.place, lookup.image)),
             {theme().muted, Font::small});
        text(entry, debugger::format_element(texel.value, lookup.image.format), {theme().text, Font::small});
    }
}

class SamplePanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const std::shared_ptr<const debugger::MemoryUse>& use = state.view().lookup;
        if (!use)
            return notice(body, "This wave uses no image near this step.");
        scroller_.column(body, [&](Box& column) {
            draw_use_heading(state, column, *use, Instruction::Reaches::image);
            if (use->lookup)
                draw_lookup(state, column, *use->lookup);
            else
                paragraph(column, "It reads no texel.", {theme().muted});
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> sample_panel() { return std::make_unique<SamplePanel>(); }

}
