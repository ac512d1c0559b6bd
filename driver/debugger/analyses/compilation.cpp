#include "driver/debugger/analyses/compilation.hpp"

#include "driver/prepare/aliases.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace lanewise::debugger {
namespace {

using Lines = std::vector<std::string_view>;

bool is_comment(std::string_view line) { return trim(line).starts_with(';'); }

// Analyses show themselves in comments, so those are left out of the comparison. So is indentation.
Lines code_of(const Lines& lines) {
    Lines code;
    for (const std::string_view line : lines)
        code.push_back(trim(is_comment(line) ? line : line.substr(0, line.find(';'))));
    return code;
}

std::string_view comment_of(std::string_view line) { return line.substr(std::min(line.find(';'), line.size())); }

bool is_new_form(const Lines& before, const Lines& after) {
    const std::unordered_set<std::string_view> known(before.begin(), before.end());
    const auto kept =
        std::ranges::count_if(after, [&](std::string_view line) { return line.size() > 1 && known.contains(line); });
    return before.empty() || size_t(kept) * 8 < std::min(before.size(), after.size());
}

PassRun compare(std::string_view pass, const Lines& before, const Lines& after) {
    const Lines old_code = code_of(before), new_code = code_of(after);
    PassRun run{.pass = pass, .is_new_form = is_new_form(old_code, new_code)};
    if (run.is_new_form) {
        for (const std::string_view line : after)
            run.lines.push_back({line});
        return run;
    }
    auto old_line = before.begin(), new_line = after.begin();
    for (const Change change : diff_lines(old_code, new_code)) {
        const std::string_view was = change == Change::added ? "" : *old_line++,
                               is = change == Change::removed ? was : *new_line++;
        const bool is_code = !is_comment(is) && !trim(is).empty();
        if (change == Change::removed && !is_code)
            continue;
        const bool is_noted = change != Change::removed && (change == Change::kept || !is_code) &&
                              !comment_of(was).starts_with(comment_of(is));
        run.lines.push_back({is, is_code ? change : Change::kept, is_noted});
        run.added += is_code && change == Change::added;
        run.removed += change == Change::removed;
        run.noted += is_noted;
    }
    return run;
}

std::string_view kind_of(const Instruction& instruction) {
    const std::string_view remark = instruction.parts[0].remark, name = instruction.mnemonic();
    const auto says = [&](std::string_view word) { return remark.contains(word); };
    if (instruction.waits_for || name == "WAIT_ACK")
        return "wait";
    if (name == "s_nop")
        return "nop";
    if (says("WQM") || says("WWM") || remark.starts_with("Exact"))
        return "mode";
    if (remark.starts_with("waterfall"))
        return "waterfall";
    if (remark == "spill" || remark == "reload")
        return "spill";
    if (instruction.is_group)
        return "group";
    return instruction.flow != Instruction::Flow::none && says(" ") ? "mask" : "";
}

}

Compilation::Compilation(const Debuggee::Step& step, const OpenOptions& options, const Target& target,
                         bool keeps_runs) {
    const driver::ShaderSpec& shader = *step.shader;
    OpenOptions own = options;
    retarget(own, target);
    compiler::Options& compiling = own.preparing.compiler;
    compiling.target = target;
    compiling.debuggable = !options.optimised;
    compiling.dump.assign(keeps_runs ? 1 : 0, "all");
    compiler::Compiled compiled = compile_as_bound(shader, *step.code->program, compiling);
    code = list_code(std::make_shared<const Program>(std::move(compiled.program)));
    usual_statistics = statistics = compiled.statistics;
    dumps_ = std::move(compiled.runs);
    for (Lines before; const compiler::Dump& dump : dumps_) {
        const Lines after = split_lines(dump.code);
        runs.push_back(compare(dump.pass, before, after));
        before = after;
    }
    if (keeps_runs && !std::exchange(compiling.without, {}).empty()) {
        compiling.dump.clear();
        usual_statistics = compile_as_bound(shader, *step.code->program, compiling).statistics;
    }
}

std::vector<Reason> reasons_in(const Code& code) {
    std::vector<Reason> reasons;
    for (const Instruction& instruction : code.instructions) {
        if (const std::string_view kind = instruction.parts[0].remark.empty() ? "" : kind_of(instruction);
            !kind.empty())
            reasons.push_back({&instruction, kind});
    }
    return reasons;
}

void retarget(OpenOptions& options, const Target& target) {
    const std::vector<compiler::PassDescription> passes = compiler::passes(target);
    options.preparing.target = target;
    std::erase_if(options.preparing.compiler.without, [&](const std::string& name) {
        return !std::ranges::contains(passes, name, &compiler::PassDescription::name);
    });
}

const Target& other_machine(const Code& code) { return find_target(code.is_r600() ? "si" : "evergreen"); }

}
