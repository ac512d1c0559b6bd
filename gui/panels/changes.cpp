// What the chosen pass did to the code.

#include "gui/panels/passes.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"

#include <algorithm>

namespace lanewise::gui {
namespace {

using debugger::Change;
using debugger::Compilation;
using debugger::PassRun;

// Dumps line their comments up further right than a panel reaches.
std::string without_padding(std::string_view line) {
    const size_t comment = line.find(" ;"), end = line.find_last_not_of(' ', comment);
    return comment == line.npos || end == line.npos
               ? std::string(line)
               : std::format("{} {}", line.substr(0, end + 1), line.substr(comment));
}

class ChangesPanel final : public Panel {
    // A line, or a fold that stands for several.
    struct Row {
        size_t line;
        size_t folded = 0;
    };

    void draw(State& state, Box body, Box tools) override {
        const std::shared_ptr<const Compilation> compilation = compilation_of(state, body);
        if (!compilation)
            return;
        const std::string_view pass = chosen_pass(state, *compilation);
        if (std::exchange(pass_, std::string(pass)) != pass)
            choose_runs(*compilation);
        Box head = body.cut_top(px(24)).inset(px(10), 0);
        put(head, pass, {theme().text, Font::bold});
        for (const compiler::PassDescription& each : compiler::passes(state.view().debuggee->target()))
            put(head, each.name == pass ? each.purpose : "", {theme().muted});
        if (runs_.empty())
            return notice(body, is_left_out(state, pass) ? "It is left out." : "It did not run on this code.");
        draw_tools(tools);
        const PassRun& run = compilation->runs[runs_[shown_]];
        if (rows_.empty())
            fold(run);
        const Box view =
            scroller_.frame(body, px(26) + mono_width() * float(longest_), double(rows_.size()) * row_height());
        scroller_.rows(view, rows_.size(), row_height(),
                       [&](uint64_t index, Box row) { draw_row(run, rows_[index], row); });
        if (std::exchange(refolds_, false))
            rows_.clear();
    }

    // Those that changed something, or else the last.
    void choose_runs(const Compilation& compilation) {
        runs_.clear();
        for (size_t index = 0; index < compilation.runs.size(); ++index) {
            if (compilation.runs[index].pass != pass_)
                continue;
            if (!runs_.empty() && !compilation.runs[runs_.back()].changes())
                runs_.pop_back();
            if (runs_.empty() || compilation.runs[index].changes())
                runs_.push_back(index);
        }
        show(0);
    }

    void show(size_t run) {
        shown_ = run;
        rows_.clear();
        scroller_ = {};
    }

    void draw_tools(Box tools) {
        if (checkbox(tools.cut_right(width_of("All lines") + px(26)), "All lines", shows_all_)) {
            shows_all_ = !shows_all_;
            rows_.clear();
        }
        if (runs_.size() == 1)
            return;
        std::vector<std::string> names;
        for (size_t index = 0; index < runs_.size(); ++index)
            names.push_back(std::format("run {} of {}", index + 1, runs_.size()));
        if (const auto picked = drop_down("run", tools, names, shown_))
            show(*picked);
    }

    void fold(const PassRun& run) {
        constexpr size_t context = 3;
        const bool folds = !shows_all_ && run.changes() && !run.is_new_form;
        longest_ = 0;
        for (size_t index = 0; index < run.lines.size(); ++index) {
            const size_t first = index - std::min(index, context);
            const auto near =
                std::span(run.lines).subspan(first, std::min(index + context + 1, run.lines.size()) - first);
            longest_ = std::max(longest_, without_padding(run.lines[index].text).size());
            if (!folds || std::ranges::any_of(near, [](const PassRun::Line& each) {
                    return each.change != Change::kept || each.is_noted;
                }))
                rows_.push_back({index});
            else if (!rows_.empty() && rows_.back().folded != 0)
                ++rows_.back().folded;
            else
                rows_.push_back({index, 1});
        }
    }

    void draw_row(const PassRun& run, Row shown, Box row) {
        const Theme& t = theme();
        const PassRun::Line& each = run.lines[shown.line];
        if (shown.folded > 1) {
            fill(row.inset(0, px(1)), t.header);
            if (touch(row).clicks)
                refolds_ = shows_all_ = true;
            text(row.inset(px(22), 0), std::format("{} unchanged lines", shown.folded), {t.faint});
            return;
        }
        if (each.is_noted)
            fill(row, faded(t.accent, 0.08F));
        draw_change(row, each.change, px(22), Font::mono);
        const Clip clip(row);
        draw_code({row.x - scroller_.x(), row.y, row.w + scroller_.x(), row.h}, without_padding(each.text),
                  Language::assembly);
    }

    Scroller scroller_;
    std::optional<std::string> pass_;
    std::vector<size_t> runs_; // indices into Compilation::runs
    size_t shown_ = 0;
    std::vector<Row> rows_;
    size_t longest_ = 0;
    bool shows_all_ = false;
    bool refolds_ = false;
};

}

std::unique_ptr<Panel> changes_panel() { return std::make_unique<ChangesPanel>(); }

}
