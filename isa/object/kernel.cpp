#include "isa/object/kernel.hpp"

#include "isa/launch_registers.hpp"
#include "isa/object/abi.hpp"
#include "isa/object/hsa_metadata.hpp"
#include "isa/object/image.hpp"
#include "isa/si/kernel_header.hpp"

#include <algorithm>

namespace lanewise::object {
namespace {

constexpr std::string_view descriptor_suffix = ".kd";

class SiKernels {
public:
    SiKernels(const ObjectFile& object, const Image& image) : object_(object), image_(image) {}

    std::vector<Kernel> find() {
        std::vector<Kernel> kernels;
        for (const Symbol& symbol : object_.symbols) {
            if (symbol.type == kernel_symbol)
                kernels.push_back(read(symbol, symbol.name, si::kernel_code_layout));
            else if (symbol.type == STT_OBJECT && symbol.name.ends_with(descriptor_suffix))
                kernels.push_back(read(symbol, symbol.name.substr(0, symbol.name.size() - descriptor_suffix.size()),
                                       si::descriptor_layout));
        }
        return kernels;
    }

private:
    Kernel read(const Symbol& symbol, const std::string& name, const si::HeaderLayout& layout) const {
        const uint64_t start = image_.offset_of(symbol);
        if (start > bytes_.size() || bytes_.size() - start < layout.bytes)
            throw InputError({}, "the header of the kernel '{}' lies outside the object", name);
        const std::string_view header = std::string_view(bytes_).substr(start, layout.bytes);
        const auto word = [&](si::HeaderField field) { return static_cast<uint32_t>(field.read(header)); };
        const uint64_t entry = start + si::entry_offset_field.read(header) - image_.code_start();
        if (entry >= image_.code_size() || entry % 4 != 0)
            throw InputError({}, "the kernel '{}' starts outside the code", name);
        Kernel kernel{.name = name,
                      .os = object_.os == Os::hsa ? Os::hsa : Os::mesa,
                      .header = {.scratch_bytes = word(layout.scratch_bytes), .entry = static_cast<uint32_t>(entry)},
                      .argument_bytes = word(layout.argument_bytes),
                      .abi_error = find_abi_error(object_),
                      .user_sgprs = word(layout.user_sgprs),
                      .rsrc2 = word(si::rsrc2_field),
                      .has_dynamic_stack = word(layout.dynamic_stack) != 0};
        apply_pgm_rsrc1(word(si::rsrc1_field), kernel.header);
        kernel.header.lds_bytes = word(layout.lds_bytes);
        if (const auto signature = signatures_.find(symbol.name); signature != signatures_.end())
            kernel.signature = signature->second;
        return kernel;
    }

    const ObjectFile& object_;
    const Image& image_;
    const std::string bytes_ = image_.bytes_at(0);
    const std::map<std::string, Signature> signatures_ = read_signatures(object_);
};

// R600 has no calls, so every function is a kernel or a shader. Each has an equal share of the section of register
// values.
std::vector<Kernel> r600_kernels(const ObjectFile& object, const Image& image) {
    std::vector<Kernel> kernels;
    for (const Symbol& symbol : object.symbols) {
        if (symbol.type != STT_FUNC || symbol.is_alias() || !image.is_in_code(symbol))
            continue;
        const uint64_t entry = image.offset_of(symbol) - image.code_start();
        if (entry % 4 != 0 || symbol.size > image.code_size() - entry)
            throw InputError({}, "the kernel '{}' lies outside the code", symbol.name);
        kernels.push_back({.name = symbol.name,
                           .os = Os::mesa,
                           .header = {.entry = static_cast<uint32_t>(entry)},
                           .code_bytes = static_cast<uint32_t>(symbol.size)});
    }
    return kernels;
}

}

std::vector<Kernel> find_kernels(const ObjectFile& object, const Image& image) {
    const bool is_si = object.target.generation == Generation::gfx6;
    const Section* config = object.find(".AMDGPU.config");
    if (!is_si && !config)
        return {};
    std::vector<Kernel> kernels = is_si ? SiKernels(object, image).find() : r600_kernels(object, image);
    std::ranges::stable_sort(kernels, {}, [](const Kernel& kernel) { return kernel.header.entry; });
    for (size_t index = 0; index < kernels.size() && !is_si; ++index) {
        const size_t share = config->bytes.size() / kernels.size();
        apply_config(std::string_view(config->bytes).substr(index * share, share), kernels[index].header);
    }
    std::erase_if(kernels, [](const Kernel& kernel) { return kernel.header.stage != Stage::compute; });
    return kernels;
}

void apply_config(std::string_view config, ProgramHeader& header) {
    for (; config.size() >= 8; config.remove_prefix(8)) {
        for (const LaunchRegister& each : launch_registers()) {
            if (each.address == number_at(config, 0, 4))
                each.apply(static_cast<uint32_t>(number_at(config, 4, 4)), header);
        }
    }
}

}
