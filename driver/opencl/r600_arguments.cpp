// clang 22 passes a kernel's structure argument as `byref`, and no flag changes that. LLVM's R600 back end does not
// implement `byref`: it takes the structure's first dword for its address. The front end's only use of such a parameter
// is to copy it to private memory:
//
//   define amdgpu_kernel void @k(ptr addrspace(4) noundef byref(%struct.S) align 8 %0) {
//     call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 8 %2, ptr addrspace(4) align 8 %0, i32 16, i1 false)
//
// These become `%struct.S %0` and a store. Any other use would be a type error, so it cannot compile to wrong code.
#include "driver/opencl/r600_arguments.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <map>

namespace lanewise::driver {
namespace {

using ParameterTypes = std::map<std::string, std::string, std::less<>>; // by the parameter's name

std::string_view get_last_word(std::string_view text) { return text.substr(text.rfind(' ') + 1); }

std::string rewrite_header(std::string header, ParameterTypes& types) {
    constexpr std::string_view attribute = " byref(";
    for (size_t found = header.find(attribute); found != header.npos; found = header.find(attribute)) {
        const size_t start = header.rfind("ptr addrspace(4)", found), type_start = found + attribute.size();
        const size_t type_end = header.find(") ", type_start), end = header.find_first_of(",)", type_end + 1);
        const std::string type = header.substr(type_start, type_end - type_start);
        const std::string name(get_last_word(std::string_view(header).substr(0, end)));
        header.replace(start, end - start, type + " " + name);
        types[name] = type;
    }
    return header;
}

std::string rewrite_copy(std::string_view line, const ParameterTypes& types) {
    constexpr std::string_view call = "  call void @llvm.memcpy.p5.p4.i32(";
    if (line.starts_with(call)) {
        const size_t destination_end = line.find(','), source_end = line.find(',', destination_end + 1);
        if (const auto parameter = types.find(get_last_word(line.substr(0, source_end))); parameter != types.end())
            return std::format("  store {} {}, ptr addrspace(5) {}", parameter->second, parameter->first,
                               get_last_word(line.substr(0, destination_end)));
    }
    return std::string(line);
}

}

std::string pass_structures_by_value(std::string_view ir) {
    std::string rewritten;
    ParameterTypes types;
    for (const std::string_view line : split_lines(ir)) {
        const bool is_header = line.starts_with("define ");
        if (is_header)
            types.clear();
        rewritten += is_header && line.contains(" amdgpu_kernel ") ? rewrite_header(std::string(line), types)
                                                                   : rewrite_copy(line, types);
        rewritten += '\n';
    }
    return rewritten;
}

}
