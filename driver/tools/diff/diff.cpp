// The source and the machine code each run a step on a copy of memory. If the two differ afterwards, the IR is
// interpreted as the passes left it, to find the first pass whose output means something else.

#include "driver/tools/diff/diff.hpp"

#include "compiler/watch.hpp"
#include "driver/data/layout.hpp"
#include "driver/prepare/aliases.hpp"
#include "driver/tools/diff/interpreter.hpp"
#include "driver/wording.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

class StepComparison {
public:
    StepComparison(const PreparedJob& job, const Dispatch& dispatch, ir::Shader source,
                   const compiler::Options& compiling, const DiffOptions& options)
        : job_(job), dispatch_(dispatch), source_(std::move(source)), compiling_(compiling), options_(options),
          before_(job.memory), meant_(before_), stores_(interpret(source_, dispatch, meant_, options.simulator)) {}

    void count_stores(DiffReport& report) const {
        for (const auto& [address, stores] : stores_) {
            for (const Store& store : stores) {
                report.compared_words += store.order != 0 && !store.is_undefined ? 1 : 0;
                if (store.is_undefined && report.undefined_words++ == 0)
                    report.first_undefined = {source_.files.at(store.line.file), store.line.line};
            }
        }
    }

    std::optional<Parting> compare(const sim::Memory& actual) const {
        std::optional<Parting> parting;
        uint64_t earliest = UINT64_MAX, count = 0;
        for (const Buffer& buffer : job_.buffers) {
            const std::string_view meant = meant_.view(buffer.address), got = actual.view(buffer.address);
            if (meant == got)
                continue;
            for (const auto& [offset, type] : numbers_in(buffer)) {
                const Store store = store_to(buffer, offset, type);
                const uint64_t ours = load(meant, offset, type), theirs = load(got, offset, type);
                if (store.is_undefined || agree(ours, theirs, type))
                    continue;
                count += (type.bytes + 3) / 4;
                if (parting && store.order - 1 >= earliest) // one that the source never stores comes last
                    continue;
                earliest = store.order - 1;
                parting = describe(buffer, offset, store);
                parting->meant = format_number(ours, type);
                parting->actual = format_number(theirs, type);
            }
        }
        if (parting)
            parting->count = count;
        return parting;
    }

    void find_pass(Parting& parting) const {
        std::vector<std::pair<std::string_view, ir::Shader>> stages;
        compiler::compile(source_, compiling_,
                          [&](std::string_view pass, const ir::Shader& shader) { stages.emplace_back(pass, shader); });
        const auto first_wrong = std::partition_point(stages.begin(), stages.end(),
                                                      [&](const auto& stage) { return means_the_same(stage.second); });
        if (first_wrong != stages.end())
            return blame(parting, first_wrong->first, "the IR first means something else after the pass '{}'");
        const std::vector<compiler::PassDescription> passes = compiler::passes(compiling_.target);
        for (const bool was_skipped : {true, false}) {
            for (const compiler::PassDescription& pass : passes) {
                compiler::Options changed = compiling_;
                const bool has_run_on_ir =
                    std::ranges::contains(stages, pass.name, &decltype(stages)::value_type::first);
                if (pass.required || has_run_on_ir || (std::erase(changed.without, pass.name) != 0) != was_skipped)
                    continue;
                if (!was_skipped)
                    changed.without.emplace_back(pass.name);
                if (runs_the_same(changed))
                    return blame(parting, pass.name,
                                 was_skipped ? "the code is right again with the pass '{}', which was left out"
                                             : "the IR is right to its end, and so is the code without the pass '{}'");
            }
        }
        parting.blame = "the IR is right to its end, and no one pass that can be left out is at fault: look at "
                        "selection and allocation, or for a race with `lanewise run --check all`";
    }

private:
    static void blame(Parting& parting, std::string_view pass, std::string_view sentence) {
        parting.pass = pass;
        parting.blame = format_dynamic(sentence, pass);
    }

    // All of a buffer, by offset. What its layout leaves out goes as unsigned integers.
    static std::vector<std::pair<uint64_t, NumberType>> numbers_in(const Buffer& buffer) {
        std::vector<std::optional<NumberType>> starts(buffer.size);
        if (buffer.layout)
            for_each_scalar(*buffer.layout, buffer.size, [&](uint64_t offset, NumberType type) {
                starts[offset] = type.kind != NumberType::Kind::boolean ? type : u32_type;
            });
        std::vector<std::pair<uint64_t, NumberType>> numbers;
        for (uint64_t at = 0; at < buffer.size; at += numbers.back().second.bytes)
            numbers.emplace_back(
                at, starts[at].value_or(at % 4 == 0 && at + 4 <= buffer.size ? u32_type : NumberType{.bytes = 1}));
        return numbers;
    }

    Store store_to(const Buffer& buffer, uint64_t offset, NumberType type) const {
        const auto stored = stores_.find(buffer.address);
        if (stored == stores_.end())
            return {};
        const Store& last = stored->second[(offset + type.bytes - 1) / 4];
        return last.is_undefined ? last : stored->second[offset / 4];
    }

    bool agree(uint64_t meant, uint64_t actual, NumberType type) const {
        if (meant == actual || !type.is_real())
            return meant == actual;
        const double a = to_double(meant, type), b = to_double(actual, type);
        return (std::isnan(a) && std::isnan(b)) ||
               (std::isfinite(a) && std::abs(a - b) <= options_.tolerance * std::max(1.0, std::abs(a)));
    }

    Parting describe(const Buffer& buffer, uint64_t offset, const Store& store) const {
        const auto path = buffer.layout ? path_at(*buffer.layout, offset) : std::nullopt;
        return {.place = buffer.name + path.value_or(std::format("[{}]", offset / 4)),
                .address = buffer.address + offset,
                .is_stored = store.order != 0,
                .where = {source_.files.at(store.line.file), store.line.line},
                .workgroup = store.workgroup,
                .invocation = store.invocation};
    }

    // The source has one meaning, so IR that has none has changed it.
    bool means_the_same(const ir::Shader& shader) const {
        sim::Memory memory = before_;
        try {
            interpret(shader, dispatch_, memory, options_.simulator);
        } catch (const InputError&) {
            return false;
        }
        return !compare(memory);
    }

    bool runs_the_same(const compiler::Options& compiling) const {
        sim::Memory memory = before_;
        try {
            sim::simulate(compiler::compile(source_, compiling).program, dispatch_.launch, memory, options_.simulator);
        } catch (const InputError&) {
            return false;
        }
        return !compare(memory);
    }

    const PreparedJob& job_;
    const Dispatch& dispatch_;
    const ir::Shader source_;
    const compiler::Options& compiling_;
    const DiffOptions& options_;
    const sim::Memory before_;
    sim::Memory meant_;
    const Stores stores_;
};

[[noreturn]] void refuse_empty_comparison(const DiffReport& report) {
    if (report.undefined_words == 0)
        throw InputError({report.path}, "there is nothing to compare: with this data, the source stores nothing");
    throw InputError(
        report.first_undefined,
        "there is nothing to compare: all that the source stores is undefined, or depends on the order of atomics");
}

std::string format_agreement(const DiffReport& report) {
    std::string text;
    if (report.undefined_words != 0)
        text = render_message(
            report.first_undefined, "warning",
            std::format("what is stored here is undefined, or depends on the order of atomics; {} left out",
                        counted(report.undefined_words, "dword")));
    text += std::format("SAME {} on {}: the machine code gives the source's {}", report.path, report.target.name,
                        counted(report.compared_words, "stored dword"));
    if (report.compared_steps != report.steps)
        text +=
            std::format(", in the {} of {} that can be compared", report.compared_steps, counted(report.steps, "step"));
    return text + "\n";
}

}

DiffReport diff_file(const std::string& path, const PrepareOptions& preparing, const DiffOptions& options) {
    PreparedJob job = prepare_file(path, preparing);
    compiler::Options compiling = preparing.compiler;
    compiling.target = job.target;
    DiffReport report{path, job.target, job.steps.size()};
    for (size_t step = 0; step < job.steps.size() && !report.parting; ++step) {
        const Dispatch* dispatch = dispatch_of(job.steps[step]);
        std::optional<StepComparison> comparison;
        if (dispatch && job.job.steps[step].shaders[0].kind == ShaderKind::source) {
            const ShaderSpec& shader = job.job.steps[step].shaders[0];
            comparison.emplace(job, *dispatch, translate_as_bound(shader, *dispatch->program->interface), compiling,
                               options);
        }
        blaming(job.steps[step].where, [&] { return job.steps[step].command->run(job.memory, options.simulator); });
        if (!comparison)
            continue;
        report.compared_steps += 1;
        comparison->count_stores(report);
        if ((report.parting = comparison->compare(job.memory))) {
            report.parting->step = step;
            comparison->find_pass(*report.parting);
        }
    }
    if (report.compared_steps == 0)
        throw InputError({path},
                         "there is nothing to compare: `lanewise diff` takes compute shaders in GLSL, HLSL or SPIR-V");
    if (!report.parting && report.compared_words == 0)
        refuse_empty_comparison(report);
    return report;
}

std::string format_report(const DiffReport& report, std::string_view debug_command) {
    if (!report.parting)
        return format_agreement(report);
    const Parting& parting = *report.parting;
    std::string text = render_message(parting.where, "error",
                                      std::format("the source {} {} in {}, but the machine code leaves {}",
                                                  parting.is_stored ? "stores" : "stores nothing over the",
                                                  parting.meant, parting.place, parting.actual));
    const auto [x, y, z] = parting.workgroup;
    if (parting.is_stored)
        text += std::format("  in {}workgroup ({}, {}, {}), wave {}, lane {}\n",
                            report.steps == 1 ? "" : std::format("step {}, ", parting.step + 1), x, y, z,
                            parting.invocation / wave_size, parting.invocation % wave_size);
    text += std::format("  pass: {}\n", parting.blame);
    text += debug_command.empty() ? "" : std::format("  see: {}\n", debug_command);
    return text +
           std::format("\nDIFFERENT {} on {}: {}\n", report.path, report.target.name, counted(parting.count, "dword"));
}

}
