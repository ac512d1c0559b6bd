// The R600 back end: its passes, and in `prepare` and `generate` their order.
#include "compiler/r600/back_end.hpp"

#include "compiler/r600/passes.hpp"
#include "isa/r600/limits.hpp"
#include "isa/r600/rules.hpp"
#include "isa/text.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using compiler::Pass;

// clang-format off
constexpr Pass selection{"select", Pass::required, "chooses instructions and lowers the mask plan to predicates and the stack"};
constexpr Pass pairing{"pair-lds", Pass::optimisation, "moves two dwords of shared memory with one operation"};
constexpr Pass promotion{"promote-constants", Pass::optimisation, "moves constants to GPRs when there are more than a group can read"};
constexpr Pass coalescing{"coalesce-copies", Pass::quality, "removes copies by giving both sides one register"};
constexpr Pass hoisting{"hoist-moves", Pass::optimisation, "makes a few moves before a branch rather than in a clause of their own"};
constexpr Pass fusing{"fuse-breaks", Pass::optimisation, "leaves a loop with ALU_BREAK rather than through the stack"};
constexpr Pass separation{"separate-lines", Pass::debugging, "keeps each source line's instructions in groups of their own"};
constexpr Pass packing{"pack-groups", Pass::quality, "fills the slots of each group, choosing channels to suit"};
constexpr Pass forwarding{"forward-results", Pass::quality, "reads the last group's results from PV and PS"};
constexpr Pass allocating{"allocate-registers", Pass::required, "gives each value its GPR, spilling if it must"};
constexpr Pass swizzling{"choose-bank-swizzles", Pass::correctness, "spreads each group's reads over the three cycles"};
// clang-format on

constexpr std::array all_passes{selection,  pairing, promotion,  coalescing, hoisting, fusing,
                                separation, packing, forwarding, allocating, swizzling};

// A SIMD shares this many GPRs among its waves, and holds at most this many workgroups.
constexpr uint32_t gprs_in_simd = 248;
constexpr uint32_t most_workgroups = 8;
// More waves than this hide little more, and fuller fetch clauses are worth more than they.
constexpr uint32_t enough_waves = 16;

// A dump has only the numbers of source lines, as the IR's text does.
std::string print_with_lines(Program program) {
    DebugInfo& debug = program.debug;
    for (const auto& [address, source] : debug.lines)
        if (source.line != 0)
            debug.remarks.push_back({address, std::format("line {}", source.line)});
    std::ranges::stable_sort(debug.remarks, {}, &DebugInfo::Note::address);
    return disassemble(program);
}

// No manual says what PV holds in the lanes that a predicate left out, so this is not among the hardware's rules.
bool forwards_predicated_result(const Group& first, const Group& second, Generation generation) {
    for (const auto [writer, slot] : assign_slots(first, generation)) {
        const auto is_forwarded = [wanted = slot](Source each) {
            return wanted == Slot::t ? each.selector == sel::ps
                                     : each.selector == sel::pv && Slot(each.channel) == wanted;
        };
        for (const AluInstruction& reader : second.instructions)
            if (writer->predicate != PredicateSelect::off && std::ranges::any_of(reader.sources(), is_forwarded))
                return true;
    }
    return false;
}

void validate(const Program& program) {
    const DecodedCode decoded = decode(program.code, program.target.generation);
    std::vector<Violation> violations = check_code(decoded, program.target.generation);
    if (const auto overflow =
            check_stack(decoded.code, program.header.stack_entries.value(), program.target.generation))
        violations.push_back(*overflow);
    if (!violations.empty())
        throw std::logic_error(std::format("illegal code at {:#x}: {}", violations[0].address, violations[0].message));
    for (const CfInstruction& clause : decoded.code)
        for (size_t i = 1; i < clause.groups.size(); ++i)
            if (forwards_predicated_result(clause.groups[i - 1], clause.groups[i], program.target.generation))
                throw std::logic_error("unsafe code: a group reads a predicated result from PV or PS");
}

std::vector<compiler::Statistic> count(const Listing& listing, const Program& program) {
    struct Tally {
        double groups = 0, slots = 0;
        double use() const { return groups == 0 ? 0 : slots / groups; }
    } all, in_loops;
    double fetches = 0, alu_clauses = 0, fetch_clauses = 0;
    for (size_t position = 0; position < listing.code.size(); ++position) {
        const CfInstruction& each = listing.code[position];
        fetches += double(each.fetches.size());
        alu_clauses += each.groups.empty() ? 0 : 1;
        fetch_clauses += each.fetches.empty() ? 0 : 1;
        for (const Group& group : each.groups) {
            all = {all.groups + 1, all.slots + double(group.instructions.size())};
            if (listing.notes[position].in_loop)
                in_loops = {in_loops.groups + 1, in_loops.slots + double(group.instructions.size())};
        }
    }
    std::vector<compiler::Statistic> statistics{
        {"instructions", all.slots + fetches + double(listing.code.size())},
        {"gprs", double(listing.header.gprs.value())},
        {"groups", all.groups},
        {"slots_per_group", all.use()},
        {"loop_slots_per_group", in_loops.use()},
        {"alu_clauses", alu_clauses},
        {"fetch_clauses", fetch_clauses},
        {"control_flow", double(listing.code.size())},
        {"stack_entries", double(listing.header.stack_entries.value())},
        {"code_bytes", double(4 * program.code.size())},
        {"scratch_bytes", double(listing.header.scratch_bytes)},
    };
    std::erase_if(statistics,
                  [&](const auto& each) { return each.key == "loop_slots_per_group" && in_loops.groups == 0; });
    return statistics;
}

MachineFunction prepare(const compiler::PlannedShader& planned, compiler::PassRunner& runner) {
    MachineFunction function = select_instructions(planned, runner.options().target, runner.optimises());
    remove_unused(function);
    runner.dump(selection, [&] { return print(function); });
    runner.run(pairing, function, pair_lds);
    runner.run(promotion, function, promote_constants);
    runner.run(coalescing, function, coalesce_copies);
    runner.run(hoisting, function, hoist_moves);
    runner.run(fusing, function, fuse_breaks);
    runner.run(separation, function, separate_lines);
    return function;
}

// Returns false if all are there already.
bool move_an_array_to_scratch(compiler::PlannedShader& planned) {
    std::optional<size_t> longest;
    for (size_t slot = 0; slot < planned.shader.variables.size(); ++slot) {
        if (!planned.arrays.scratch_offsets[slot] &&
            (!longest || planned.shader.variables[slot].size > planned.shader.variables[*longest].size))
            longest = slot;
    }
    if (longest)
        planned.arrays.scratch_offsets[*longest] = 0; // selection chooses its real place
    return longest.has_value();
}

std::pair<MachineFunction, Allocated> select_and_allocate(compiler::PlannedShader& planned,
                                                          compiler::PassRunner& runner) {
    const compiler::Options& options = runner.options();
    const Extent& size = planned.shader.group_size;
    const uint32_t group_waves = (size[0] * size[1] * size[2] + wave_size - 1) / wave_size;
    const uint32_t waves =
        planned.shader.stage == Stage::compute ? std::min(most_workgroups * group_waves, enough_waves) : enough_waves;
    // The channels never fill up evenly.
    const PackingOptions how{.budget = gprs_in_simd / waves * (channels - 1),
                             .most_members = runner.is_enabled(packing) ? slot_count : 1,
                             .forward = runner.is_enabled(forwarding),
                             .explains = options.explains};
    do {
        MachineFunction function = prepare(planned, runner);
        // All of a workgroup's waves have to fit one SIMD.
        function.most_gprs = std::min({function.most_gprs, gprs_in_simd / group_waves, options.max_registers});
        if (std::optional<Allocated> allocated = allocate_registers(function, how, options.validate))
            return {std::move(function), std::move(*allocated)};
    } while (move_an_array_to_scratch(planned));
    throw InputError({planned.shader.files.at(0)}, "the shader needs more registers than a wave has");
}

// The packer forwards as it goes, but a dump shows the two apart.
Schedule without_forwarding(Schedule schedule) {
    for (std::vector<Clause>& block : schedule.blocks)
        for (Clause& clause : block)
            for (PackedGroup& group : clause.groups)
                for (Member& member : group.members)
                    member.forwarded = {};
    return schedule;
}

compiler::Compiled generate(compiler::PlannedShader& planned, compiler::PassRunner& runner) {
    const compiler::Options& options = runner.options();
    const std::vector<std::string>& files = planned.shader.files;
    const std::pair<MachineFunction, Allocated> fitted = select_and_allocate(planned, runner);
    const MachineFunction& function = fitted.first;
    if (function.scratch_elements > max_scratch_elements)
        throw InputError({files.at(0)},
                         "the shader's arrays and spills come to {} words, and this target's scratch memory holds {}",
                         channels * function.scratch_elements, channels * max_scratch_elements);
    runner.dump(packing, [&] { return print(function, without_forwarding(fitted.second.schedule)); });
    runner.dump(forwarding, [&] { return print(function, fitted.second.schedule); });

    Listing listing = emit(function, fitted.second);
    const auto print_listing = [&] { return print_with_lines(to_program(listing, options.target, files)); };
    runner.dump(allocating, print_listing);
    if (runner.is_enabled(swizzling)) {
        choose_bank_swizzles(listing.code, options.target.generation);
        runner.dump(swizzling, print_listing);
    }
    compiler::Compiled compiled{.program = to_program(listing, options.target, files)};
    if (options.validate && runner.is_enabled(swizzling))
        validate(compiled.program);
    compiled.statistics = count(listing, compiled.program);
    return compiled;
}

}

const compiler::BackEnd& back_end() {
    // Each lane has its own AR, so only the smallest arrays are cheaper as selects. An array takes one channel of as
    // many GPRs as it has elements. A short `if` would be predicated, which also runs both arms, and takes a group more
    // than selects do.
    static constexpr compiler::BackEnd r600{
        .array_limits = {.selects = 2, .one_array = 64, .all_arrays = 160},
        .branch_costs = {.uniform_branch = 8, .masked = 6},
        .has_urcp = [](Generation generation) { return info(AluOp::recip_uint).exists_on(generation); },
        .passes = all_passes,
        .generate = generate,
    };
    return r600;
}

}
