#include "compiler/backend/parallel_copy.hpp"
#include "compiler/backend/registers.hpp"
#include "tests/harness/harness.hpp"

#include <map>
#include <random>

namespace lanewise::test {
namespace {

using namespace backend;

constexpr Cell a{Temp{0}}, b{Temp{1}};

std::string fault_in(const RegisterProblem& problem, const std::vector<uint16_t>& bases) {
    try {
        check_allocation(problem, {bases});
    } catch (const std::logic_error& fault) {
        return fault.what();
    }
    return "accepted";
}

// A divergent `if`, whose first arm uses b while a waits for the second.
RegisterProblem diamond(bool linear) {
    return {.file_sizes = {8},
            .temps = {{.linear = linear}, {.linear = linear}},
            .blocks = {
                {.steps = {{.writes = {a}}}},
                {.steps = {{.writes = {b}}, {.reads = {b}}}, .logical_predecessors = {0}, .linear_predecessors = {0}},
                {.steps = {{.reads = {a}}}, .logical_predecessors = {0}, .linear_predecessors = {0, 1}}}};
}

RegisterProblem random_problem(std::mt19937& random) {
    RegisterProblem problem{.file_sizes = {200}, .blocks = std::vector<FlowBlock>(1 + random() % 8)};
    Cells cells;
    for (uint32_t temp = 0; temp < 12; ++temp) {
        const auto size = uint8_t(1U << random() % 3), alignment = uint8_t(1U << random() % 3);
        problem.temps.push_back({.size = size,
                                 .alignment = alignment,
                                 .phase = uint8_t(random() % alignment),
                                 .stride = uint8_t(random() % 4 == 0 ? 4 : 1),
                                 .linear = temp % 3 == 0});
        for (uint32_t part = 0; part < size; ++part)
            cells.push_back({Temp(temp), part});
    }
    problem.blocks[0].steps.push_back({.writes = cells});
    for (uint32_t number = 1; number < problem.blocks.size(); ++number) {
        FlowBlock& block = problem.blocks[number];
        block.linear_predecessors = {number - 1, uint32_t(random() % problem.blocks.size())};
        block.logical_predecessors = block.linear_predecessors;
        for (int step = 0; step < 10; ++step) {
            const Cell to = cells[random() % cells.size()], from = cells[random() % cells.size()];
            block.steps.push_back({.reads = {from}, .writes = {to}});
            if (random() % 2 == 0)
                block.steps.back().copies = {{to, from}};
        }
    }
    return problem;
}

}

TEST_CASE("the two arms of a divergent branch share a VGPR but not an SGPR") {
    CHECK(allocate_registers(diamond(false)).used[0] == 1);
    CHECK(allocate_registers(diamond(true)).used[0] == 2);
    CHECK(fault_in(diamond(false), {0, 0}) == "accepted");
    CHECK(contains(fault_in(diamond(true), {0, 0}), "read after being lost"));
}

TEST_CASE("the allocation checker names each fault") {
    const auto problem = [](std::vector<TempShape> temps, std::vector<Step> steps) {
        return RegisterProblem{{8}, std::move(temps), {{.steps = std::move(steps)}}};
    };
    CHECK(contains(fault_in(problem({{.alignment = 2}}, {{.writes = {a}}}), {1}), "misaligned"));
    CHECK(contains(fault_in(problem({{.fixed = 3}}, {{.writes = {a}}}), {1}), "fixed"));
    CHECK(contains(fault_in(problem({{}, {}}, {{.writes = {a, b}}}), {1, 1}), "another result"));

    // On the second trip, a has been overwritten.
    const RegisterProblem loop{
        {8},
        {{}, {}},
        {{.steps = {{.writes = {a}}}}, {.steps = {{.reads = {a}}, {.writes = {b}}}, .logical_predecessors = {0, 1}}}};
    CHECK(contains(fault_in(loop, {0, 0}), "read after being lost"));
}

TEST_CASE("the checker accepts the allocation of random programs") {
    std::mt19937 random(1);
    for (int attempt = 0; attempt < 500; ++attempt) {
        const RegisterProblem problem = random_problem(random);
        const Allocation allocation = allocate_registers(problem);
        REQUIRE(allocation.must_spill.empty());
        REQUIRE(fault_in(problem, allocation.bases) == "accepted");
    }
}

TEST_CASE("a sequence of copies does what the parallel copy does") {
    std::mt19937 random(2);
    for (int attempt = 0; attempt < 2000; ++attempt) {
        const uint32_t count = 1 + random() % 7;
        ir::Values receivers, operands;
        std::map<ir::Value, ir::Value> holds;
        for (uint32_t i = 0; i < count; ++i) {
            receivers.push_back(ir::Value(i));
            operands.push_back(ir::Value(random() % (count + 1)));
            holds[operands.back()] = operands.back();
        }
        uint32_t spares = 100;
        for (const auto [to, from] :
             sequence_copies(receivers, operands, [&](ir::Value) { return ir::Value(spares++); }))
            holds[to] = holds.at(from);
        for (uint32_t i = 0; i < count; ++i)
            REQUIRE(holds.at(receivers[i]) == operands[i]);
    }
}

}
