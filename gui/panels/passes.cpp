#include "gui/panels/passes.hpp"

#include "driver/wording.hpp"

namespace lanewise::gui {
namespace {

using debugger::Compilation;
using debugger::PassRun;

void draw_counts(Box& row, std::span<const PassRun> runs, std::string_view pass) {
    PassRun sum;
    bool has_run = false;
    for (const PassRun& run : runs) {
        if (run.pass != pass)
            continue;
        has_run = true;
        sum = {pass,
               {},
               sum.added + run.added,
               sum.removed + run.removed,
               sum.noted + run.noted,
               sum.is_new_form || run.is_new_form};
    }
    if (sum.removed != 0)
        put(row, std::format("-{}", sum.removed), {theme().error, Font::small, Align::right}, px(4));
    if (sum.added != 0)
        put(row, std::format("+{}", sum.added), {theme().good, Font::small, Align::right}, px(4));
    if (sum.added + sum.removed == 0)
        put(row,
            !has_run          ? "not run"
            : sum.is_new_form ? "new form"
            : sum.noted != 0  ? "notes"
                              : "",
            {has_run ? theme().accent : theme().faint, Font::small, Align::right}, px(4));
}

void draw_pass(State& state, Box row, const compiler::PassDescription& pass, const Compilation& compilation) {
    const bool is_off = is_left_out(state, pass.name);
    if (chosen_pass(state, compilation) == pass.name)
        fill(row.inset(-px(6), 0), theme().raised, px(4));
    const Box tick = row.cut_left(px(22));
    if (!pass.required) {
        caption(tick, std::format("use {}", pass.name));
        if (touch(tick).hovers)
            tip(is_off ? "Compile with it again" : "Compile without it, and run the result");
        if (checkbox(tick, "", !is_off)) {
            state.pass = pass.name;
            state.reopen([&](debugger::OpenOptions& options) {
                if (std::erase(options.preparing.compiler.without, pass.name) == 0)
                    options.preparing.compiler.without.emplace_back(pass.name);
            });
        }
    }
    const Touch mouse = touch(row);
    if (mouse.hovers)
        tip(std::format("It {}.{}", pass.purpose, pass.required ? " No code can be made without it." : ""));
    if (mouse.clicks) {
        state.pass = pass.name;
        state.asking.panel = "changes";
    }
    if (is_off)
        tag(row, "off", theme().warning, Align::right);
    else
        draw_counts(row, compilation.runs, pass.name);
    const bool has_changed = std::ranges::any_of(
        compilation.runs, [&](const PassRun& run) { return run.pass == pass.name && run.changes(); });
    text(row, pass.name, {has_changed || mouse.hovers ? theme().text : theme().muted});
}

// What the passes that are left out would have saved.
void draw_statistics(Box& column, const Compilation& compilation) {
    for (size_t index = 0; index < compilation.statistics.size(); ++index) {
        const auto [key, value] = compilation.statistics[index];
        const auto usual = std::ranges::find(compilation.usual_statistics, key, &compiler::Statistic::key);
        const double change = usual == compilation.usual_statistics.end() ? 0 : value - usual->value;
        if (index >= 3 && change == 0)
            continue;
        Box row = column.cut_top(row_height());
        put(row, std::format("{:.6g}", value), {theme().text, Font::mono, Align::right});
        if (change != 0)
            put(row, std::format("{:+.3g}", change), {theme().warning, Font::mono, Align::right});
        text(row, key, {theme().muted});
    }
}

void draw_verdict(State& state, Box row) {
    const debugger::Survey& survey = state.view().survey;
    const bool is_wrong = !survey.findings.empty() || !survey.failures.empty();
    const std::string words = !survey.findings.empty() ? driver::counted(survey.findings.size(), "finding")
                              : is_wrong               ? "Wrong results"
                              : survey.is_complete     ? "The run is clean"
                                                       : "Running…";
    if (is_wrong && touch(row).clicks)
        state.asking.panel = "findings";
    fill(row, is_wrong ? faded(theme().error, 0.16F) : theme().header, px(4));
    icon(row.cut_left(px(26)), is_wrong ? Icon::warning : Icon::tick,
         is_wrong             ? theme().error
         : survey.is_complete ? theme().good
                              : theme().faint);
    text(row, words);
}

class PassesPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const std::shared_ptr<const Compilation> compilation = compilation_of(state, body);
        if (!compilation)
            return;
        draw_verdict(state, body.cut_top(px(34)).inset(px(6), px(5)));
        scroller_.column(body, [&](Box& column) {
            const float top = column.y;
            for (const compiler::PassDescription& pass : compiler::passes(state.view().debuggee->target())) {
                const Box row = column.cut_top(px(20));
                if (pass.name == state.pass && revealed_ != state.pass)
                    scroller_.reveal_y(row.y - top, row.h + px(8));
                draw_pass(state, row, pass, *compilation);
            }
            revealed_ = state.pass;
            heading(column, "The code");
            draw_statistics(column, *compilation);
        });
    }

    Scroller scroller_;
    std::string revealed_; // the pass that was last scrolled to
};

}

std::shared_ptr<const Compilation> compilation_of(State& state, Box box) {
    if (state.view().step().shader->kind != driver::ShaderKind::source) {
        notice(box, "Lanewise's compiler did not make this code.");
        return nullptr;
    }
    const auto& task = state.analyses.passes(state.view().step());
    return is_ready(task, box, "Compiling") ? task.result() : nullptr;
}

bool is_left_out(const State& state, std::string_view pass) {
    return std::ranges::contains(state.view().debuggee->options().preparing.compiler.without, pass);
}

std::string_view chosen_pass(const State& state, const Compilation& compilation) {
    const auto last = std::find_if(compilation.runs.rbegin(), compilation.runs.rend(),
                                   [](const PassRun& run) { return run.changes(); });
    return !state.pass.empty() || last == compilation.runs.rend() ? state.pass : last->pass;
}

std::unique_ptr<Panel> passes_panel() { return std::make_unique<PassesPanel>(); }

}
