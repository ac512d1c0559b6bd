#include "driver/debugger/view/narration.hpp"
#include "gui/commands.hpp"
#include "gui/panels/panel.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

// All of the job's workgroups from left to right. Those before the present one have finished.
void draw_workgroup_strip(State& state, Box box) {
    const uint64_t count = state.view().debuggee->group_count(), now = state.view().now->moment.group;
    const auto edge = [&](uint64_t group) { return box.x + float(std::round(box.w * double(group) / double(count))); };
    fill(box, theme().inactive_lane);
    fill({box.x, box.y, edge(now) - box.x, box.h}, theme().faint);
    fill({std::min(edge(now), box.right() - px(3)), box.y - px(2), std::max(px(3), edge(now + 1) - edge(now)),
          box.h + px(4)},
         theme().accent);
    caption(box, "workgroups");
    const Touch mouse = touch(box.inset(0, -px(3)));
    if (!mouse.hovers)
        return;
    const uint64_t group =
        std::min(count - 1, uint64_t(double(ImGui::GetIO().MousePos.x - box.x) / box.w * double(count)));
    tip(state.view().debuggee->name_of(group));
    if (mouse.clicks)
        state.worker.post([group](Session& session) { session.go_to({group, 0, 0}); });
}

void draw_workgroup(State& state, Box& column) {
    const debugger::Debuggee& job = *state.view().debuggee;
    const uint64_t group = state.view().now->moment.group;
    Box row = column.cut_top(px(24));
    for (const auto& [name, which] :
         {std::pair("next-workgroup", Icon::right), std::pair("previous-workgroup", Icon::left)}) {
        if (icon_button(row.cut_right(px(24)), which, command(name).label, job.group_count() > 1))
            command(name).run(state);
    }
    const auto [x, y, z] = job.id_of(group);
    const debugger::Debuggee::Step& step = state.view().step();
    const std::string dispatch = job.steps().size() == 1 ? "" : std::format(" in step {}", step.index + 1);
    put(row, job.name_of(group), {theme().text, Font::bold}, px(4));
    text(row,
         step.draw ? std::format("of {}{}", step.group_count, dispatch)
                   : std::format("of {}, at ({}, {}, {}){}", job.group_count(), x, y, z, dispatch),
         {theme().muted});
    if (job.group_count() > 1)
        draw_workgroup_strip(state, column.cut_top(px(13)).inset(0, px(3)));
    column.cut_top(px(2));
}

void draw_wave(State& state, Box row, uint32_t index) {
    const Theme& t = theme();
    const View& view = state.view();
    const auto& [progress, exec] = view.now->waves[index];
    const bool is_followed = index == view.now->moment.wave, has_ended = progress.status == sim::WaveStatus::ended;
    const Touch mouse = touch(row);
    if (is_followed || mouse.hovers)
        fill(row, is_followed ? faded(t.current, 0.16F) : t.header, px(4));
    if (mouse.clicks && !is_followed)
        state.worker.post([index](Session& session) { session.pick_wave(index); });
    if (const Box mark = row.cut_left(px(20)); is_followed)
        icon(mark, Icon::pointer, t.current);
    text(row.cut_left(px(58)), std::format("Wave {}", index));
    const Colour colours[] = {t.good, t.in_flight, t.muted, t.error}; // by WaveStatus
    Box status = row.cut_left(px(90));
    tag(status, describe_status(*view.now, index), colours[size_t(progress.status)]);
    if (const Box bar = row.cut_right(row.w > px(200) ? px(72) : 0); !has_ended && bar.w > 0)
        lane_bar(bar.centred(px(64), px(10)), exec);
    const uint32_t line = view.code().lines[view.code().at(progress.pc).line].line;
    text(row, std::format("step {}{}", progress.steps, has_ended || line == 0 ? "" : std::format(", line {}", line)),
         {t.muted});
}

class WavesPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        scroller_.column(body, [&](Box& column) {
            draw_workgroup(state, column);
            for (uint32_t wave = 0; wave < state.view().now->waves.size(); ++wave)
                draw_wave(state, column.cut_top(px(20)), wave);
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> waves_panel() { return std::make_unique<WavesPanel>(); }

}
