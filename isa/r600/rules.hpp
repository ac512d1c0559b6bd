#pragma once

#include "isa/r600/encoding.hpp"
#include "isa/r600/limits.hpp"

// The rules on groups and clauses that the encoding leaves a program free to break. docs/r600.md lists them.
namespace lanewise::r600 {

struct Violation {
    enum class Kind : uint8_t { group, clause, stack };

    Kind kind;
    std::string_view rule; // such as "read-port"
    uint32_t address;      // in bytes: of the group, the fetch or the control-flow instruction
    std::string message;   // names the slot and the operand
    std::string fix;
    bool is_disputed = false; // the sources disagree on the rule, or the hardware is known to accept this
};

// What can be said of a group by itself. `address` is only passed on.
std::vector<Violation> check_group(const Group& group, uint32_t address, Generation generation);

// Every group and clause of code that has been laid out, in the order of the control flow.
std::vector<Violation> check_code(const Code& code, Generation generation);

// The same, or else the problem that stopped the decoder.
std::vector<Violation> check_code(const DecodedCode& decoded, Generation generation);

// For the instruction at `position`, which takes the stack to `use`.
Violation stack_overflow(const Code& code, size_t position, StackUse use, unsigned entries, Generation generation);

// The first instruction that needs more than `entries`, if the branches and loops nest as they are written.
std::optional<Violation> check_stack(const Code& code, unsigned entries, Generation generation);

}
