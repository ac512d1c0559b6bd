// One pixel's history: its fragments, and their vertices.

#include "gui/panels/panel.hpp"

namespace lanewise::gui {
namespace {

using debugger::Fragment;

void draw_colour(const View& view, Box& column, const driver::Buffer& image, debugger::Pixel pixel) {
    if (pixel.x >= image.image->size[0] || pixel.row >= image.image->size[1])
        return;
    Box row = column.cut_top(px(22));
    const Box swatch = row.cut_left(px(18)).centred(px(18), px(18));
    fill(swatch, paint_image(*view.survey.memory, *image.image, {{pixel.x}, {pixel.row}})[0], px(3));
    outline(swatch, theme().border, px(3));
    row.cut_left(px(8));
    text(row, debugger::format_element(read_pixel(*view.survey.memory, image, pixel), image.image->format),
         {theme().text, Font::mono});
    if (const auto wanted = view.survey.is_complete
                                ? expected_instead(*view.debuggee, *view.survey.memory, image, pixel)
                                : std::nullopt)
        paragraph(column, std::format("The job expects {}.", debugger::format_element(*wanted, image.image->format)),
                  {theme().error});
}

void draw_fragment(State& state, Box& column, const Fragment& fragment, bool is_chosen) {
    const Theme& t = theme();
    const debugger::Debuggee& job = *state.view().debuggee;
    const auto fate = size_t(fate_of(fragment, job, state.view().survey));
    Box row;
    const Touch mouse = card(column, row, is_chosen);
    tag(row, std::array{"not yet run", "written", "discarded", "hidden"}[fate],
        std::array{t.muted, t.good, t.error, t.warning}[fate], Align::right);
    put(row, std::format("Primitive {}", fragment.triangle->primitive.id));
    if (job.step_of(fragment.group).draw->pipeline.depth)
        text(row, std::format("z {:.4g}", fragment.depth), {t.muted});
    if (mouse.hovers)
        tip(std::format("{}, lane {}, in step {} of the job. It faces {}.", job.name_of(fragment.group), fragment.lane,
                        job.step_of(fragment.group).index + 1, fragment.triangle->faces_front ? "front" : "back"));
    if (mouse.clicks)
        state.worker.post([group = fragment.group, lane = fragment.lane](Session& session) {
            session.go_to_fragment({group, lane});
        });
}

void draw_corner(State& state, Box& column, const debugger::Corner& corner) {
    const auto [x, y, z, w] = corner.position;
    Box row;
    const Touch mouse = card(column, row, corner.group == state.view().now->time.group && corner.lane == state.lane);
    put(row, std::format("Vertex {}", corner.id));
    text(row,
         corner.screen ? std::format("at {:.1f}, {:.1f}", (*corner.screen)[0], (*corner.screen)[1]) : "behind the eye",
         {theme().muted, Font::text, Align::right});
    if (mouse.hovers)
        tip(std::format("Instance {}. Its position is ({:g}, {:g}, {:g}, {:g}).", corner.instance, x, y, z, w));
    if (mouse.clicks)
        state.worker.post([corner](Session& session) { session.go_to_corner(corner); });
}

class PixelPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        if (!state.pixel)
            return notice(body, "Click in the picture to see a pixel's fragments and their vertices.");
        const driver::Buffer* image = state.shown_image();
        if (std::exchange(found_for_, std::pair(*state.pixel, image)) != std::pair(*state.pixel, image))
            fragments_ = fragments_at(*view.debuggee, image, *state.pixel);
        const Fragment* chosen = chosen_fragment(state);
        scroller_.column(body, [&](Box& column) {
            heading(column, std::format("Pixel {}, {}", state.pixel->x, state.pixel->row),
                    image ? "of " + image->name : "");
            if (image)
                draw_colour(view, column, *image, *state.pixel);
            heading(column, "Fragments",
                    fragments_.empty()       ? "none"
                    : fragments_.size() == 1 ? ""
                                             : "in the order of drawing");
            for (const Fragment& fragment : fragments_)
                draw_fragment(state, column, fragment, &fragment == chosen && view.now->pixels);
            const std::vector<debugger::Corner> corners =
                chosen ? corners_of(*chosen, *view.debuggee) : std::vector<debugger::Corner>();
            if (!corners.empty())
                heading(column, "Vertices");
            for (const debugger::Corner& corner : corners)
                draw_corner(state, column, corner);
        });
    }

    // The one that this lane shades, or whose vertex it does.
    const Fragment* chosen_fragment(const State& state) const {
        const auto is_here = [&](const auto& each) {
            return each.group == state.view().now->time.group && each.lane == state.lane;
        };
        const Fragment* chosen = nullptr;
        for (const Fragment& fragment : fragments_) {
            if (is_here(fragment) || (!state.view().now->pixels &&
                                      std::ranges::any_of(corners_of(fragment, *state.view().debuggee), is_here)))
                chosen = &fragment;
        }
        return chosen;
    }

    Scroller scroller_;
    std::optional<std::pair<debugger::Pixel, const driver::Buffer*>> found_for_;
    std::vector<Fragment> fragments_;
};

}

std::unique_ptr<Panel> pixel_panel() { return std::make_unique<PixelPanel>(); }

}
