// Lanewise as the oracle: it runs what the compiler emits, and says which of the hardware's rules that breaks.
#include "formula.hpp"

#include <lanewise/lanewise.hpp>

#include <iostream>
#include <random>

namespace lw = lanewise::api;

namespace {

int failures = 0;

void check(bool holds, const std::string& what) {
    if (!holds)
        std::cerr << "FAIL " << what << "\n";
    failures += holds ? 0 : 1;
}

lw::Job job_for(const std::string& assembly, const std::vector<uint32_t>& inputs) {
    lw::Job job(lw::Code::assemble(assembly), "registers: {'s[0:3]': in, 's[4:7]': out, s8: group_id.x}");
    return job.buffer("in", inputs)
        .buffer("out", std::vector<uint32_t>(inputs.size()))
        .groups(uint32_t(inputs.size() / 64));
}

std::string random_formula(std::mt19937& random, int depth) {
    if (depth == 0 || random() % 4 == 0)
        return {"xxxxx13579"[random() % 10]};
    const std::string left = random_formula(random, depth - 1);
    const std::string right = random_formula(random, depth - 1);
    return left + right + "+-*&^"[random() % 5];
}

void code_computes_what_formulas_mean() {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        const std::string text = random_formula(random, 5);
        std::vector<uint32_t> inputs, expected;
        for (int n = 0; n < 256; ++n)
            expected.push_back(formula::evaluate(text, inputs.emplace_back(random())));
        const lw::Result result = job_for(formula::compile(text), inputs).run();
        check(result.passed, result.report);
        check(result.buffer<uint32_t>("out") == expected, text + " gives other numbers");
    }
}

// A real chip would often get away with this mistake.
void a_forgotten_wait_is_noticed() {
    const std::string wait = "s_waitcnt vmcnt(0)";
    std::string assembly = formula::compile("x1+");
    check(lw::Code::assemble(assembly).check().empty(), "the compiler breaks a rule");
    const std::vector<lw::Finding> findings =
        lw::Code::assemble(assembly.erase(assembly.find(wait), wait.size())).check();
    check(findings.size() == 1 && findings[0].rule == "missing-wait" && findings[0].line == 6,
          "the wait is not missed");
}

void the_stack_starts_at_v2() {
    lw::Workgroup group = job_for(formula::compile("xx*3+"), std::vector<uint32_t>(64, 7)).start();
    while (group.line() < 10 && group.step()) {
    }
    check(group.registers("v2")[0] == 49 && group.registers("v3")[63] == 3, "the stack is elsewhere");
}

}

int main() {
    try {
        code_computes_what_formulas_mean();
        a_forgotten_wait_is_noticed();
        the_stack_starts_at_v2();
    } catch (const lw::Error& error) {
        check(false, error.what());
    }
    std::cout << (failures == 0 ? "all is well\n" : "");
    return failures == 0 ? 0 : 1;
}
