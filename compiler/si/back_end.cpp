// The SI back end: its passes, and in `generate` their order.
#include "compiler/si/back_end.hpp"

#include "compiler/ir/text.hpp"
#include "compiler/si/passes.hpp"
#include "isa/si/operand_rules.hpp"
#include "isa/si/printer.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using compiler::Pass;

// clang-format off
constexpr Pass scheduling{"schedule", Pass::optimisation, "starts loads early, as far as occupancy allows"};
constexpr Pass modes{"execution-modes", Pass::correctness, "runs each instruction Exact, in whole quads or in the whole wave"};
constexpr Pass selection{"select", Pass::required, "chooses instructions and lowers the mask plan to EXEC arithmetic"};
constexpr Pass allocation{"allocate-registers", Pass::required, "gives each value its SGPRs or VGPRs, spilling if it must"};
constexpr Pass branches{"simplify-branches", Pass::quality, "drops branches and EXEC writes that are not worth having"};
constexpr Pass waits{"insert-waits", Pass::correctness, "puts an s_waitcnt before each use of a register in flight"};
constexpr Pass wait_states{"insert-wait-states", Pass::correctness, "puts an s_nop where the hardware checks no dependence"};
constexpr Pass long_branches{"extend-branches", Pass::required, "lets a branch that cannot reach its target hop there"};
// clang-format on

constexpr std::array all_passes{scheduling, modes, selection, allocation, branches, waits, wait_states, long_branches};

void validate(const Listing& listing) {
    for (const Entry& entry : listing.entries)
        if (const auto broken = entry.label ? std::nullopt : broken_operand_rule(entry.instruction))
            throw std::logic_error(std::format("illegal code: {}: {}", print(entry.instruction), broken->message));
}

std::vector<compiler::Statistic> count(const Listing& listing, const Program& program) {
    const auto instructions = [&](auto wanted) {
        return double(
            std::ranges::count_if(listing.entries, [&](const Entry& each) { return !each.label && wanted(each); }));
    };
    const auto format = [](const Entry& each) { return info(each.instruction).format; };
    return {
        {"instructions", instructions([](const Entry&) { return true; })},
        {"vgprs", double(listing.header.vgprs.value())},
        {"sgprs", double(listing.header.sgprs.value())},
        {"vector_alu", instructions([&](const Entry& each) { return is_vector_alu(format(each)); })},
        {"scalar_alu", instructions([&](const Entry& each) { return is_scalar_alu(format(each)); })},
        {"memory",
         instructions([&](const Entry& each) { return format(each) == Format::smrd || format(each) >= Format::ds; })},
        {"branches", instructions([](const Entry& each) { return each.target.has_value(); })},
        {"waits", instructions([](const Entry& each) { return each.is(Opcode::s_waitcnt); })},
        {"nops", instructions([](const Entry& each) { return each.is(Opcode::s_nop); })},
        {"code_bytes", double(4 * program.code.size())},
        {"scratch_bytes", double(listing.header.scratch_bytes)},
    };
}

compiler::Compiled generate(compiler::PlannedShader& planned, compiler::PassRunner& runner) {
    if (runner.is_enabled(scheduling)) {
        schedule(planned);
        runner.dump(scheduling, [&] { return print(planned.shader); });
    }
    const ModePlan plan = plan_modes(planned.shader, planned.divergent, runner.is_enabled(modes));
    runner.dump(modes, [&] { return print(planned.shader, plan); });
    MachineFunction function = select_instructions(planned, plan, runner.optimises());
    remove_unused(function);
    runner.dump(selection, [&] { return print(function); });

    const auto registers = allocate_registers(function, runner.options());
    if (!registers)
        throw InputError({planned.shader.files.at(0)}, "the shader needs more registers than a wave has");
    Listing listing = assign_registers(function, *registers);
    runner.dump(allocation, [&] { return print(listing); });

    runner.run(branches, listing, simplify_branches);
    runner.run(waits, listing, insert_waits);
    runner.run(wait_states, listing, insert_wait_states);
    runner.run(long_branches, listing, extend_branches);
    if (runner.options().validate)
        validate(listing);

    compiler::Compiled compiled{.program = encode(listing, planned.shader.files)};
    compiled.statistics = count(listing, compiled.program);
    return compiled;
}

}

const compiler::BackEnd& back_end() {
    // Eight selects take 16 instructions, about what two trips of the waterfall loop do, and 32 trips take longer than
    // scratch memory. Half the VGPRs are left for values other than arrays. A taken branch lasts as long as four vector
    // instructions, and so do the EXEC writes and the untaken branch of a masked `if`.
    static constexpr compiler::BackEnd si{
        .array_limits = {.selects = 8, .one_array = 128, .all_arrays = 128, .divergent_reach = 32},
        .branch_costs = {.uniform_branch = 4, .masked = 5},
        .has_votes = true,
        .passes = all_passes,
        .generate = generate,
    };
    return si;
}

}
