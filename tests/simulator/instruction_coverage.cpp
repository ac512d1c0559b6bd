#include "tests/simulator/instruction_coverage.hpp"

#include "isa/r600/encoding.hpp"
#include "isa/si/encoding.hpp"
#include "tests/harness/harness.hpp"

#include <map>
#include <set>

namespace lanewise::test {
namespace {

// A mutant may loop forever.
constexpr uint64_t max_mutant_steps = 20'000;

std::set<InstructionKey>& get_checked_instructions() {
    static std::set<InstructionKey> instructions;
    return instructions;
}

bool has_skipped_test = false;

struct SkipListener : doctest::IReporter {
    explicit SkipListener(const doctest::ContextOptions& /*options*/) {}

    void test_case_skipped(const doctest::TestCaseData& /*test*/) override { has_skipped_test = true; }

    void report_query(const doctest::QueryData& /*query*/) override {}
    void test_run_start() override {}
    void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
    void test_case_start(const doctest::TestCaseData& /*test*/) override {}
    void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
    void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
    void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData& /*assertion*/) override {}
    void log_message(const doctest::MessageData& /*message*/) override {}
};

using MutatedCode = std::map<InstructionKey, std::vector<uint32_t>>;

MutatedCode mutate_si(const std::vector<uint32_t>& code) {
    const uint32_t nop_word = si::encode({.opcode = si::Opcode::s_nop})[0];
    MutatedCode mutants;
    for (size_t index = 0; index < code.size();) {
        const si::Decoded decoded = si::decode(std::span(code).subspan(index));
        const InstructionKey key{InstructionTable::si, info(decoded.instruction).mnemonic};
        if (decoded.problem.empty() && !is_checked(key))
            std::ranges::fill(std::span(mutants.try_emplace(key, code).first->second).subspan(index, decoded.words),
                              nop_word);
        index += decoded.words;
    }
    return mutants;
}

// Calls `visit` with the key of each instruction, and turns the instruction into a no-op if that returns true.
void remove_instructions_if(r600::Code& code, const std::function<bool(const InstructionKey&)>& visit) {
    using namespace r600;
    using enum InstructionTable;
    for (CfInstruction& cf : code) {
        for (Group& group : cf.groups) {
            for (size_t index = 0; index < group.instructions.size(); ++index) {
                AluInstruction& instruction = group.instructions[index];
                if (visit({alu, info(instruction.op).mnemonic()}))
                    instruction = {.dst_channel = instruction.dst_channel};
            }
        }
        std::erase_if(cf.fetches,
                      [&](const FetchInstruction& each) { return visit({fetch, info(each.op).mnemonic()}); });
        if (info(cf.op).format == CfFormat::rat && visit({rat, info(cf.rat_op).mnemonic()}))
            cf.rat_op = cf.rat_op >= RatOp::nop_rtn ? RatOp::nop_rtn : RatOp::nop;
        const bool is_empty_clause = info(cf.op).format == CfFormat::fetch && cf.fetches.empty();
        if (visit({control_flow, info(cf.op).mnemonic()}) || is_empty_clause)
            cf = {.op = CfOp::nop, .end_of_program = cf.end_of_program};
    }
}

MutatedCode mutate_r600(const std::vector<uint32_t>& words, Generation generation) {
    r600::DecodedCode decoded = r600::decode(words, generation);
    MutatedCode mutants;
    remove_instructions_if(decoded.code, [&](const InstructionKey& key) {
        if (!decoded.problem && !is_checked(key))
            mutants.try_emplace(key);
        return false;
    });
    for (auto& [removed, mutated_words] : mutants) {
        r600::Code code = decoded.code;
        remove_instructions_if(code, [&](const InstructionKey& key) { return key == removed; });
        r600::lay_out(code);
        mutated_words = r600::encode(code, generation);
    }
    return mutants;
}

}

REGISTER_LISTENER("instruction_coverage", 0, SkipListener);

std::vector<Mutant> run_mutants(const Program& program, const sim::Launch& launch, const sim::Memory& memory,
                                sim::Options options) {
    const Generation generation = program.target.generation;
    options.max_steps = std::min(options.max_steps, max_mutant_steps);
    Program mutated = program;
    std::vector<Mutant> mutants;
    for (auto& [removed, code] :
         generation == Generation::gfx6 ? mutate_si(program.code) : mutate_r600(program.code, generation)) {
        mutated.code = std::move(code);
        Mutant& mutant = mutants.emplace_back(removed, memory);
        try {
            mutant.result = sim::simulate(mutated, launch, mutant.memory, options);
        } catch (const InputError&) {
            mutants.pop_back();
        }
    }
    return mutants;
}

void mark_checked(const InstructionKey& instruction) { get_checked_instructions().insert(instruction); }
bool is_checked(const InstructionKey& instruction) { return get_checked_instructions().contains(instruction); }
bool is_coverage_complete() { return !has_skipped_test; }

}
