#pragma once

#include "simulator/simulator.hpp"

// Finds the instructions whose results the tests check, by mutation testing. Each test program also runs once for each
// of its opcodes, with that opcode replaced by a no-op. If the test then reads a value that differs in such a mutant,
// it would fail without the instruction.
namespace lanewise::test {

// The instruction tables have some mnemonics in common.
enum class InstructionTable : uint8_t { si, control_flow, alu, fetch, rat };

using InstructionKey = std::pair<InstructionTable, std::string>;

struct Mutant {
    InstructionKey removed;
    sim::Memory memory;
    sim::Result result;
};

// Leaves out the opcodes that are already known to be checked, and the mutants that the simulator rejects.
std::vector<Mutant> run_mutants(const Program& program, const sim::Launch& launch, const sim::Memory& memory,
                                sim::Options options);

void mark_checked(const InstructionKey& instruction);
bool is_checked(const InstructionKey& instruction);

// Whether no test case has been skipped or filtered out so far.
bool is_coverage_complete();

}
