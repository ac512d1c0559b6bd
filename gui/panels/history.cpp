// The wave's EXEC mask at each step, as a picture. A branch is two blocks that fit each other, a divergent loop thins
// out, and a waterfall is a staircase.
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::WaveHistory;

class HistoryPanel final : public Panel {
    void follow(State& state) override {
        follows_ = !is_scrubbing_ || !state.view().wave_history().at(uint64_t(first_step_));
    }

    void draw(State& state, Box body, Box tools) override {
        const View& view = state.view();
        const WaveHistory& history = view.wave_history();
        if (history.samples.empty())
            return notice(body, "This wave does not run near this time.");
        body = body.inset(px(6), px(2));
        Box labels = body.cut_left(px(44));
        lines_ = body.cut_top(px(14));
        lane_height_ = body.h / wave_size;
        lane_height_ = std::floor(lane_height_) >= 0.8F * lane_height_ ? std::floor(lane_height_) : lane_height_;
        plot_ = body.cut_top(std::round(lane_height_ * wave_size));
        draw_labels(labels, view.code().has_lines());
        fit(view);
        draw_tools(history, tools);
        const Clip clip({plot_.x - px(5), lines_.y, plot_.w + px(10), plot_.bottom() - lines_.y});
        fill({plot_.x, plot_.y, x_of(history.end_step()) - plot_.x, plot_.h}, theme().inactive_lane);
        draw_stretches(state);
        draw_grid();
        const float now = x_of(view.now->moment.step);
        if (const double offset = double(view.now->moment.step) - first_step_;
            offset >= 0 && offset <= steps_in_view() + 1) {
            fill({now - px(1), plot_.y - px(3), px(2), plot_.h + px(3)}, theme().current);
            triangle({now - px(5), plot_.y - px(6)}, {now + px(5), plot_.y - px(6)}, {now, plot_.y}, theme().current);
        }
        caption(plot_, "picture");
        use_mouse(state);
    }

    void draw_labels(Box box, bool has_lines) const {
        const Pen pen{theme().faint, Font::small, Align::right};
        box.cut_right(px(6));
        text(box.cut_top(lines_.h), has_lines ? "line" : "", pen);
        box.h = plot_.h;
        text(box.cut_top(px(12)), "lane 0", pen);
        text(box.cut_bottom(px(12)), "63", pen);
    }

    double steps_in_view() const { return plot_.w / pitch_; }
    double step_at(float x) const { return first_step_ + (x - plot_.x) / pitch_; }
    float x_of(uint64_t step) const {
        return plot_.x + float(std::round(std::clamp<double>((double(step) - first_step_) * pitch_, 0, plot_.w)));
    }

    // Unless the user has zoomed, a short run fills the width and a long one shows the part near the present.
    void fit(const View& view) {
        const WaveHistory& history = view.wave_history();
        const double whole = plot_.w / double(history.samples.size());
        pitch_ = std::max(whole, chosen_pitch_ ? std::min<double>(*chosen_pitch_, px(40)) : whole >= 1 ? whole : px(2));
        const auto now = double(view.now->moment.step);
        if (follows_ && (now < first_step_ + 0.1 * steps_in_view() || now > first_step_ + 0.9 * steps_in_view()))
            first_step_ = now - steps_in_view() / 2;
        follows_ = false;
        first_step_ =
            std::max(std::min(first_step_, double(history.end_step()) - steps_in_view()), double(history.first_step));
    }

    void draw_tools(const WaveHistory& history, Box tools) {
        for (const bool zooms_in : {true, false}) {
            if (button(tools.cut_right(px(24)), zooms_in ? "+" : "-")) {
                chosen_pitch_ = pitch_ * (zooms_in ? 2 : 0.5);
                follows_ = true;
            }
            tools.cut_right(px(4));
        }
        text(tools,
             std::format("steps {:.0f} to {:.0f}{}", first_step_, first_step_ + steps_in_view(),
                         history.reaches_end ? std::format(" of {}", history.end_step()) : ""),
             {theme().muted});
    }

    // A stretch is of steps that look the same. Where several share a pixel, the first stands for them.
    void draw_stretches(const State& state) const {
        const View& view = state.view();
        const WaveHistory& history = view.wave_history();
        const auto stride = uint64_t(std::max(1.0, 1 / pitch_));
        const uint64_t end = std::min(history.end_step(), uint64_t(first_step_ + steps_in_view()) + 1);
        const auto look = [&](uint64_t step) {
            return std::tuple(view.code().instructions[history.at(step)->instruction].line, history.at(step)->exec,
                              step >= view.now->moment.step);
        };
        for (uint64_t start = uint64_t(first_step_), line_start = start, next = start; start < end; start = next) {
            const auto [line, lanes, is_future] = look(start);
            while (next < end && look(next) == look(start))
                next += stride;
            const bool is_lit = line != 0 && line == state.asked.lit_line;
            const Colour colour = line_colour(view.code().lines[line].line);
            draw_lanes(x_of(start), x_of(std::min(next, end)), lanes,
                       is_lit ? mixed(colour, theme().text, 0.5F)
                              : mixed(colour, theme().inactive_lane, is_future ? 0.62F : 0.12F));
            if (next < end && std::get<0>(look(next)) == line)
                continue;
            const Box label{x_of(line_start), lines_.y, x_of(std::min(next, end)) - x_of(line_start), lines_.h};
            if (const std::string number = std::to_string(view.code().lines[line].line);
                line != 0 && width_of(number, Font::small) + px(2) <= label.w)
                text(label, number, {colour, Font::small, Align::centre});
            line_start = next;
        }
    }

    // Between steps, where they are wide enough to be told apart, and between the wave's quarters.
    void draw_grid() const {
        for (auto step = uint64_t(first_step_) + 1; pitch_ >= px(8) && double(step) < first_step_ + steps_in_view();
             ++step)
            fill({x_of(step), plot_.y, 1, plot_.h}, theme().panel);
        for (unsigned lane = wave_size / 4; lane < wave_size; lane += wave_size / 4)
            fill({plot_.x, plot_.y + std::round(float(lane) * lane_height_), plot_.w, 1}, faded(theme().panel, 0.35F));
    }

    void draw_lanes(float left, float right, LaneMask lanes, Colour colour) const {
        while (lanes != 0) {
            const int first = std::countr_zero(lanes), end = first + std::countr_one(lanes >> first);
            const float top = std::round(float(first) * lane_height_);
            fill({left, plot_.y + top, right - left, std::round(float(end) * lane_height_) - top}, colour);
            lanes &= debugger::all_lanes << (end - 1) << 1;
        }
    }

    void use_mouse(State& state) {
        const View& view = state.view();
        const WaveHistory& history = view.wave_history();
        const ImGuiIO& io = ImGui::GetIO();
        is_scrubbing_ = is_dragged("history", plot_);
        if (!is_scrubbing_ && !ImGui::IsItemHovered())
            return;
        const float x = std::clamp(io.MousePos.x, plot_.x, plot_.right() - 1);
        const uint64_t step = std::clamp(uint64_t(step_at(x)), history.first_step, history.end_step() - 1);
        if (io.MouseWheel != 0 && !io.KeyShift) {
            chosen_pitch_ = std::min<double>(pitch_ * std::pow(1.4, io.MouseWheel), px(40));
            first_step_ = step_at(x) - (x - plot_.x) / *chosen_pitch_;
        }
        first_step_ += (io.MouseWheelH - (io.KeyShift ? io.MouseWheel : 0)) * steps_in_view() / 8;
        const debugger::Moment moment{view.now->moment.group, view.now->moment.wave, step};
        if (ImGui::IsItemActivated() || (is_scrubbing_ && !state.status.is_busy && moment != view.now->moment))
            state.worker.post([moment](Session& session) { session.go_to(moment); });
        const Instruction& instruction = view.code().instructions[history.at(step)->instruction];
        state.asking.lit_line = instruction.line;
        outline({x_of(step), plot_.y, std::max(px(2), x_of(step + 1) - x_of(step)), plot_.h}, theme().text);
        tip(std::format("Step {}: {} at {}, with {}.", step, instruction.mnemonic(),
                        location_of(view.code(), instruction), debugger::format_lanes(history.at(step)->exec)));
    }

    Box lines_;
    Box plot_;
    float lane_height_ = 1;
    double first_step_ = 0;
    double pitch_ = 1; // pixels for a step
    std::optional<double> chosen_pitch_;
    bool follows_ = true;
    bool is_scrubbing_ = false;
};

}

std::unique_ptr<Panel> history_panel() { return std::make_unique<HistoryPanel>(); }

}
