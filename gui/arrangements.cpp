#include "gui/arrangements.hpp"

#include <algorithm>

namespace lanewise::gui {
namespace {

Pane tabs(std::vector<std::string_view> panels) { return {.panels = std::move(panels)}; }
Pane beside(std::string name, float share, Pane left, Pane right) {
    return {std::move(name), {}, {std::move(left), std::move(right)}, true, share};
}
Pane above(std::string name, float share, Pane top, Pane bottom) {
    return {std::move(name), {}, {std::move(top), std::move(bottom)}, false, share};
}

// The lanes get the whole width, since there are 64 of them.
Pane arrangement(const std::string& name, float upper_share, float listings_share, float main_share, Pane side) {
    Pane listings = beside(name + "_source", 0.49F, tabs({"source"}), tabs({"code"}));
    Pane main = above(name + "_listings", listings_share, std::move(listings), tabs({"history"}));
    return above(name + "_lanes", upper_share, beside(name + "_side", main_share, std::move(main), std::move(side)),
                 tabs({"lanes"}));
}

Pane low(Pane side) { return arrangement("low", 0.635F, 0.725F, 0.675F, std::move(side)); }
Pane tall(Pane side) { return arrangement("tall", 0.65F, 0.72F, 0.71F, std::move(side)); }

// The two machines differ only at the side, where an R600 group needs more room than SI's waits do.
Pane for_stepping(bool is_tall, bool is_r600) {
    if (!is_tall && is_r600)
        return low(tabs({"group", "stack", "waves", "memory", "findings", "breakpoints"}));
    if (!is_tall)
        return low(above("low_waits", 0.605F, tabs({"waits", "memory", "access", "findings", "breakpoints"}),
                         tabs({"waves"})));
    if (is_r600)
        return tall(above("tall_group", 0.62F, tabs({"group", "findings", "breakpoints"}),
                          tabs({"memory", "access", "stack", "waves"})));
    return tall(above("tall_waits", 0.38F, tabs({"waits", "findings", "breakpoints"}),
                      above("tall_memory", 0.55F, tabs({"memory", "access"}), tabs({"waves"}))));
}

Pane for_pixels(bool is_tall) {
    if (!is_tall)
        return above("low_pixels", 0.6F,
                     beside("low_picture", 0.305F, tabs({"picture"}),
                            beside("low_pixel", 0.645F, tabs({"source", "code"}),
                                   tabs({"pixel", "quads", "sample", "findings"}))),
                     tabs({"lanes"}));
    Pane listings = above("tall_pixel_source", 0.55F, tabs({"source"}), tabs({"code"}));
    Pane side = above("tall_quads", 0.4F, tabs({"quads"}), tabs({"pixel", "sample", "findings"}));
    return above("tall_pixels", 0.66F,
                 beside("tall_picture", 0.38F, tabs({"picture"}),
                        beside("tall_pixel", 0.67F, std::move(listings), std::move(side))),
                 tabs({"lanes"}));
}

Pane for_profiling(bool is_tall) {
    const std::string size = is_tall ? "tall" : "low";
    Pane listings = beside(size + "_hot_source", 0.5F, tabs({"source"}), tabs({"code"}));
    Pane main = above(size + "_timeline", 0.55F, std::move(listings), tabs({"timeline", "lanes"}));
    Pane side = is_tall ? above("tall_summary", 0.4F, tabs({"summary", "findings"}),
                                above("tall_access", 0.36F, tabs({"waits"}), tabs({"access"})))
                        : above("low_summary", 0.55F, tabs({"summary", "findings"}), tabs({"waits", "access"}));
    return beside(size + "_profile", is_tall ? 0.78F : 0.75F, std::move(main), std::move(side));
}

Pane for_compiler(bool is_tall) {
    const std::string size = is_tall ? "tall" : "low";
    Pane listings = beside(size + "_changes", 0.47F, tabs({"changes", "other"}), tabs({"code"}));
    Pane below = is_tall ? beside("tall_plan", 0.34F, tabs({"source"}),
                                  beside("tall_why", 0.52F, tabs({"masks"}), tabs({"why", "findings"})))
                         : beside("low_plan", 0.47F, tabs({"source"}), tabs({"masks", "why", "findings"}));
    return beside(size + "_passes", is_tall ? 0.16F : 0.225F, tabs({"passes"}),
                  above(size + "_compiler", 0.6F, std::move(listings), std::move(below)));
}

// A lesson's stop names its own panels. Those that need the width go at the bottom, EXEC over time under the listings,
// and of the rest two stand side by side and any more above one another.
Pane for_stop(const course::Focus& focus) {
    std::vector<std::string_view> upper, middle, wide;
    for (const std::string& each : focus.panels) {
        const std::string_view name = panel_kind(each).name;
        (name == "lanes" || name == "timeline" ? wide : name == "history" ? middle : upper).push_back(name);
    }
    if (focus.panels.empty())
        wide = {"lanes"};
    if (upper.empty())
        upper = {"source", "code"};
    Pane main = tabs({upper.back()});
    if (upper.size() > 2)
        main = above("stop_side", 0.5F, tabs({upper[1]}), tabs({upper.begin() + 2, upper.end()}));
    if (upper.size() > 1)
        main = upper[0] == "passes" ? beside("stop_passes", 0.32F, tabs({upper[0]}), std::move(main))
                                    : beside("stop_panels", 0.48F, tabs({upper[0]}), std::move(main));
    if (!middle.empty())
        main = above("stop_history", 0.7F, std::move(main), tabs(middle));
    Pane top = beside("stop_text", 0.31F, tabs({"lesson"}), std::move(main));
    return wide.empty() ? top : above("stop_lanes", 0.66F, std::move(top), tabs(wide));
}

Pane arrangement_for(Purpose purpose, Box box, const Code& code) {
    const bool is_tall = box.h >= px(820);
    switch (purpose) {
    case Purpose::pixels: return for_pixels(is_tall);
    case Purpose::profile: return for_profiling(is_tall);
    case Purpose::compiler: return for_compiler(is_tall);
    default: return for_stepping(is_tall, code.is_r600());
    }
}

bool has_panel(const Pane& pane, std::string_view name) {
    return std::ranges::contains(pane.panels, name) ||
           std::ranges::any_of(pane.halves, [&](const Pane& half) { return has_panel(half, name); });
}

}

Pane present_arrangement(const State& state, Box box) {
    if (state.tour && state.tour->arranges)
        return for_stop(state.tour->stop().focus);
    Pane usual = arrangement_for(state.purpose, box, state.view().code());
    return state.tour ? beside("beside_lesson", 0.22F, tabs({"lesson"}), std::move(usual)) : usual;
}

void make_room_for(State& state, std::string_view panel, Box box) {
    if (has_panel(present_arrangement(state, box), panel))
        return;
    for (const Purpose purpose : {state.purpose, Purpose::step, Purpose::pixels, Purpose::profile, Purpose::compiler}) {
        if (has_panel(arrangement_for(purpose, box, state.view().code()), panel))
            return state.arrange_for(purpose);
    }
}

}
