// The chip's waves through time. Above them, a strip sums up the whole run and shows which part is in view.

#include "driver/debugger/view/narration.hpp"
#include "gui/commands.hpp"
#include "gui/kit/bitmap.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/activities.hpp"
#include "gui/parts/listing.hpp"

#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::Cycle;
using debugger::Profile;
using debugger::WaveTrace;

constexpr std::array<std::string_view, 2> height_names{"One unit", "All"};
constexpr size_t stretches_in_frame = 400'000; // that painting may look at, to keep within a frame's time

struct Row {
    const Profile::Track* track;
    Box box;
};

Profile::Colours colours() {
    Profile::Colours all{.idle = theme().panel};
    for (size_t index = 0; index < all.activities.size(); ++index)
        all.activities[Activity(index)] = colour_of(Activity(index));
    return all;
}

// Stacked from the bottom, by the number of waves.
std::vector<Colour> paint_overview(const Profile& profile, size_t height) {
    float most = 1e-6F;
    for (const auto& bin : profile.overview)
        most = std::max(most, bin.sum());
    std::vector<Colour> pixels(height * profile.overview.size(), theme().header);
    for (size_t x = 0; x < profile.overview.size(); ++x) {
        float below = 0;
        for (size_t y = 0, activity = 0; activity < size_t(Activity::count); ++activity) {
            below += profile.overview[x][Activity(activity)];
            for (; y < height && float(y) + 0.5F < below / most * float(height); ++y)
                pixels[(height - 1 - y) * profile.overview.size() + x] = colour_of(Activity(activity));
        }
    }
    return pixels;
}

const Code& code_of(const View& view, const WaveTrace& wave) { return *view.debuggee->step_of(wave.group).code; }

void stretch_tip(const View& view, const WaveTrace& wave, Cycle cycle) {
    tip(px(340), [&](Box& column) {
        const sim::timing::Stretch stretch = wave.stretch_at(cycle);
        const Code& code = code_of(view, wave);
        const Instruction& instruction = code.at(view.profile->address_at(wave, stretch.step));
        Box title = column.cut_top(px(20));
        fill(title.cut_left(px(9)).centred(px(9), px(9)), colour_of(stretch.activity), px(2));
        title.cut_left(px(6));
        text(title,
             std::format("It {}, for {} cycles", debugger::describe(stretch.activity), stretch.end - stretch.start));
        paragraph(column, std::format("{} at {}", instruction.mnemonic(), location_of(code, instruction)),
                  {theme().text, Font::mono});
        paragraph(column,
                  describe_moment(*view.debuggee, {wave.group, wave.seat.wave, stretch.step}, ", ") +
                      std::format(", cycle {}", cycle),
                  {theme().muted});
    });
}

class TimelinePanel final : public Panel {
    void follow(State& /*state*/) override { follows_ = true; }

    void draw(State& state, Box body, Box tools) override {
        if (!has_profile(state, body))
            return;
        const View& view = state.view();
        const bool is_new = std::exchange(profile_, view.profile) != view.profile;
        body = body.inset(px(6), px(4));
        Box labels = body.cut_left(px(view.code().is_r600() ? 62 : 100));
        const Box overview = body.cut_top(px(24)), ruler = body.cut_top(px(18));
        text(labels.cut_top(overview.h), "whole run", {theme().faint, Font::small});
        text(labels.cut_top(ruler.h), "cycle", {theme().faint, Font::small});
        plot_ = body;
        if (is_new)
            start(body.h);
        draw_tools(state, tools);
        keep_in_view(view);
        draw_overview(overview, is_new);
        draw_ruler(ruler);
        const std::vector<Row> rows = lay_out(view, labels);
        const Clip clip({plot_.x, ruler.y, plot_.w, plot_.bottom() - ruler.y});
        {
            const Clip inner(plot_);
            paint(rows, is_new);
            for (const Row& row : rows)
                mark_waves(view, row);
        }
        if (view.clock) {
            const float x = x_of(double(view.clock->cycle));
            fill({x, plot_.y - px(3), px(1), plot_.h + px(3)}, theme().current);
            triangle({x - px(4), plot_.y - px(6)}, {x + px(5), plot_.y - px(6)}, {x + px(1) / 2, plot_.y},
                     theme().current);
        }
        caption(plot_, "waves");
        use_mouse(state, rows);
    }

    double length() const { return double(std::max<Cycle>(profile_->traced_cycles, 1)); }
    float x_of(double cycle) const {
        return plot_.x + float(std::round(std::clamp((cycle - first_) / span_, -0.1, 1.1) * plot_.w));
    }
    double cycle_at(float x) const { return first_ + (x - plot_.x) / plot_.w * span_; }

    void start(float height) {
        first_ = 0;
        span_ = length();
        shows_all_ = float(profile_->tracks.size()) * px(4) <= height;
        follows_ = true;
    }

    void keep_in_view(const View& view) {
        span_ = std::clamp(span_, std::min(length(), double(plot_.w / px(16))), length());
        if (const double now = view.clock ? double(view.clock->cycle) : first_;
            follows_ && (now < first_ || now > first_ + span_))
            first_ = now - span_ / 2;
        first_ = std::clamp(first_, 0.0, length() - span_);
    }

    void draw_tools(State& state, Box tools) {
        for (const auto& [name, which] :
             {std::pair("event", Icon::run), std::pair("cycle", Icon::step), std::pair("cycle-back", Icon::step_back),
              std::pair("event-back", Icon::run_back)}) {
            const Command& step = command(name);
            if (icon_button(tools.cut_right(px(24)), which, std::format("{} ({})", step.label, step.key_names()),
                            step.is_enabled(state)))
                step.run(state);
        }
        tools.cut_right(px(8));
        if (const auto picked = choice(tools.cut_right(choice_width(height_names)), height_names, shows_all_)) {
            shows_all_ = *picked == 1;
            follows_ = true;
        }
        if (profile_->traced_cycles < profile_->cycles)
            tag(tools, std::format("first {}% only", 100 * profile_->traced_cycles / profile_->cycles),
                theme().warning);
        draw_activity_legend(tools);
    }

    void draw_overview(Box box, bool is_new) {
        if (std::exchange(overview_ground_, theme().header) != theme().header || is_new)
            overview_.set(paint_overview(*profile_, size_t(box.h)), Profile::overview_bins);
        overview_.draw(box);
        if (is_dragged("overview", box))
            first_ =
                std::clamp((ImGui::GetIO().MousePos.x - box.x) / box.w * length() - span_ / 2, 0.0, length() - span_);
        if (span_ >= length())
            return;
        const Box shown{box.x + std::floor(box.w * float(first_ / length())), box.y,
                        std::max(px(3), std::round(box.w * float(span_ / length()))), box.h};
        fill({box.x, box.y, shown.x - box.x, box.h}, faded(theme().panel, 0.55F));
        fill({shown.right(), box.y, box.right() - shown.right(), box.h}, faded(theme().panel, 0.55F));
        outline(shown, theme().text);
    }

    void draw_ruler(Box box) const {
        const double least = std::max(1.0, span_ * px(80) / box.w), power = std::pow(10, std::floor(std::log10(least)));
        const double step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
        const Clip clip(box);
        for (double cycle = std::ceil(first_ / step) * step; cycle < first_ + span_; cycle += step) {
            fill({x_of(cycle), box.bottom() - px(5), 1, px(5)}, theme().faint);
            glyphs({x_of(cycle) + px(4), box.y, px(80), box.h}, std::format("{:.0f}", cycle),
                   {theme().muted, Font::small});
        }
    }

    // Returns the rows that are in view, and labels them. Of tracks that share a pixel, the busiest stands for all.
    std::vector<Row> lay_out(const View& view, Box labels) {
        const std::vector<Profile::Track>& tracks = profile_->tracks;
        const auto in_first_unit = float(std::ranges::count(tracks, 0U, &Profile::Track::unit));
        const float wanted = (plot_.h - px(14)) / (shows_all_ ? float(tracks.size()) : in_first_unit);
        const float height = wanted >= 2 ? std::min(std::floor(wanted), px(18)) : wanted, gap = height >= 3 ? px(2) : 0;
        std::vector<float> tops{0};
        for (size_t index = 0; index < tracks.size(); ++index) {
            const Profile::Track &here = tracks[index], &next = tracks[std::min(index + 1, tracks.size() - 1)];
            tops.push_back(tops.back() + height +
                           (next.unit != here.unit   ? 2 * gap
                            : next.simd != here.simd ? gap
                                                     : 0));
            if (follows_ && view.clock && here.at(view.clock->wave->start) == view.clock->wave &&
                (tops[index] < scroller_.y() || tops[index] + height > scroller_.y() + plot_.h))
                scroller_.reveal_y(tops[index], height);
        }
        follows_ = false;
        labels = scroller_.frame(labels.inset(px(1), 0), 0, tops.back());
        const Clip clip(labels);
        std::vector<Row> rows;
        const Profile::Track* busiest = nullptr;
        float unit_room = -px(100), simd_room = -px(100); // where the last of each kind of label ends
        for (size_t index = 0; index < tracks.size(); ++index) {
            const float top = std::round(plot_.y + tops[index] - scroller_.y()),
                        bottom = std::round(plot_.y + tops[index] + height - scroller_.y());
            busiest = !busiest || tracks[index].busy > busiest->busy ? &tracks[index] : busiest;
            if (bottom == top)
                continue;
            const Profile::Track& track = *std::exchange(busiest, nullptr);
            if (bottom <= plot_.y || top >= plot_.bottom())
                continue;
            const bool starts_unit = rows.empty() || rows.back().track->unit != track.unit;
            if (starts_unit && top >= unit_room)
                text({labels.x, (unit_room = std::max(top, plot_.y) + px(13)) - px(13), labels.w, px(13)},
                     std::format("CU {}", track.unit), {theme().text, Font::small});
            if ((starts_unit || rows.back().track->simd != track.simd) && top >= simd_room && height >= 3 &&
                profile_->report.chip.simds_per_unit() > 1)
                text({labels.x, (simd_room = std::max(top, plot_.y) + px(13)) - px(13), labels.w - px(4), px(13)},
                     std::format("SIMD {}", track.simd), {theme().muted, Font::small, Align::right});
            rows.push_back({&track, {plot_.x, top, plot_.w, bottom - top - (height >= 4 ? 1 : 0)}});
        }
        return rows;
    }

    void paint(const std::vector<Row>& rows, bool is_new) {
        const auto columns = size_t(std::clamp(
            std::min<double>(plot_.w, double(stretches_in_frame) / 4 / double(rows.size() + 1)), 1.0, 4096.0));
        std::vector<const Profile::Track*> tracks;
        for (const Row& row : rows)
            tracks.push_back(row.track);
        if (Painted wanted{first_, span_, columns, theme().panel, std::move(tracks)}; is_new || wanted != painted_) {
            const auto samples =
                unsigned(std::clamp<size_t>(stretches_in_frame / (columns * (rows.size() + 1)), 4, 32));
            const Profile::Colours palette = colours();
            std::vector<Colour> pixels(columns * rows.size());
            for (size_t index = 0; index < rows.size(); ++index)
                Profile::paint(*rows[index].track, first_, span_ / double(columns), samples, palette,
                               std::span(pixels).subspan(index * columns, columns));
            bitmap_.set(pixels, columns);
            painted_ = std::move(wanted);
        }
        for (size_t index = 0; index < rows.size(); ++index)
            bitmap_.draw_rows(rows[index].box, index, 1);
    }

    // Frames the wave that is followed, and parts those that are wide enough to tell apart.
    void mark_waves(const View& view, const Row& row) const {
        const std::vector<const WaveTrace*>& waves = row.track->waves;
        const auto first = std::ranges::upper_bound(waves, Cycle(first_), {}, &WaveTrace::end),
                   end = std::ranges::upper_bound(waves, Cycle(first_ + span_), {}, &WaveTrace::start);
        for (auto wave = first; wave < end && row.box.h >= 3 && float(end - first) * px(24) < plot_.w; ++wave) {
            fill({x_of(double((*wave)->start)), row.box.y, 1, row.box.h}, theme().panel);
            if (row.box.h >= px(13) && span_ < 2 * plot_.w)
                name_instructions(view, **wave, row.box);
        }
        if (const WaveTrace* wave = view.clock ? view.clock->wave : nullptr;
            wave && row.track->at(wave->start) == wave) {
            const float left = x_of(double(wave->start));
            const Box box{left, row.box.y, std::max(px(2), x_of(double(wave->end)) - left), row.box.h};
            outline(box.inset(-1, -1), theme().text);
            caption(box, "this wave");
            const ImVec2 now{x_of(double(view.clock->cycle)) + 0.5F, box.centre().y};
            ImGui::GetWindowDrawList()->AddCircleFilled(now, px(5), theme().window);
            ImGui::GetWindowDrawList()->AddCircleFilled(now, px(3), theme().text);
        }
    }

    // Where there is room, each stretch has the instruction that it issues or waits at.
    void name_instructions(const View& view, const WaveTrace& wave, Box row) const {
        for (Cycle cycle = std::max(wave.start, Cycle(first_)); cycle < wave.end && double(cycle) < first_ + span_;) {
            const sim::timing::Stretch stretch = wave.stretch_at(cycle);
            const float left = std::max(plot_.x, x_of(double(stretch.start)));
            const Box box{left + px(3), row.y, x_of(double(stretch.end)) - left - px(4), row.h};
            if (span_ * px(2) < plot_.w)
                fill({left, row.y, 1, row.h}, faded(theme().panel, 0.5F));
            const std::string_view name =
                box.w > px(40) ? code_of(view, wave).at(view.profile->address_at(wave, stretch.step)).mnemonic() : "";
            if (width_of(name, Font::small) <= box.w)
                glyphs(box, name, {legible_on(colour_of(stretch.activity)), Font::small});
            cycle = stretch.end;
        }
    }

    void use_mouse(State& state, const std::vector<Row>& rows) {
        const Grip mouse = grip("timeline", plot_);
        const ImVec2 at = ImGui::GetIO().MousePos;
        const double pointed = cycle_at(at.x);
        first_ -= mouse.drag.x / plot_.w * span_;
        scroller_.scroll_by(-mouse.drag.y);
        if (mouse.wheel != 0) {
            span_ =
                std::clamp(span_ / std::pow(1.6, mouse.wheel), std::min(length(), double(plot_.w / px(16))), length());
            first_ = pointed - (at.x - plot_.x) / plot_.w * span_;
        }
        const auto row = std::ranges::find_if(rows, [&](const Row& each) { return at.y <= each.box.bottom(); });
        const auto cycle = Cycle(std::max(pointed, 0.0));
        const WaveTrace* wave = (mouse.hovers || mouse.clicks) && row != rows.end() ? row->track->at(cycle) : nullptr;
        if (!wave)
            return;
        stretch_tip(state.view(), *wave, cycle);
        if (mouse.clicks)
            state.worker.post([group = wave->group, number = wave->seat.wave, cycle](Session& session) {
                session.go_to_cycle(group, number, cycle);
            });
    }

    struct Painted {
        double first = 0;
        double span = 0;
        size_t columns = 0;
        Colour ground = 0;
        std::vector<const Profile::Track*> tracks;

        bool operator==(const Painted&) const = default;
    };

    std::shared_ptr<const Profile> profile_;
    Box plot_;
    double first_ = 0; // these two are the cycles in view
    double span_ = 1;
    bool shows_all_ = false;
    bool follows_ = true;
    Scroller scroller_;
    Painted painted_;
    Bitmap bitmap_;
    Bitmap overview_;
    Colour overview_ground_ = 0;
};

}

std::unique_ptr<Panel> timeline_panel() { return std::make_unique<TimelinePanel>(); }

}
