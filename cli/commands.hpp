#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanewise::cli {

enum class ExitStatus : uint8_t { success = 0, failed = 1, unusable_input = 2, internal_error = 3, interrupted = 130 };

struct DebugArguments {
    unsigned stop = 0;
    bool optimised = false;
    std::vector<std::string> breaks;
    unsigned finding = 0;
    std::string moment;
    std::string pixel;
    bool goes_to_difference = false;
    std::string layout;
    std::string selection;
    std::vector<std::string> actions;
    std::vector<std::string> panels;
    std::string screenshot;
    std::string size;
    std::string theme;
    float scale = 0;
};

// The command line as it was typed. Each command reads the part that it offers.
struct Arguments {
    char** argv = nullptr;
    std::string file;
    std::vector<std::string> files;
    std::string output;
    std::string output_folder;
    std::string target;
    std::vector<std::string> targets; // to compare
    bool json = false;

    std::string entry;
    std::vector<std::string> defines;
    std::vector<std::string> undefines;
    std::vector<std::string> include_folders;
    std::vector<std::string> constants;
    bool use_dx_layout = false;
    unsigned optimisation = 1;
    std::vector<std::string> without;
    std::optional<unsigned> max_registers;
    bool validate = false;

    std::vector<std::string> dump;
    bool stats = false;
    bool raw = false;
    bool encodings = false;
    bool source = false;

    std::string check = "default";
    bool werror = false;
    std::vector<std::string> allow;
    std::string max_steps;
    unsigned threads = 0;
    std::vector<std::string> show;
    std::vector<std::string> logged_waves;
    bool unexecuted = false;
    std::optional<double> tolerance;
    std::vector<std::string> uniforms;
    std::vector<std::string> images;
    std::string size;

    bool timing = false;
    bool profile = false;
    std::string trace;
    std::string pixel_costs;
    std::string machine;
    std::vector<std::string> settings;

    std::string list;
    std::string root;
    std::string known_failures;
    bool quiet = false;
    std::string junit;
    std::string shard = "1/1";

    std::string submissions; // the folder to mark
    std::string csv;

    DebugArguments debug;
};

// Each prints its results, and throws an InputError if it cannot use its input.
ExitStatus run_command(const Arguments& arguments);
ExitStatus debug_command(const Arguments& arguments);
ExitStatus test_command(const Arguments& arguments);
ExitStatus mark_command(const Arguments& arguments);
ExitStatus check_command(const Arguments& arguments);
ExitStatus diff_command(const Arguments& arguments);
ExitStatus compare_command(const Arguments& arguments);
ExitStatus init_command(const Arguments& arguments);
ExitStatus compile_command(const Arguments& arguments);
ExitStatus asm_command(const Arguments& arguments);
ExitStatus disasm_command(const Arguments& arguments);

}
