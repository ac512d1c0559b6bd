#pragma once

#include "isa/r600/assembler/operand_syntax.hpp"

// Reads one line of R600 assembly, from just after its mnemonic.
namespace lanewise::r600 {

struct WrittenAlu {
    AluInstruction instruction;
    bool has_swizzle = false;
    std::optional<bool> swizzle_is_for_trans; // going by its name
    std::optional<Slot> slot;                 // that the line claims
    Location where;
};

struct WrittenCf {
    CfInstruction instruction;
    std::optional<uint32_t> clause_address;
};

WrittenAlu read_alu(assembly::Reader& in, AluOp op, GroupContext& context, Generation generation);
FetchInstruction read_fetch(assembly::Reader& in, FetchOp op, Generation generation);
WrittenCf read_control_flow(assembly::Reader& in, CfOp op, Generation generation);

// The mnemonics of a table, in its order.
template <const auto& rows>
Names mnemonics() {
    static const std::vector<std::string> texts = [] {
        std::vector<std::string> all;
        for (const OpcodeInfo& row : rows)
            all.push_back(row.mnemonic());
        return all;
    }();
    static const std::vector<std::string_view> views(texts.begin(), texts.end());
    return views;
}

}
