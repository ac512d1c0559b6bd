#pragma once

#include "compiler/frontend/frontend.hpp"
#include "isa/program.hpp"

namespace lanewise::compiler {

// The longest grid that a compiled shader may have, so that the compiler can tell that an address made from an
// invocation's number does not wrap round. Along y and z it is the limit that Vulkan, OpenGL and Direct3D all allow.
constexpr uint32_t most_groups(size_t axis, const Extent& group_size) {
    return axis == 0 ? (1U << 28) / group_size[0] : 65535;
}

// The least that `Options::max_registers` can be: what one instruction may need, beside the start values.
inline constexpr unsigned fewest_registers = 40;

// An unknown pass name, or leaving out a pass that no code can be made without, is an InputError.
struct Options {
    Target target = default_target();
    bool optimise = true;
    bool debuggable = false; // unoptimised, with each line's code together and every assignment to a variable recorded
    std::vector<std::string> without; // passes to skip
    std::vector<std::string> dump;    // passes to print the code after, or "all"
    bool validate = false;            // check the code after every pass
    bool explains = false;            // record the mask plan, and each instruction's mask, mode and live registers
    unsigned max_registers = 256;     // of each kind: VGPRs, SGPRs or GPRs. The rest are spilled
};

// One line of `compile --stats`. The key is also its name in JSON.
struct Statistic {
    std::string_view key;
    double value;
};

// The code as one run of a pass left it.
struct Dump {
    std::string_view pass;
    std::string code;
};

struct Compiled {
    Program program;
    std::vector<Statistic> statistics; // instructions first, then the target's own, such as vgprs and sgprs
    std::string dumps;
    std::vector<Dump> runs; // every run of the passes that are dumped, in order
};

Compiled compile(const SpirvModule& module, const FrontendOptions& frontend, const Options& options);
Compiled compile(ir::Shader shader, const Options& options);

struct PassDescription {
    std::string_view name;
    std::string_view purpose;
    bool required;
};

// In the order in which they first run.
std::vector<PassDescription> passes(const Target& target);

}
