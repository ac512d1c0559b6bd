#pragma once

#include "isa/program.hpp"
#include "isa/r600/instruction.hpp"

namespace lanewise::r600::codegen {

// The machine's instructions, with what people want to know of them.
struct Listing {
    struct Origin {
        SourceLine line;
        std::optional<DebugInfo::Assignment> assignment;
    };
    struct Note {
        std::vector<Origin> origins; // of each ALU instruction, or of the one fetch or control-flow instruction
        std::string_view remark;
        std::optional<DebugInfo::Explanation> explanation;
    };
    struct Notes {
        Note own;
        std::vector<Note> members; // for each group or fetch
        bool in_loop = false;
    };

    Code code;
    std::vector<Notes> notes;
    ProgramHeader header;
};

// Lays the clauses out and encodes them, and gives the notes their addresses.
Program to_program(Listing listing, const Target& target, const std::vector<std::string>& files);

}
