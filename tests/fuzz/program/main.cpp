// lanewise-fuzz NAME CORPUS [libFuzzer's options]   fuzzes, from the seeds and what the folder CORPUS has gathered
// lanewise-fuzz NAME FILE...                        repeats inputs
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "tests/fuzz/fuzzers.hpp"
#include "tests/fuzz/program/mutator.hpp"

#include <algorithm>
#include <print>

using namespace lanewise;

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run)(const uint8_t* data, size_t size));
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

const fuzz::Fuzzer* chosen = nullptr;
std::vector<std::string> seeds;

void load_seeds(const std::string& corpus) {
    if (driver::files_below(corpus).empty()) {
        for (size_t number = 0; const std::string& seed : chosen->seeds())
            write_file(std::format("{}/seed{}", corpus, number++), seed);
    }
    for (const std::string& path : driver::files_below(corpus))
        seeds.push_back(read_bytes(path));
}

}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned number) {
    if (number % 4 == 0 || seeds.empty())
        return LLVMFuzzerMutate(data, size, max_size);
    std::string input(data, data + size);
    const bool is_text = chosen->reads_text || (chosen->name == "spirv" && !input.contains('\0'));
    (is_text ? fuzz::mutate_text : fuzz::mutate_words)(input, seeds[number / 4 % seeds.size()], number);
    return input.copy(reinterpret_cast<char*>(data), max_size);
}

int main(int argc, char** argv) {
    const auto fuzzers = fuzz::all_fuzzers();
    const auto found = std::ranges::find(fuzzers, argc < 3 ? "" : argv[1], &fuzz::Fuzzer::name);
    if (found == fuzzers.end()) {
        for (const fuzz::Fuzzer& fuzzer : fuzzers)
            std::print("{}\n", fuzzer.name);
        return argc == 1 ? 0 : 2;
    }
    chosen = &*found;
    if (driver::is_folder(argv[2]))
        load_seeds(argv[2]);
    std::string longest = std::format("-max_len={}", chosen->longest_input);
    argv[1] = longest.data();
    return LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t* data, size_t size) {
        chosen->run({reinterpret_cast<const char*>(data), size});
        return 0;
    });
}
