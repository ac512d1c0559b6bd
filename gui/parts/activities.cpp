#include "gui/parts/activities.hpp"

#include "driver/wording.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

// In the order of Theme::waits.
enum Family : uint8_t { issuing, queueing, sequencing, memory, constants, lds, exporting, barrier };
constexpr std::array<std::string_view, 8> family_names{"issue",     "queue", "branch", "memory",
                                                       "constants", "LDS",   "export", "barrier"};

// By Activity.
constexpr std::array<Family, size_t(Activity::count)> families{issuing,  queueing,   queueing,   queueing,   lds,
                                                               queueing, sequencing, sequencing, sequencing, sequencing,
                                                               memory,   constants,  lds,        exporting,  barrier};

}

Colour colour_of(Activity activity) { return theme().waits[families[size_t(activity)]]; }

void draw_activity_legend(Box row) {
    for (size_t family = 0; family < family_names.size() && row.w > px(14) + width_of(family_names[family]); ++family) {
        fill(row.cut_left(px(9)).centred(px(9), px(9)), theme().waits[family], px(2));
        row.cut_left(px(4));
        put(row, family_names[family], {theme().muted}, px(10));
    }
}

void draw_activity_bar(Box box, const ActivityCycles& cycles) {
    const auto edge = [&](uint64_t before) { return box.x + std::round(box.w * float(before) / float(cycles.sum())); };
    for (uint64_t before = 0, index = 0; index < cycles.size() && cycles.sum() != 0; ++index) {
        const float left = edge(before);
        before += cycles[Activity(index)];
        fill({left, box.y, edge(before) - left, box.h}, colour_of(Activity(index)));
    }
}

void list_activities(Box& column, const ActivityCycles& cycles, size_t most) {
    ActivityCycles rest = cycles;
    for (; most > 0 && rest.sum() * 200 > cycles.sum(); --most) {
        const auto largest = Activity(std::ranges::max_element(rest) - rest.begin());
        Box row = column.cut_top(row_height());
        fill(row.cut_left(px(9)).centred(px(9), px(9)), colour_of(largest), px(2));
        text(row.cut_left(px(40)), driver::percent(double(rest[largest]) / double(cycles.sum())),
             {theme().text, Font::mono, Align::right});
        row.cut_left(px(8));
        text(row, debugger::describe(largest), {theme().muted});
        rest[largest] = 0;
    }
}

std::optional<Activity> main_stall(const ActivityCycles& cycles) {
    const auto largest = Activity(std::ranges::max_element(cycles) - cycles.begin());
    return largest == Activity::issue ? std::nullopt : std::optional(largest);
}

void draw_heat(Box& row, const sim::timing::InstructionCounters& counters, uint64_t hottest, uint64_t all) {
    Box box = row.cut_right(px(row.w > px(520) ? 150 : 92));
    const uint64_t cycles = counters.cycles.sum();
    if (cycles == 0)
        return;
    if (touch(box).hovers) {
        tip(px(280), [&](Box& column) {
            paragraph(column, std::format("Waves spend {} here, in {}.", driver::counted(cycles, "cycle"),
                                          driver::counted(counters.executions, "instruction")));
            list_activities(column, counters.cycles, 6);
            if (counters.conflict_cycles != 0)
                paragraph(column,
                          std::format("Bank conflicts keep LDS for {} more.",
                                      driver::counted(counters.conflict_cycles, "cycle")),
                          {theme().warning});
            column.cut_top(px(4));
        });
    }
    const double share = 100 * double(cycles) / double(all);
    text(box.cut_left(px(32)), share < 0.5 ? "" : std::format("{:.0f}%", share),
         {2 * cycles >= hottest ? theme().text : theme().muted, Font::small, Align::right});
    box = box.inset(px(5), px(4));
    draw_activity_bar(box.cut_left(std::max(1.0F, std::round(box.w * float(cycles) / float(hottest)))),
                      counters.cycles);
}

}
