#pragma once

#include "isa/encoded_field.hpp"
#include "isa/r600/instruction.hpp"

namespace lanewise::r600 {

// Gives each clause its address and count: after the control flow come the fetch clauses, then the ALU clauses.
void lay_out(Code& code);

// Writes each clause at its address. Every field must fit its bits.
std::vector<uint32_t> encode(const Code& code, Generation generation);

struct DecodingProblem {
    uint32_t address; // in bytes
    bool in_group;    // it is the fault of a group, rather than of a clause or an opcode
    std::string message;
};

struct DecodedCode {
    Code code; // up to the first problem
    std::optional<DecodingProblem> problem;
};

// Takes any words. The control flow runs up to the first clause, or else to the end.
DecodedCode decode(std::span<const uint32_t> words, Generation generation);

std::vector<EncodedField> fields_of(const CfInstruction& instruction, Generation generation);
std::vector<EncodedField> fields_of(const AluInstruction& instruction, Generation generation);
std::vector<EncodedField> fields_of(const FetchInstruction& instruction, Generation generation);

}
