#include "gui/panels/panel.hpp"

#include <algorithm>

namespace lanewise::gui {
namespace {

size_t problems(const View& view) { return view.survey.findings.size() + view.survey.failures.size(); }
size_t traps(const View& view) { return view.traps.list.size(); }

constexpr PanelKind kinds[] = {
    {"source", "Source", source_panel, nullptr,
     "Each line has a colour, which its machine code shares. The bar on its right shows the lanes that last ran it. "
     "Click in the margin for a breakpoint."},
    {"code", "Machine code", code_panel, nullptr,
     "What the GPU runs. Rest the mouse on an instruction for its meaning, operands and encoding."},
    {"history", "EXEC over time", history_panel, nullptr,
     "Time runs to the right, and lane 0 is at the top. A lane is drawn, in its source line's colour, while it is "
     "active. Click to go to a step; the wheel zooms."},
    {"lanes", "Lanes", lanes_panel, nullptr,
     "Every variable and register, in each of the wave's 64 lanes. Right-click a value to ask who wrote it, to watch "
     "it or to edit it."},
    {"waits", "Waits", waits_panel, nullptr,
     "Memory operations finish long after they start. Three counters say how many are in flight, and s_waitcnt waits "
     "for them to fall."},
    {"group", "Group", group_panel, nullptr,
     "Up to five ALU instructions that issue together, and how they get their operands."},
    {"stack", "Stack", stack_panel, nullptr, "R600 saves the active lanes on a stack at each branch and loop."},
    {"waves", "Waves", waves_panel, nullptr, "The workgroup's waves. Click one to follow it."},
    {"memory", "Memory", memory_panel, nullptr,
     "The job's buffers and the workgroup's LDS, by the shader's own types."},
    {"findings", "Findings", findings_panel, problems,
     "The hardware rules that the whole run breaks, and whether its results are those expected."},
    {"breakpoints", "Breakpoints", breakpoints_panel, traps, "What stops a run, in either direction."},
    {"picture", "Picture", picture_panel, nullptr,
     "Click a pixel to debug it. The wheel zooms, and dragging moves the picture.", true},
    {"quads", "Quads", quads_panel, nullptr,
     "A pixel wave is 16 quads of 2 by 2 pixels. Derivatives are differences within a quad, so its lanes outside the "
     "triangle run too, as helpers."},
    {"pixel", "Pixel", pixel_panel, nullptr,
     "Every fragment that is shaded for this pixel, and its primitive's vertices. Click one to debug it."},
    {"sample", "Sample", sample_panel, nullptr,
     "What the texture unit does for the selected lane, at the next lookup or else the nearest."},
    {"timeline", "Timeline", timeline_panel, nullptr,
     "A row for each of the chip's places for a wave. Click to go to that wave and cycle. The wheel zooms, and "
     "dragging moves.",
     true},
    {"summary", "Profile", summary_panel, nullptr,
     "What the optimised code takes on the chip, and what holds it back."},
    {"access", "Access", access_panel, nullptr,
     "The banks or cache lines that the next access to memory reaches, or else the nearest."},
    {"passes", "Passes", passes_panel, nullptr,
     "The compiler's passes, with the lines that each adds and removes. Click a name for its changes, or a tick to do "
     "without it.",
     true},
    {"changes", "Changes", changes_panel, nullptr, "The code after the chosen pass, with what that pass did to it."},
    {"other", "Other machine", other_panel, nullptr, "The same shader, compiled for another chip."},
    {"masks", "Mask plan", masks_panel, nullptr,
     "Each branch that lanes may disagree at makes masks from an earlier one. The bars show the lanes that each last "
     "held."},
    {"why", "Why", why_panel, nullptr,
     "The instructions that are there for the machine's sake, with the compiler's reasons."},
    {"lesson", "Lesson", lesson_panel, nullptr,
     "Each stop takes the debugger to one moment. You can step on from there, and come back.", true},
};

static_assert(std::ranges::equal(kinds, course::panel_names, {}, &PanelKind::name));

}

Box draw_pane_frame(Box& box) {
    fill(box, theme().panel, px(5));
    const Box bar = box.cut_top(px(26));
    ImGui::GetWindowDrawList()->AddRectFilled({bar.x, bar.y}, {bar.right(), bar.bottom()}, theme().header, px(5),
                                              ImDrawFlags_RoundCornersTop);
    return bar;
}

bool is_ready(const debugger::AnyTask& task, Box box, std::string_view doing) {
    if (!task.is_done())
        notice(box, task.groups_done() == 0 ? std::format("{}…", doing)
                                            : std::format("{}: {} workgroups so far…", doing, task.groups_done()));
    else if (!task.problem().empty())
        notice(box, std::format("{} failed: {}.", doing, with_quotes(task.problem())));
    else
        return true;
    return false;
}

bool has_profile(State& state, Box box) {
    const View& view = state.view();
    if (!is_ready(state.analyses.profile(), box, "Timing the run") || view.profile || !view.was_given_profile)
        return view.profile != nullptr;
    notice(box, view.edit_count != 0 ? "The profile is of the run with no edits. Ctrl+Z undoes them."
                                     : "Profiles are of the optimised code. Choose “Optimised” to see this one.");
    return false;
}

const PanelKind& panel_kind(std::string_view name) {
    for (const PanelKind& kind : kinds) {
        if (kind.name == name)
            return kind;
    }
    driver::fail_unknown({}, "panel", name, course::panel_names);
}

}
