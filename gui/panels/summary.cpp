// The profile's figures for the shader that is being shown.

#include "driver/timing/timing_text.hpp"
#include "driver/wording.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/activities.hpp"

#include <cmath>

namespace lanewise::gui {
namespace {

void draw_time(const State& state, Box& column) {
    const debugger::Profile& profile = *state.view().profile;
    Box row = column.cut_top(px(24));
    if (const std::optional<debugger::Cycle> earlier = state.analyses.earlier_cycles();
        earlier && *earlier != profile.cycles) {
        const bool is_faster = profile.cycles < *earlier;
        const double ratio = double(std::max(*earlier, profile.cycles)) / double(std::min(*earlier, profile.cycles));
        if (touch(row).hovers)
            tip(std::format("Before the last change it took {} cycles.", *earlier));
        tag(row, std::format("{:.2f}x {}", ratio, is_faster ? "faster" : "slower"),
            is_faster ? theme().good : theme().error, Align::right);
    }
    text(row, format_time(profile.report.figures), {theme().text, Font::bold});
}

// A place for each wave that a SIMD can hold: filled as far as the run keeps it, and crossed out past the limit.
void draw_occupancy(Box& column, const driver::ShaderTiming& shader, const sim::timing::Chip& chip) {
    Box row = column.cut_top(px(24));
    text(row.cut_left(px(86)), "Occupancy", {theme().text, Font::bold});
    const float pitch = std::floor(std::min(px(18), row.w / float(chip.waves_per_simd)));
    const auto mean = float(value_of(shader.figures, "mean_occupancy"));
    for (unsigned wave = 0; wave < chip.waves_per_simd; ++wave) {
        Box pip = row.cut_left(pitch).inset(1, px(6));
        fill(pip, theme().raised);
        if (wave >= shader.occupancy.waves_per_simd)
            hatch(pip, theme().error);
        fill(pip.cut_left(std::round(pip.w * std::clamp(mean - float(wave), 0.0F, 1.0F))), theme().active_lane);
    }
    paragraph(column, format_occupancy(shader, chip) + ".", {theme().muted});
}

void draw_share(Box& column, std::string_view name, double share) {
    Box row = column.cut_top(row_height());
    text(row.cut_left(px(86)), name, {theme().muted});
    text(row.cut_right(px(40)), driver::percent(share), {theme().text, Font::mono, Align::right});
    row = row.inset(0, px(5));
    fill(row, theme().raised);
    fill(row.cut_left(std::round(row.w * float(share))), theme().accent);
}

class SummaryPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        if (!has_profile(state, body))
            return;
        const driver::ShaderTiming& shader = *state.view().heat->shader;
        const driver::TimingReport& report = state.view().profile->report;
        scroller_.column(body, [&](Box& column) {
            draw_time(state, column);
            if (report.shaders.size() > 1)
                paragraph(column,
                          std::format("This {} shader takes {}.", name_of(shader.stage), format_time(shader.figures)),
                          {theme().muted});
            paragraph(column, std::format("Bottleneck: {}.", shader.bottleneck.text));
            draw_occupancy(column, shader, report.chip);
            heading(column, "A wave's time");
            draw_activity_bar(column.cut_top(px(16)).inset(0, px(3)), shader.activities);
            list_activities(column, shader.activities, 4);
            heading(column, "Busy");
            for (const auto& [name, key] : driver::busy_units) {
                if (value_of(shader.figures, key) >= 0.02)
                    draw_share(column, name, value_of(shader.figures, key));
            }
            heading(column, "Used");
            draw_share(column, "lanes", shader.statistics.lane_use());
            if (state.view().code().is_r600())
                draw_share(column, "slots", value_of(shader.figures, "slot_use"));
            if (const std::string rates = format_hit_rates(shader); !rates.empty())
                paragraph(column, std::format("Cache hits: {}.", rates), {theme().muted});
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> summary_panel() { return std::make_unique<SummaryPanel>(); }

}
