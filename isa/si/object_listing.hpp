#pragma once

#include "isa/program.hpp"

#include <map>

namespace lanewise::si {

// What a listing needs beside the instructions to assemble back to the same kernels, data and relocations.
struct ObjectListing {
    std::string before;
    std::string after;
    std::vector<DebugInfo::Note> labels;      // that relocations refer to
    std::map<uint32_t, std::string> headers;  // the amd_kernel_code_t at each address
    std::map<uint32_t, uint32_t> padding;     // where each run of no-ops between two functions starts and ends
    std::map<uint32_t, std::string> literals; // the relocation of the word at each address

    // Of a header or padding that starts there; otherwise the address itself.
    uint32_t end_of_data_at(uint32_t address) const;
};

ObjectListing list_object(const Program& program);

}
