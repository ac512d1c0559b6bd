#include "driver/debugger/view/memory_table.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::MemoryTable;

class MemoryPanel final : public Panel {
    void follow(State& state) override {
        const View& view = state.view();
        if (step_ != &view.step())
            tables_ = memory_tables(view);
        step_ = &view.step();
        shown_ = shown_ < tables_.size() ? shown_ : 0;
        *wanted_ = view.stop.place && !view.stop.place->belongs_to_wave() ? view.stop.place : view.first_store();
    }

    static float cell_width() { return mono_width() * 8 + px(13); }

    void draw(State& state, Box body, Box /*tools*/) override {
        if (tables_.empty())
            return notice(body, "This job has no buffers, and its shader uses no LDS.");
        body.cut_top(px(6));
        body.cut_left(px(10));
        const Box header = body.cut_top(px(22));
        body.cut_top(px(6));
        reveal_wanted(body.w - px(12));
        draw_header(state, header);
        const MemoryTable& table = tables_[shown_];
        const unsigned columns = columns_of(table, body.w - px(12));
        Scroller& scroller = scrollers_[shown_];
        const Box view = scroller.frame(body, 0, double(table.row_count(columns)) * row_height());
        const float pitch = std::min(
            cell_width() + px(28),
            std::floor((body.w - px(12) - std::min(label_width(table), body.w / 2 + px(40))) / float(columns)));
        scroller.rows(view, table.row_count(columns), row_height(), [&](uint64_t index, Box row) {
            const std::vector<MemoryTable::Cell> cells = table.row(index, columns);
            text(row.cut_left(body.w - px(12) - pitch * float(columns)), label_of(table, cells[0].place),
                 {theme().muted, Font::mono});
            for (const MemoryTable::Cell& cell : cells)
                draw_number(state, table, cell, row.cut_left(pitch));
        });
    }

    // The buffer's name is above already.
    static std::string label_of(const MemoryTable& table, Place place) {
        const std::string name = table.name_of(place);
        return name.starts_with(table.name() + ".") ? name.substr(table.name().size() + 1) : name;
    }

    // The last rows have the longest indices, and most likely show each member.
    static float label_width(const MemoryTable& table) {
        constexpr uint64_t sampled = 16;
        float width = px(80);
        for (uint64_t count = table.row_count(4), row = count - std::min(count, sampled); row < count; ++row)
            width = std::max(width, width_of(label_of(table, table.row(row, 4)[0].place), Font::mono));
        return width + px(8);
    }

    static unsigned columns_of(const MemoryTable& table, float width) {
        return std::bit_floor(unsigned(std::max(1.0F, (width - label_width(table)) / cell_width())));
    }

    void reveal_wanted(float width) {
        for (size_t index = 0; *wanted_ && index < tables_.size(); ++index) {
            if (const std::optional<uint64_t> row = tables_[index].row_of(**wanted_, columns_of(tables_[index], width)))
                scrollers_[shown_ = index].reveal_y(double(*row) * row_height(), row_height());
        }
        wanted_->reset();
    }

    void draw_header(State& state, Box row) {
        std::vector<std::string> names;
        for (const MemoryTable& table : tables_)
            names.push_back(table.name());
        row.cut_right(px(10));
        shown_ = drop_down("buffer", row, names, shown_).value_or(shown_);
        const MemoryTable& table = tables_[shown_];
        if (button(row.cut_right(button_width("Index…")), "Index…")) {
            state.dialog = prompt("Go to an element of " + table.name(), {{"Index", "", "a whole number"}},
                                  [table, wanted = wanted_](State&, std::span<const std::string> values) {
                                      *wanted = table.element(debugger::parse_value(values[0], driver::u64_type));
                                      if (!*wanted)
                                          throw InputError({}, "'{}' has no such element", table.name());
                                  });
        }
        row.cut_right(px(6));
        const std::string about = std::format("{}, {} bytes", table.declaration(), table.size());
        if (text(row, about, {theme().muted}) >= row.w && touch(row).hovers)
            tip(about);
    }

    static void draw_number(State& state, const MemoryTable& table, const MemoryTable::Cell& cell, Box box) {
        const uint64_t bits = state.view().now->read_memory(cell.place),
                       old = state.view().before->read_memory(cell.place);
        const ValueType type = state.format == Format::hex ? ValueType::bits : debugger::value_type(cell.type);
        const auto width = size_t((box.w - px(13)) / mono_width());
        const std::string whole = state.format == Format::hex ? std::format("{:0{}x}", bits, 2 * cell.type.bytes)
                                                              : format_number(bits, cell.type);
        const std::string fitted =
            whole.size() > width && cell.type.bytes == 4 ? format_within(uint32_t(bits), type, width) : whole;
        box = {box.x, box.y, box.w - 1, box.h - 1};
        draw_cell(box, fitted.empty() ? whole : fitted, theme().header, {.is_changed = bits != old}, Font::mono,
                  Align::right);
        const Touch mouse = touch(box);
        if (mouse.hovers || (state.selection && state.selection->place == cell.place))
            outline(box, theme().text);
        if (!mouse.hovers)
            return;
        tip(std::format("{} is {} ({} at {:#x}).{}", table.name_of(cell.place), whole, cell.type.name(),
                        cell.place.number,
                        bits == old ? "" : std::format(" It was {}.", format_number(old, cell.type))));
        select_on_click(state, mouse, {cell.place, table.name_of(cell.place), type, cell.type}, state.lane);
    }

    const debugger::Debuggee::Step* step_ = nullptr;
    std::vector<MemoryTable> tables_;
    std::map<size_t, Scroller> scrollers_;
    size_t shown_ = 0;

    // What to bring into view. A dialog that may outlive the panel can set it.
    std::shared_ptr<std::optional<Place>> wanted_ = std::make_shared<std::optional<Place>>();
};

}

std::unique_ptr<Panel> memory_panel() { return std::make_unique<MemoryPanel>(); }

}
