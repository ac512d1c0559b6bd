#include "gui/panels/panel.hpp"
#include "gui/parts/lane_grid.hpp"
#include "isa/si/operand.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace lanewise::gui {
namespace {

using debugger::RowView;

constexpr std::array<std::string_view, 3> section_titles{"Variables", "Vector registers",
                                                         "Scalar registers"}; // by Place::Kind
constexpr std::array<std::string_view, 5> format_names{"Heat", "Typed", "Hex", "Int", "Float"};

Place scalar(si::Operand operand) { return Place::scalar(operand.code()); }
LaneMask mask_in(const debugger::WaveState& state, Place place) { return state.read_as(place, 0, ValueType::mask); }
Colour name_colour(Place place) {
    return place.kind == Place::Kind::variable ? theme().text
           : place.has_lanes()                 ? theme().vector_register
                                               : theme().scalar_register;
}

class LanesPanel final : public Panel {
    struct Line {
        enum class Kind : uint8_t { title, values, more, mask, scalars };

        Kind kind;
        Place::Kind section;
        std::span<const RowView> rows;
    };

    void follow(State& state) override {
        const std::vector<RowView>& rows = state.view().rows;
        const auto picked = std::ranges::find_if(rows, [](const RowView& row) { return row.picked != 0; });
        wanted_ = picked == rows.end() || state.view().stop.place ? state.view().stop.place : picked->row->place;
        if (!wanted_ && state.selection)
            wanted_ = state.selection->place;
    }

    static float name_width() { return px(150); }
    static float value_width() { return px(92); }
    static float chip_width() { return px(205); }

    void draw(State& state, Box body, Box tools) override {
        draw_tools(state, tools);
        body.cut_top(px(3));
        body.cut_left(px(8));
        const Box pinned = body.cut_top(px(16) + (state.view().now->pixels ? 3 : 2) * row_height() + px(3));
        const float least_pitch =
            state.format == Format::heat ? px(8) : mono_width() * float(digits_for(state)) + px(7);
        const std::vector<Line> lines =
            lines_of(state.view(), std::max<size_t>(1, size_t((body.w - px(10)) / chip_width())));
        if (std::pair(state.lane, state.format) != shown_lane_)
            scroller_.reveal_x(double(state.lane) * least_pitch, least_pitch + name_width() + value_width());
        shown_lane_ = {state.lane, state.format};
        reveal_wanted(lines);
        const Box view = scroller_.frame(body, name_width() + value_width() + least_pitch * wave_size,
                                         double(lines.size()) * row_height());
        const float grid_width = body.w - px(10) - name_width() - value_width();
        const LaneGrid grid{state, view.x + name_width() + value_width() - scroller_.x(),
                            std::max(least_pitch, grid_width / wave_size)};
        draw_pinned(grid, {view.x, pinned.y, view.w, pinned.h});
        scroller_.rows(view, lines.size(), row_height(),
                       [&](uint64_t index, Box row) { draw_line(grid, lines[index], row); });
    }

    // Columns grow to the longest value so far and do not shrink again, so that they keep still while stepping.
    size_t digits_for(const State& state) {
        constexpr size_t fewest = 2, most = 10;
        size_t& digits = digits_[state.format];
        if (std::exchange(measured_, {state.view().arrival, state.format}) ==
            std::pair(state.view().arrival, state.format))
            return digits;
        digits = std::max(digits, fewest);
        for (const RowView& row : state.view().rows) {
            for (unsigned lane = 0; row.row->place.has_lanes() && lane < wave_size && digits < most; ++lane)
                digits = std::clamp(
                    format_value(held_bits(*row.row, lane).value_or(0), shown_type(row, state.format)).size(), digits,
                    most);
        }
        return digits;
    }

    std::vector<Line> lines_of(const View& view, size_t chips_in_line) const {
        std::vector<Line> lines;
        for (const Place::Kind kind : {Place::Kind::variable, Place::Kind::vector, Place::Kind::scalar}) {
            const std::span<const RowView> rows =
                std::ranges::equal_range(view.rows, kind, {}, [](const RowView& row) { return row.row->place.kind; });
            if (rows.empty() && (kind != Place::Kind::variable || !view.debuggee->can_keep_variables()))
                continue;
            lines.push_back({Line::Kind::title, kind, rows});
            if (is_folded_[size_t(kind)])
                continue;
            if (kind == Place::Kind::scalar)
                add_scalars(lines, rows, chips_in_line);
            else
                add_values(lines, rows, view.code());
        }
        return lines;
    }

    static uint32_t variable_of(const RowView& row, const Code& code) {
        return code.variables[row.row->place.number].variable;
    }

    // A large array would bury all that follows it, so only its start is shown until the rest is asked for.
    void add_values(std::vector<Line>& lines, std::span<const RowView> rows, const Code& code) const {
        constexpr size_t most_unfolded = 16, start = 4;
        const Place::Kind kind = rows.empty() ? Place::Kind::vector : rows[0].row->place.kind;
        for (size_t count = 1; !rows.empty(); rows = rows.subspan(count)) {
            for (count = 1; kind == Place::Kind::variable && count < rows.size() &&
                            variable_of(rows[count], code) == variable_of(rows[0], code);)
                ++count;
            const bool is_large = count > most_unfolded;
            for (size_t index = 0; index < count; ++index) {
                if (is_large && index == start) {
                    lines.push_back({Line::Kind::more, kind, rows.subspan(start, count - start)});
                    if (!unfolded_.contains(variable_of(rows[0], code)))
                        break;
                }
                lines.push_back({Line::Kind::values, kind, rows.subspan(index, 1)});
            }
        }
    }

    static void add_scalars(std::vector<Line>& lines, std::span<const RowView> rows, size_t chips_in_line) {
        for (size_t index = 0; index < rows.size(); ++index) {
            if (rows[index].starts_mask)
                lines.push_back({Line::Kind::mask, Place::Kind::scalar, rows.subspan(index, 1)});
        }
        for (size_t index = 0; index < rows.size(); index += chips_in_line)
            lines.push_back({Line::Kind::scalars, Place::Kind::scalar,
                             rows.subspan(index, std::min(chips_in_line, rows.size() - index))});
    }

    void reveal_wanted(const std::vector<Line>& lines) {
        for (size_t index = 0; wanted_ && index < lines.size(); ++index) {
            for (const RowView& row : lines[index].rows) {
                if (lines[index].kind != Line::Kind::title && row.row->place == *wanted_)
                    scroller_.reveal_y(double(index) * row_height(), row_height());
            }
        }
        wanted_.reset();
    }

    static void draw_tools(State& state, Box tools) {
        const debugger::WaveState &now = *state.view().now, &before = *state.view().before;
        const auto special = [&](std::string_view name, const std::string& value, bool is_changed,
                                 std::string_view help) {
            const float start = tools.x;
            put(tools, name, {theme().muted}, px(5));
            draw_cell(tools.cut_left(width_of(value, Font::mono) + px(8)), value, theme().raised,
                      {.is_changed = is_changed});
            if (touch({start, tools.y, tools.x - start, tools.h}).hovers)
                tip(help);
            tools.cut_left(px(10));
        };
        const auto mask = [&](std::string_view name, LaneMask value, LaneMask old, std::string_view help) {
            special(name, std::format("{:016x}", value), value != old, help);
        };
        mask("EXEC", now.exec(), before.exec(), "The lanes that vector instructions change. Lane 0 is the lowest bit.");
        if (state.view().code().is_r600()) {
            mask("Predicate", now.predicate(), before.predicate(), "The lanes for which the last PRED_SET held.");
            special("Stack", std::to_string(now.details.stack.size()), now.details.stack != before.details.stack,
                    "How many masks the control-flow stack holds.");
        } else {
            mask("VCC", mask_in(now, scalar(si::vcc_lo)), mask_in(before, scalar(si::vcc_lo)),
                 "A bit for each lane, from the last comparison or carry.");
            const Place scc = scalar(si::scc), m0 = scalar(si::m0);
            special("SCC", std::to_string(now.read(scc, 0)), now.read(scc, 0) != before.read(scc, 0),
                    "The scalar unit's one condition bit.");
            special("M0", std::to_string(int32_t(now.read(m0, 0))), now.read(m0, 0) != before.read(m0, 0),
                    "The index of a relative move, and the limit of LDS addresses.");
        }
        if (choice_width(format_names) > tools.w)
            return;
        if (const auto picked = choice(tools.cut_right(choice_width(format_names)), format_names, size_t(state.format)))
            state.format = Format(*picked);
        tools.cut_left(px(8));
        draw_legend(tools);
    }

    static void draw_pinned(const LaneGrid& grid, Box box) {
        const View& view = grid.state.view();
        Box numbers = box.cut_top(px(16));
        numbers.cut_left(name_width());
        text(numbers.cut_left(value_width()).inset(px(8), 0), std::format("lane {}", grid.state.lane),
             {theme().accent, Font::small, Align::right});
        grid.draw_numbers(numbers);
        if (view.now->pixels)
            draw_pixels(grid, box.cut_top(row_height()));
        draw_mask(grid, box.cut_top(row_height()), "EXEC", view.now->exec(), view.before->exec(), theme().active_lane);
        if (view.code().is_r600())
            draw_mask(grid, box.cut_top(row_height()), "Predicate", view.now->predicate(), view.before->predicate(),
                      mask_colour());
        else
            draw_mask(grid, box.cut_top(row_height()), "VCC", mask_in(*view.now, scalar(si::vcc_lo)),
                      mask_in(*view.before, scalar(si::vcc_lo)), mask_colour());
        fill(box.centred(box.w, 1), theme().border);
    }

    static void draw_pixels(const LaneGrid& grid, Box row) {
        const debugger::PixelLanes& pixels = *grid.state.view().now->pixels;
        Box label = row.cut_left(name_width());
        put(label, "Pixels", {theme().accent, Font::mono});
        text(label, std::format("{} live", std::popcount(pixels.live)), {theme().muted});
        text(row.cut_left(value_width()).inset(px(8), 0), role_of(pixels, grid.state.lane),
             {theme().muted, Font::mono, Align::right});
        grid.draw_pixels(row);
    }

    static Colour mask_colour() { return mixed(theme().scalar_register, theme().panel, 0.5F); }

    static void draw_mask(const LaneGrid& grid, Box row, std::string_view name, LaneMask lanes, LaneMask old,
                          Colour colour) {
        Box label = row.cut_left(name_width());
        const bool is_exec = name == "EXEC";
        put(label, name, {is_exec ? theme().active_lane : theme().scalar_register, Font::mono});
        text(label, std::format("{} {}", std::popcount(lanes), is_exec ? "active" : "set"),
             {is_exec ? theme().text : theme().muted});
        const bool is_on = debugger::has_lane(lanes, grid.state.lane);
        text(row.cut_left(value_width()).inset(px(8), 0),
             is_exec ? (is_on ? "active" : "inactive")
             : is_on ? "1"
                     : "0",
             {theme().muted, Font::mono, Align::right});
        grid.draw_mask(row, lanes, lanes ^ old, colour);
    }

    void draw_line(const LaneGrid& grid, const Line& line, Box row) {
        const View& view = grid.state.view();
        if (line.kind == Line::Kind::title)
            return draw_title(view, line, row);
        if (line.kind == Line::Kind::more)
            return draw_more(view.code(), line, row);
        const Place place = line.rows[0].row->place;
        if (line.kind == Line::Kind::mask)
            return draw_mask(grid, row, view.code().register_name(place, 2), mask_in(*view.now, place),
                             mask_in(*view.before, place), mask_colour());
        for (const RowView& each : line.rows) {
            if (line.kind == Line::Kind::scalars)
                draw_scalar(grid.state, each, row.cut_left(chip_width()));
            else
                draw_values(grid, each, row);
        }
    }

    void draw_more(const Code& code, const Line& line, Box row) {
        const uint32_t variable = variable_of(line.rows[0], code);
        if (touch(row).clicks && unfolded_.erase(variable) == 0)
            unfolded_.insert(variable);
        icon(row.cut_left(px(15)), unfolded_.contains(variable) ? Icon::down : Icon::right, theme().accent);
        text(row, std::format("{} more of {}", line.rows.size(), code.program->debug.variables[variable].type.name),
             {theme().accent});
    }

    void draw_title(const View& view, const Line& line, Box row) {
        bool& is_folded = is_folded_[size_t(line.section)];
        const Touch mouse = touch(row);
        is_folded ^= mouse.clicks;
        icon(row.cut_left(px(10)), is_folded ? Icon::right : Icon::down, theme().muted);
        row.cut_left(px(5));
        put(row, section_titles[size_t(line.section)], {mouse.hovers ? theme().text : theme().muted, Font::bold});
        if (!line.rows.empty())
            return;
        text(row,
             view.debuggee->options().optimised ? "Optimised code keeps none. Choose \"As written\" to see them."
             : view.code().variables.empty()    ? "This code names none."
                                                : "Each appears when it is first assigned.",
             {theme().faint});
    }

    // The next instruction's use of it is on the right.
    static void draw_name(const RowView& values, Box box) {
        if ((values.read | values.written) != 0)
            tag(box, values.written == 0 ? "r" : values.read == 0 ? "w" : "rw", theme().current, Align::right);
        put(box, values.name, {name_colour(values.row->place), Font::mono}, px(6));
        if (box.w > px(20))
            text(box, values.note, {theme().muted});
    }

    static std::string value_in(const State& state, const RowView& values, float width) {
        if (debugger::has_lane(values.row->undefined, state.lane))
            return "undefined";
        const std::optional<uint64_t> bits = held_bits(*values.row, state.lane);
        return bits ? format_within(*bits, shown_type(values, state.format), size_t(width / mono_width())) : "";
    }

    static void draw_values(const LaneGrid& grid, const RowView& values, Box row) {
        State& state = grid.state;
        const Box label = row.cut_left(name_width() + value_width());
        const Touch mouse = touch(label);
        if (mouse.hovers || (state.selection && state.selection->place == values.row->place))
            fill(label.inset(-px(2), 0), faded(theme().text, 0.08F));
        if (mouse.hovers)
            value_tip(state.view(), values, state.lane);
        select_on_click(state, mouse, {values.row->place, values.name, shown_type(values, state.format)}, state.lane);
        Box rest = label;
        draw_name(values, rest.cut_left(name_width()));
        rest.cut_right(px(8));
        const bool is_loading = debugger::has_lane(values.row->in_flight, state.lane);
        text(rest, is_loading ? "in flight" : value_in(state, values, rest.w),
             {is_loading                                              ? theme().in_flight
              : debugger::has_lane(values.row->undefined, state.lane) ? theme().faint
                                                                      : theme().text,
              Font::mono, Align::right});
        grid.draw_values(row, values);
    }

    static void draw_scalar(State& state, const RowView& value, Box box) {
        box.cut_right(px(8));
        box = box.inset(0, 1);
        const Touch mouse = touch(box);
        fill(box, theme().header);
        box.cut_left(px(4));
        const Box cell = box.cut_right(value_width());
        draw_name(value, box);
        draw_cell(cell, value_in(state, value, cell.w - px(12)), theme().raised,
                  {false, value.changed != 0, value.row->in_flight != 0, value.picked != 0, value.row->undefined != 0,
                   (value.row->undefined & value.read) != 0},
                  Font::mono, Align::right);
        if (mouse.hovers || (state.selection && state.selection->place == value.row->place))
            outline(cell, theme().text);
        if (mouse.hovers)
            value_tip(state.view(), value, 0);
        select_on_click(state, mouse, {value.row->place, value.name, shown_type(value, state.format)}, state.lane);
    }

    Scroller scroller_;
    std::array<bool, section_titles.size()> is_folded_{};
    std::set<uint32_t> unfolded_; // large variables
    std::optional<Place> wanted_; // in view
    std::pair<unsigned, Format> shown_lane_;
    std::map<Format, size_t> digits_;
    std::pair<uint64_t, Format> measured_; // the arrival and the format that `digits_` is up to date for
};

}

std::unique_ptr<Panel> lanes_panel() { return std::make_unique<LanesPanel>(); }

}
