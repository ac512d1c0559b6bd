// Deletes or weakens each wait and barrier in the code that LLVM makes of the workloads, one at a time. A mutant must
// be reported, or be harmless by an argument that uses none of the checker.
#include "driver/launch/dispatch.hpp"
#include "isa/si/counters.hpp"
#include "isa/si/encoding.hpp"
#include "isa/text.hpp"
#include "simulator/check/every_path.hpp"
#include "tests/harness/harness.hpp"

#include <set>

namespace lanewise::test {
namespace {

using namespace si;

// Tries every path, with the list of all operations that may be in flight on it.
class PathSearch {
public:
    explicit PathSearch(const Program& program) : program_(program) {}

    // Whether each operation is waited for before its registers are used, and before a barrier if it is on shared
    // memory.
    bool is_harmless() {
        std::vector<State> waiting{{program_.header.entry}};
        while (!waiting.empty()) {
            State state = std::move(waiting.back());
            waiting.pop_back();
            const auto [instruction, next] = at(state.address);
            if (!execute(state, instruction))
                return false;
            if (info(instruction).has(Flag::branches)) {
                State taken = state;
                taken.address = uint32_t(branch_target(instruction, state.address));
                if (seen_.insert(taken).second)
                    waiting.push_back(taken);
            }
            state.address = next;
            if (!info(instruction).has(Flag::stops))
                waiting.push_back(std::move(state));
        }
        return true;
    }

private:
    struct State {
        uint32_t address = 0;
        std::vector<uint32_t> vm, exp, lds; // in order, oldest first
        std::set<uint32_t> scalar;
        bool is_vccz_stale = false;

        auto operator<=>(const State&) const = default;
    };

    std::pair<Instruction, uint32_t> at(uint32_t address) const {
        const Decoded decoded = decode(std::span(program_.code).subspan(address / 4));
        return {decoded.instruction, address + 4 * decoded.words};
    }

    static void keep_last(std::vector<uint32_t>& queue, size_t count) {
        queue.erase(queue.begin(), queue.end() - std::ptrdiff_t(std::min(count, queue.size())));
    }

    bool execute(State& state, const Instruction& instruction) const {
        const Format format = info(instruction).format;
        const RegisterList reads = registers_read(instruction), writes = registers_written(instruction);
        const auto collides = [&](const auto& queue, bool may_overwrite) {
            return std::ranges::any_of(queue, [&](uint32_t address) {
                const RegisterList filled = registers_written(at(address).first);
                return overlaps(filled, reads) || (!may_overwrite && overlaps(filled, writes));
            });
        };
        const auto is_overwritten = [&](uint32_t store) {
            return overlaps(writes, registers_in(at(store).first, Slot::data));
        };
        const Opcode opcode = instruction.opcode;
        if (collides(state.vm, is_buffer(format)) || collides(state.lds, false) || collides(state.scalar, false) ||
            std::ranges::any_of(state.exp, is_overwritten) || (opcode == Opcode::s_barrier && !state.lds.empty()) ||
            (state.is_vccz_stale && (opcode == Opcode::s_cbranch_vccz || opcode == Opcode::s_cbranch_vccnz)))
            return false;
        const WaitCounts limits =
            opcode == Opcode::s_waitcnt ? WaitCounts::decode(instruction.immediate) : WaitCounts{};
        if (is_buffer(format))
            state.vm.push_back(state.address);
        if (is_buffer(format) && info(instruction).has(Flag::stores))
            state.exp.push_back(state.address);
        if (format == Format::ds)
            state.lds.push_back(state.address);
        if (format == Format::smrd)
            state.scalar.insert(state.address);
        keep_last(state.vm, limits[Counter::vm]);
        keep_last(state.exp, limits[Counter::exp]);
        keep_last(state.lds, limits[Counter::lgkm]);
        if (limits[Counter::lgkm] == 0)
            state.scalar.clear();
        if (format == Format::smrd || overlaps(writes, RegisterRange{vcc, 2}))
            state.is_vccz_stale = !state.scalar.empty();
        return true;
    }

    const Program& program_;
    std::set<State> seen_;
};

std::vector<Instruction> mutants_of(const Instruction& original) {
    if (original.opcode == Opcode::s_barrier)
        return {{Opcode::s_nop}};
    if (original.opcode != Opcode::s_waitcnt)
        return {};
    std::vector<Instruction> mutants{{.opcode = Opcode::s_waitcnt, .immediate = WaitCounts{}.encode()}};
    for (const Counter counter : all_counters) {
        WaitCounts limits = WaitCounts::decode(original.immediate);
        if (limits[counter]++ < info(counter).max)
            mutants.push_back({.opcode = Opcode::s_waitcnt, .immediate = limits.encode()});
    }
    return mutants;
}

// Argued from the source: a barrier is idle if, in the phases on both sides of it, no two waves touch the same slot.
// LLVM unrolls the loops of these two. In `reduce` only the first wave works after the second barrier. In `bitonic` a
// lane's partner is in its own wave if the gap is below 64.
bool is_needed(std::string_view path, size_t barrier) {
    if (contains(path, "/reduce/"))
        return barrier < 2;
    if (!contains(path, "/bitonic/"))
        return true;
    std::vector<unsigned> gaps{0};
    for (unsigned size = 2; size <= 256; size *= 2) {
        for (unsigned gap = size / 2; gap > 0; gap /= 2)
            gaps.push_back(gap);
    }
    gaps.push_back(0);
    return std::max(gaps.at(barrier), gaps.at(barrier + 1)) >= wave_size;
}

bool has_error(const std::vector<sim::Finding>& findings) {
    return std::ranges::contains(findings, sim::Severity::error, &sim::Finding::severity);
}

std::vector<sim::Finding> run_first_group(const driver::PreparedJob& job, const Program& program) {
    sim::Launch launch = dispatch_of(job.steps[0])->launch;
    launch.groups = {1, 1, 1};
    sim::Memory memory = job.memory;
    return sim::simulate(program, launch, memory, {.threads = 1}).findings;
}

}

TEST_CASE("each mutant of LLVM's waits and barriers is reported or harmless") {
    unsigned in_run = 0, on_paths = 0, harmless = 0, barriers = 0, idle_barriers = 0;
    for (const std::string& path : source_files("samples/workloads", "opencl.yaml")) {
        const driver::PreparedJob job = driver::prepare_file(path);
        const Program& program = *dispatch_of(job.steps[0])->program;
        REQUIRE(PathSearch(program).is_harmless());
        REQUIRE(sim::check_every_path(program).findings.empty());
        sim::Memory memory = job.memory;
        const sim::Result whole =
            sim::simulate(program, dispatch_of(job.steps[0])->launch, memory, {.check = sim::CheckLevel::all});
        REQUIRE(whole.findings.empty());
        size_t barrier = 0;
        for (const uint32_t address : whole.coverage.addresses) {
            const Instruction original = decode(std::span(program.code).subspan(address / 4)).instruction;
            CHECK_MESSAGE(original.opcode != Opcode::s_nop, "LLVM has made an s_nop, which needs mutants too");
            for (const Instruction& mutant : mutants_of(original)) {
                INFO(path, " at ", address, " with the immediate ", mutant.immediate);
                Program changed = program;
                changed.code[address / 4] = encode(mutant)[0];
                const bool is_found = has_error(run_first_group(job, changed));
                if (original.opcode == Opcode::s_barrier) {
                    CHECK(is_found == is_needed(path, barrier++));
                    ++(is_found ? barriers : idle_barriers);
                    continue;
                }
                const bool is_on_a_path = has_error(sim::check_every_path(changed).findings);
                CHECK(is_on_a_path != PathSearch(changed).is_harmless());
                CHECK((is_on_a_path || !is_found));
                ++(is_found ? in_run : is_on_a_path ? on_paths : harmless);
            }
        }
    }
    MESSAGE(in_run, " waits reported by a run, ", on_paths, " more on every path, ", harmless, " harmless; ", barriers,
            " barriers reported, ", idle_barriers, " idle");
    CHECK(in_run > 100);
}

TEST_CASE("each barrier that is deleted from LLVM's R600 code gives a race, unless it is idle") {
    unsigned barriers = 0, idle_barriers = 0;
    for (const std::string& path : source_files("samples/workloads", "opencl.yaml")) {
        const driver::PreparedJob job = driver::prepare_file(path, {.target = find_target("cypress")});
        const std::string listing = disassemble(*dispatch_of(job.steps[0])->program);
        constexpr std::string_view barrier = "GROUP_BARRIER";
        for (size_t at = listing.find(barrier), number = 0; at != listing.npos; at = listing.find(barrier, at + 1)) {
            INFO(path, " at character ", at);
            const Program changed =
                assemble(std::string(listing).replace(at, barrier.size(), "NOP"), "mutant.s", job.target);
            const bool races =
                std::ranges::contains(run_first_group(job, changed), sim::Rule::race, &sim::Finding::rule);
            CHECK(races == is_needed(path, number++));
            ++(races ? barriers : idle_barriers);
        }
    }
    MESSAGE(barriers, " barriers reported, ", idle_barriers, " idle");
    CHECK(barriers > 5);
}

}
