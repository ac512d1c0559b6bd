// Describes packed code to the shared allocator. A group is one step, since it reads all its sources before it writes.
// A source that comes from PV or PS is no read, so a value that only the next group uses needs no GPR at all.
#include "compiler/backend/liveness.hpp"
#include "compiler/r600/pack/channels.hpp"
#include "compiler/r600/passes.hpp"

namespace lanewise::r600::codegen {
namespace {

// Nearly in program order, which keeps few values alive that the program does not.
constexpr size_t cautious_window = 12;
constexpr unsigned room_to_pack = 8;

// AR and the predicate are loaded by members of their own.
Node with_only_gpr_sources(const Member& member) {
    Node node = member.node;
    node.index = node.condition = {};
    for (size_t i = 0; i < node.src.size(); ++i)
        if (member.forwarded[i])
            node.src[i] = {};
    return node;
}

class Describer {
public:
    Describer(const MachineFunction& function, Allocated& allocated) : function_(function), allocated_(allocated) {}

    backend::RegisterProblem run() {
        backend::RegisterProblem problem = flow_of(function_);
        problem.temps = allocated_.schedule.temps;
        allocated_.is_read.assign(problem.temps.size(), false);
        for (size_t block = 0; block < problem.blocks.size(); ++block) {
            for (const Clause& clause : allocated_.schedule.blocks[block])
                note_reads(clause);
        }
        for (size_t block = 0; block < problem.blocks.size(); ++block) {
            for (const Clause& clause : allocated_.schedule.blocks[block])
                describe(clause);
            problem.blocks[block].steps = std::exchange(steps_, {});
        }
        return problem;
    }

private:
    // This tells which writes are needed.
    void note_reads(const Clause& clause) {
        const auto note = [&](Cell cell) { allocated_.is_read[index(cell.temp)] = true; };
        for (const Node& node : clause.nodes)
            for_each_read(function_, node, note);
        for (const PackedGroup& group : clause.groups) {
            for (const Member& member : group.members)
                for_each_read(function_, with_only_gpr_sources(member), note);
        }
    }

    void describe(std::span<const Node> nodes) {
        for (const Node& node : nodes)
            steps_.push_back(step_of(function_, node));
    }

    void describe(const Clause& clause) {
        describe(clause.defined);
        describe(clause.nodes);
        for (const PackedGroup& group : clause.groups) {
            describe(group.defined);
            backend::Step& together = steps_.emplace_back();
            together.reads.reserve(3 * group.members.size());
            together.writes.reserve(group.members.size());
            for (const Member& member : group.members) {
                for_each_read(function_, with_only_gpr_sources(member),
                              [&](Cell cell) { together.reads.push_back(cell); });
                if (allocated_.writes_gpr(member.node))
                    for_each_write(function_, member.node, [&](Cell cell) { together.writes.push_back(cell); });
            }
        }
    }

    const MachineFunction& function_;
    Allocated& allocated_;
    std::vector<backend::Step> steps_;
};

// The stand-ins for what is spilled need registers too. Leaving them some saves many rounds of finding that out.
std::vector<Temp> choose_spills(backend::RegisterProblem problem) {
    problem.file_sizes[0] -=
        std::min<uint32_t>(problem.file_sizes[0] / 4, 2 * cautious_window + 8) / channels * channels;
    return backend::allocate_registers(problem).must_spill;
}

}

std::optional<Allocated> allocate_registers(MachineFunction& function, PackingOptions options, bool check) {
    // The fullest point of the program sets the number of GPRs, so those are free everywhere else.
    const unsigned peak = peak_in_program_order(function), cells = function.most_gprs * channels;
    options.budget = std::min(std::max(options.budget, peak + room_to_pack), cells * 3 / 4);
    options.window = peak > cells ? cautious_window : options.window;
    while (true) {
        Allocated allocated{pack_groups(function, options)};
        backend::RegisterProblem problem = Describer(function, allocated).run();
        allocated.allocation = backend::allocate_registers(problem);
        const backend::Allocation& allocation = allocated.allocation;
        if (allocation.must_spill.empty() && !allocation.impossible) {
            if (check)
                check_allocation(problem, allocation);
            if (options.explains)
                allocated.allocation.live = live_cells(problem);
            return allocated;
        }
        if (options.window > cautious_window) {
            options.window = cautious_window;
            continue;
        }
        const std::vector<Temp> spills =
            allocation.must_spill.empty() ? std::vector<Temp>() : choose_spills(std::move(problem));
        if (!allocation.must_spill.empty())
            spill(function, spills.empty() ? allocation.must_spill : spills);
        else if (options.window > 1)
            options.window = 1;
        else
            return std::nullopt;
    }
}

}
