#pragma once

#include "isa/object/kernel.hpp"

namespace lanewise::object {

// What a Program keeps of an object that is more than code: one with kernels, data, relocations or several
// functions.
struct CodeObject {
    ObjectFile file;
    std::vector<Kernel> kernels;
    std::string original; // the bytes that it was read from, if it was
};

// Where functions and global labels lie in the code, in order.
std::vector<uint32_t> function_starts(const ObjectFile& file);

// The code is as the file stores it, and a remark names each relocation. `program` gives the header and side table.
// Throws an InputError with no place.
Program program_of(ObjectFile file, Program program, std::string original = {});

// The same program with its code relocated, and all that has to lie at `address` for it to run.
struct Loaded {
    Program program;
    std::string image;
};

// `scratch_words` are the values of the scratch_symbols.
Loaded load(const Program& program, uint64_t address, std::array<uint32_t, 2> scratch_words = {});

// How much memory load() will need, and at a multiple of what.
std::pair<uint64_t, uint64_t> size_and_alignment(const Program& program);

// The program with the kernel's header. R600's addresses count from the program's start, so there it is cut out too.
Program kernel_program(const Program& program, const Kernel& kernel);

}
