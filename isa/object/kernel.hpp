#pragma once

#include "isa/object/object_file.hpp"
#include "isa/program.hpp"

// What an object says about how to launch each of its kernels.
namespace lanewise::object {

struct Parameter {
    enum class Kind : uint8_t { value, buffer, local, other };

    Kind kind = Kind::value;
    std::string name; // these two may be empty
    std::string type; // as OpenCL C writes it, such as "float4" or "uint*"
    uint32_t offset = 0;
    uint32_t size = 0;
    uint32_t pointee_alignment = 0; // of a local one
};

struct Signature {
    std::vector<Parameter> parameters;
    std::vector<Parameter> hidden; // what the launcher adds, each named as the metadata does: "hidden_grid_dims"
    std::optional<Extent> group_size;
    std::optional<uint32_t> max_group_size;
};

struct Kernel {
    std::string name;
    Os os = Os::none; // whose convention for arguments it follows
    ProgramHeader header;
    uint32_t code_bytes = 0;
    std::optional<uint32_t> argument_bytes; // the hidden ones included
    std::optional<Signature> signature;
    std::string abi_error; // why it cannot be launched, if it cannot

    // Southern Islands'.
    uint32_t user_sgprs = 0; // a bit for each si::UserSgpr
    uint32_t rsrc2 = 0;
    bool has_dynamic_stack = false; // its scratch size leaves out recursion and indirect calls
};

class Image;

// In the order of their addresses. Throws an InputError for a header that makes no sense.
std::vector<Kernel> find_kernels(const ObjectFile& object, const Image& image);

// Applies an .AMDGPU.config section: pairs of a register's address and its value, to be written before a launch.
void apply_config(std::string_view config, ProgramHeader& header);

}
