// An image of the job, or some value over the whole frame. Only the pixels that are in view are ever converted.

#include "gui/commands.hpp"
#include "gui/kit/bitmap.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/lane_grid.hpp"

#include <bit>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::FrameValues;
using debugger::Pixel;

enum class Layer : uint8_t { result, so_far, cost, errors, values };
constexpr std::array<std::string_view, 5> layer_names{"Result", "So far", "Cost", "Errors", "Value"};

// Where a frame lies on the screen.
struct Placement {
    Box frame;
    float zoom = 1; // screen pixels to one of the frame's
    uint32_t width = 1;
    uint32_t height = 1;
    bool is_bottom_up = false;

    ImVec2 point(float x, float row) const {
        return {frame.x + x * zoom, frame.y + (is_bottom_up ? float(height) - row : row) * zoom};
    }

    Box box_of(Pixel first, unsigned side = 1) const {
        const ImVec2 a = point(float(first.x), float(first.row)),
                     b = point(float(first.x + side), float(first.row + side));
        const float top = std::round(std::min(a.y, b.y));
        return {std::round(a.x), top, std::round(b.x) - std::round(a.x), std::round(std::max(a.y, b.y)) - top};
    }

    std::optional<Pixel> pixel_at(ImVec2 at) const {
        const auto along = [&](float distance, uint32_t count) {
            return std::min(uint32_t((distance + 0.5F) / zoom), count - 1);
        };
        if (!frame.holds(at))
            return std::nullopt;
        const uint32_t y = along(at.y - frame.y, height);
        return Pixel{along(at.x - frame.x, width), is_bottom_up ? height - 1 - y : y};
    }

    // Along one axis: the pixels between two places on the screen, and the places of their outer edges.
    std::pair<float, float> sample(float origin, float from, float to, uint32_t count,
                                   std::vector<uint32_t>& pixels) const {
        const float first = std::clamp(std::floor((from - origin) / zoom), 0.0F, float(count)),
                    end = std::clamp(std::ceil((to - origin) / zoom), first, float(count));
        const float samples = std::ceil((end - first) * std::min(zoom, 1.0F));
        for (float index = 0; index < samples; ++index)
            pixels.push_back(uint32_t(first + (index + 0.5F) * (end - first) / samples));
        return {origin + first * zoom, origin + end * zoom};
    }
};

// All that decides the bitmap.
struct Contents {
    std::shared_ptr<const debugger::Snapshot> memory;
    std::shared_ptr<const debugger::Snapshot> ghost;
    std::shared_ptr<const FrameValues> values;
    std::optional<size_t> channel;
    sim::Image image;
    debugger::Grid grid;
    Colour ground = 0;

    bool operator==(const Contents&) const = default;
};

debugger::Palette palette() {
    debugger::Palette colours{.none = theme().window, .not_finite = theme().error};
    for (size_t index = 0; index < colours.ramp.size(); ++index)
        colours.ramp[index] = heat_colour(float(index) / 255);
    return colours;
}

// Light on dark, so that it shows on any picture.
void draw_frame_around(Box box, Colour colour, float least_side) {
    box = box.centred(std::max(box.w, least_side), std::max(box.h, least_side));
    outline(box.inset(-px(3), -px(3)), faded(IM_COL32_BLACK, 0.7F), 0, px(3));
    outline(box.inset(-px(2), -px(2)), colour, 0, px(1) + 1);
}

void draw_wave(const View& view, const Placement& place) {
    const std::span<const sim::Quad> quads = view.debuggee->quads_of(view.now->time.group);
    for (unsigned lane = 0; lane < 4 * quads.size(); ++lane) {
        const Pixel pixel = debugger::pixel_of(quads[lane / 4], lane);
        if (lane % 4 == 0 && place.zoom >= 3)
            outline(place.box_of(pixel, 2), faded(IM_COL32_WHITE, 0.75F));
        else if (lane % 4 == 0)
            fill(place.box_of(pixel, 2), faded(IM_COL32_WHITE, 0.5F));
        if (const Box box = place.box_of(pixel); box.w >= px(10) && !debugger::has_lane(view.now->pixels->live, lane))
            draw_pixel_cell(box.centred(std::floor(box.w * 0.6F), std::floor(box.h * 0.6F)), *view.now->pixels, lane);
    }
}

void draw_primitive(const View& view, const Placement& place, unsigned lane) {
    const std::span<const sim::Quad> quads = view.debuggee->quads_of(view.now->time.group);
    if (lane / 4 >= quads.size())
        return;
    const std::vector<debugger::Corner> corners =
        debugger::corners_of({view.now->time.group, lane, quads[lane / 4].triangle}, *view.debuggee);
    for (size_t index = 0; index < corners.size(); ++index) {
        if (const auto from = corners[index].screen, to = corners[(index + 1) % corners.size()].screen; from && to)
            line(place.point((*from)[0], (*from)[1]), place.point((*to)[0], (*to)[1]), theme().picked, px(1));
    }
}

void draw_wrong_pixels(const View& view, const Placement& place, const driver::Buffer& image) {
    for (const driver::Failure& failure : view.survey.failures) {
        for (const driver::Failure::Difference& difference : failure.differences) {
            if (!difference.address || view.debuggee->buffer_at(*difference.address) != &image)
                continue;
            const Box box = place.box_of(debugger::pixel_at(image, *difference.address));
            draw_frame_around(box, theme().error, px(3));
            caption(box, "wrong pixel");
        }
    }
}

std::vector<Layer> layers_of(const State& state) {
    const View& view = state.view();
    const driver::Buffer* image = state.shown_image();
    std::vector<Layer> layers{Layer::result, Layer::so_far};
    if (view.debuggee->pixel_wave_count() != 0)
        layers.push_back(Layer::cost);
    if (image && view.survey.is_complete && !view.survey.failures.empty() &&
        !view.debuggee->last_expectations_of(*image).empty())
        layers.push_back(Layer::errors);
    if (state.analyses.frame_values())
        layers.push_back(Layer::values);
    return layers;
}

class PicturePanel final : public Panel {
    void follow(State& state) override { follows_ = state.pixel != last_pixel_; }

    void draw(State& state, Box body, Box tools) override {
        const View& view = state.view();
        const driver::Buffer* image = state.shown_image();
        if (!image && view.debuggee->pixel_wave_count() == 0)
            return notice(body, "This job draws nothing, and writes to no image.");
        draw_tools(state, tools);
        Box footer = body.cut_bottom(px(28)).inset(px(8), px(3));
        std::optional<Contents> contents = contents_of(state, image, body);
        if (!contents)
            return;
        const Placement place = placement(
            state, body, image ? image->image->size : Extent{contents->values->width, contents->values->height});
        const Grip mouse = grip("picture", body);
        const std::optional<Pixel> hovered = mouse.hovers ? place.pixel_at(ImGui::GetIO().MousePos) : std::nullopt;
        draw_footer(state, footer, *contents, hovered);
        const Clip clip(body);
        draw_bitmap(std::move(*contents), place, body);
        if (view.now->pixels && (!image || view.step().draw->draws_to(image->address))) {
            draw_primitive(view, place, state.lane);
            draw_wave(view, place);
        }
        if (image && layer_ == Layer::result)
            draw_wrong_pixels(view, place, *image);
        if (state.pixel && view.arrival != 0)
            draw_frame_around(place.box_of(*state.pixel), theme().current, px(5));
        if (hovered && place.zoom >= 4)
            outline(place.box_of(*hovered), IM_COL32_WHITE);
        use_mouse(state, mouse, place, body);
    }

    void draw_tools(State& state, Box tools) {
        if (std::exchange(values_asked_, state.analyses.frame_value_starts()) != state.analyses.frame_value_starts())
            layer_ = Layer::values;
        const std::vector<Layer> layers = layers_of(state);
        std::vector<std::string_view> names;
        for (const Layer layer : layers)
            names.push_back(layer_names[size_t(layer)]);
        const size_t chosen = size_t(std::ranges::find(layers, layer_) - layers.begin()) % layers.size();
        layer_ = layers[choice(tools.cut_right(choice_width(names)), names, chosen).value_or(chosen)];
        std::vector<std::string> images;
        for (const driver::Buffer& buffer : state.view().debuggee->buffers()) {
            if (buffer.image)
                images.push_back(buffer.name);
        }
        if (!state.shown_image() || drop_down_width(state.shown_image()->name) > tools.w)
            return;
        const auto shown = size_t(std::ranges::find(images, state.shown_image()->name) - images.begin());
        if (const auto picked = drop_down("image", tools, images, shown))
            state.image = images[*picked];
    }

    // Nothing, if it is not there yet. The body then says why.
    std::optional<Contents> contents_of(State& state, const driver::Buffer* image, Box body) {
        const View& view = state.view();
        Contents contents{.ground = theme().window};
        if (layer_ == Layer::cost && is_ready(state.analyses.profile(), body, "Timing the run")) {
            const std::shared_ptr<const debugger::Profile> profile = state.analyses.profile().result();
            contents.values = {profile, &profile->costs};
        } else if (layer_ == Layer::errors && is_ready(state.analyses.errors(*image, view.survey), body, "Comparing")) {
            contents.values = state.analyses.errors(*image, view.survey).result();
        } else if (layer_ == Layer::values && is_ready(*state.analyses.frame_values(), body, "Running the frame")) {
            contents.values = state.analyses.frame_values()->result();
        } else if (layer_ >= Layer::cost) {
            return std::nullopt;
        } else if (!image) {
            notice(body, "This draw has no target. Its cost and its variables can still be shown.");
            return std::nullopt;
        } else {
            contents.image = *image->image;
            contents.memory = layer_ == Layer::result || view.now->is_ahead ? view.survey.memory : view.now->memory;
            contents.ghost = layer_ == Layer::result ? nullptr : view.survey.memory;
        }
        if (const size_t count = contents.values ? contents.values->channels.size() : 0; count != 0)
            contents.channel = count == 1 ? 0 : channel_ < count ? channel_ : std::nullopt;
        return contents;
    }

    Placement placement(const State& state, Box body, Extent size) {
        Placement place{.width = std::max(size[0], 1U),
                        .height = std::max(size[1], 1U),
                        .is_bottom_up = state.view().debuggee->is_bottom_up()};
        const ImVec2 whole{float(place.width), float(place.height)};
        fit_ = std::max(std::min((body.w - px(12)) / whole.x, (body.h - px(8)) / whole.y), 1.0F / sim::max_image_side);
        fit_ = fit_ >= 2 ? std::floor(fit_) : fit_;
        place.zoom = std::max(zoom_.value_or(fit_), fit_);
        centre_ = zoom_ ? ImVec2(std::clamp(centre_.x, 0.0F, whole.x), std::clamp(centre_.y, 0.0F, whole.y))
                        : ImVec2(whole.x / 2, whole.y / 2);
        const auto put_frame = [&] {
            place.frame = {std::round(body.centre().x - centre_.x * place.zoom),
                           std::round(body.centre().y - centre_.y * place.zoom), whole.x * place.zoom,
                           whole.y * place.zoom};
        };
        put_frame();
        if (std::exchange(follows_, false) && state.pixel && !body.holds(place.box_of(*state.pixel).centre())) {
            centre_ = {float(state.pixel->x),
                       place.is_bottom_up ? whole.y - float(state.pixel->row) : float(state.pixel->row)};
            put_frame();
        }
        last_pixel_ = state.pixel;
        return place;
    }

    void draw_bitmap(Contents contents, const Placement& place, Box body) {
        debugger::Grid& grid = contents.grid;
        const auto [left, right] = place.sample(place.frame.x, body.x, body.right(), place.width, grid.columns);
        const auto [top, bottom] = place.sample(place.frame.y, body.y, body.bottom(), place.height, grid.rows);
        for (uint32_t& row : grid.rows)
            row = place.is_bottom_up ? place.height - 1 - row : row;
        if (contents != contents_) {
            std::vector<Colour> pixels = contents.values
                                             ? paint_values(*contents.values, contents.channel, palette(), grid)
                                             : paint_image(*contents.memory, contents.image, grid);
            if (contents.ghost)
                debugger::add_ghost(pixels, paint_image(*contents.ghost, contents.image, grid), contents.ground);
            bitmap_.set(pixels, grid.columns.size());
            contents_ = std::move(contents);
        }
        bitmap_.draw({left, top, right - left, bottom - top});
        outline(place.frame.inset(-1, -1), theme().border);
        caption(place.frame, "frame");
    }

    void draw_scale(Box& row, const FrameValues& values, std::optional<size_t> channel) {
        if (values.channels.size() > 1) {
            std::vector<std::string_view> names{"RGB"};
            for (const FrameValues::Channel& each : values.channels)
                names.push_back(
                    std::string_view(each.name).substr(std::min(each.name.find_last_of(".["), each.name.size() - 1)));
            if (const auto picked = choice(row.cut_right(choice_width(names)), names, channel ? *channel + 1 : 0))
                channel_ = *picked == 0 ? std::nullopt : std::optional(*picked - 1);
            row.cut_right(px(8));
        }
        if (!channel || row.w < px(260))
            return;
        put(row, std::format("{:.3g}", values.channels[*channel].high), {theme().muted, Font::small, Align::right},
            px(4));
        for (int step = 11; step >= 0; --step)
            fill(row.cut_right(px(4)).centred(px(4), px(9)), heat_colour(float(step) / 11));
        row.cut_right(px(4));
        put(row, std::format("{:.3g}", values.channels[*channel].low), {theme().muted, Font::small, Align::right});
    }

    void draw_footer(const State& state, Box row, const Contents& contents, std::optional<Pixel> hovered) {
        const bool is_hovered = hovered.has_value();
        const std::optional<Pixel> pixel = is_hovered ? hovered : state.pixel;
        if (zoom_ && button(row.cut_right(button_width("Fit")), "Fit"))
            zoom_.reset();
        row.cut_right(px(6));
        if (contents.values) {
            draw_scale(row, *contents.values, contents.channel);
        } else if (!state.view().survey.is_complete) {
            put(row, "drawing…", {theme().muted, Font::text, Align::right});
        }
        const std::optional<std::string> value = !pixel            ? std::nullopt
                                                 : contents.values ? contents.values->text_at(*pixel)
                                                                   : colour_at(state, contents, *pixel);
        if (contents.values && (!value || !is_hovered))
            return put(row, contents.values->title, {theme().muted});
        if (!value)
            return;
        put(row, std::format("{}, {}", pixel->x, pixel->row), {theme().muted, Font::small});
        text(row, *value, {theme().text, Font::small});
    }

    static std::optional<std::string> colour_at(const State& state, const Contents& contents, Pixel pixel) {
        if (pixel.x >= contents.image.size[0] || pixel.row >= contents.image.size[1])
            return std::nullopt;
        return debugger::format_element(read_pixel(*contents.memory, *state.shown_image(), pixel),
                                        contents.image.format);
    }

    void use_mouse(State& state, const Grip& mouse, const Placement& place, Box body) {
        const ImVec2 at = ImGui::GetIO().MousePos;
        if (const std::optional<Pixel> pixel = place.pixel_at(at); mouse.clicks && pixel)
            go_to_pixel(state, *pixel);
        centre_ = {centre_.x - mouse.drag.x / place.zoom, centre_.y - mouse.drag.y / place.zoom};
        if (mouse.wheel == 0)
            return;
        // Whole powers of two keep all pixels the same size. What is under the mouse stays there.
        const float power = std::log2(place.zoom),
                    wanted = std::min(
                        std::exp2(mouse.wheel > 0 ? std::floor(power + 0.3F) + 1 : std::ceil(power - 0.3F) - 1),
                        px(64));
        zoom_ = wanted > fit_ ? std::optional(wanted) : std::nullopt;
        const float shift = 1 / place.zoom - 1 / wanted;
        centre_ = {centre_.x + (at.x - body.centre().x) * shift, centre_.y + (at.y - body.centre().y) * shift};
    }

    Layer layer_ = Layer::result;
    std::optional<size_t> channel_; // of a vector, which is otherwise a colour
    uint64_t values_asked_ = 0;
    std::optional<float> zoom_; // or else it fits
    float fit_ = 1;
    ImVec2 centre_; // in the frame's pixels, from its top left
    bool follows_ = false;
    std::optional<Pixel> last_pixel_;
    Contents contents_;
    Bitmap bitmap_;
};

}

std::unique_ptr<Panel> picture_panel() { return std::make_unique<PicturePanel>(); }

}
