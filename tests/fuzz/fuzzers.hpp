#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Each fuzzer takes any bytes as far through Lanewise as they go. Refusing them with an InputError is right. Any other
// exception, a crash, a sanitizer's report or a hang is a fault.
namespace lanewise::fuzz {

struct Fuzzer {
    std::string_view name;
    bool (*run)(std::string_view input); // whether the input was good enough to reach the last stage
    std::vector<std::string> (*seeds)();
    bool reads_text = false;
    size_t longest_input = 4096;
};

std::span<const Fuzzer> all_fuzzers();

// The files of the source tree that inputs start from, and that fuzzed jobs may name.
std::vector<std::string> sample_files(std::initializer_list<std::string_view> endings);

std::vector<std::string> assembly_seeds();
std::vector<std::string> word_seeds();
std::vector<std::string> object_seeds();
std::vector<std::string> spirv_seeds();
std::vector<std::string> hlsl_seeds();
std::vector<std::string> job_seeds();
std::vector<std::string> piglit_seeds();

}
