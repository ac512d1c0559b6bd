// A kernel's line gives its parameters' machine types, and refers to numbered lines that give their source types:
//
//   define amdgpu_kernel void @k(ptr addrspace(1) align 4 %0, <2 x i8> %1) #1 !kernel_arg_name !14 {
//   !14 = !{!"out", !"pair"}
#include "driver/opencl/signatures.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace lanewise::driver {
namespace {

using object::Parameter;
using Text = std::string_view;

// All that follows the first `mark`.
Text after(Text text, Text mark) {
    const size_t at = text.find(mark);
    return at == text.npos ? Text() : text.substr(at + mark.size());
}

Text before(Text text, Text stops) { return text.substr(0, text.find_first_of(stops)); }

uint32_t leading_number(Text text) {
    uint32_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

// The items of a list that starts just after its opening bracket.
std::vector<Text> items_of(Text list) {
    std::vector<Text> items;
    int depth = 0;
    for (size_t at = 0, start = 0; at < list.size() && depth >= 0; ++at) {
        depth += (Text("([{<").contains(list[at])) - (Text(")]}>").contains(list[at]));
        if (depth < 0 || (depth == 0 && list[at] == ',')) {
            items.push_back(trim(list.substr(start, at - start)));
            start = at + 1;
        }
    }
    std::erase(items, "");
    return items;
}

// From "float __attribute__((ext_vector_type(4)))*" to "float4*".
std::string plain_type_name(Text name) {
    const Text width = before(after(name, "ext_vector_type("), ")");
    return width.empty() ? std::string(name) : std::format("{}{}{}", before(name, " "), width, after(name, ")))"));
}

struct Layout {
    uint32_t size = 0;
    uint32_t alignment = 1;
};

class Module {
public:
    Module(Text ir, const Target& target) : pointer_bytes_(target.generation == Generation::gfx6 ? 8 : 4) {
        for (Text line : split_lines(ir)) {
            line = line.starts_with("attributes ") ? after(line, " ") : line;
            if (line.starts_with("define ") && line.contains(" amdgpu_kernel "))
                kernels_.push_back(line);
            else if (line.find_first_of("!#%") == 0)
                definitions_[before(line, " ")] = after(line, " = ");
        }
    }

    std::map<std::string, object::Signature> signatures() const {
        std::map<std::string, object::Signature> all;
        for (const Text line : kernels_)
            all[std::string(before(after(line, "@"), "("))] = signature_of(line);
        return all;
    }

private:
    Text definition_of(Text name) const { return definitions_.contains(name) ? definitions_.at(name) : Text(); }

    std::vector<Text> metadata(Text kernel, Text key) const {
        return items_of(after(definition_of(before(after(kernel, std::format(" !{} ", key)), " ")), "{"));
    }

    object::Signature signature_of(Text kernel) const {
        object::Signature signature;
        uint32_t end = 0;
        for (const Text declaration : items_of(after(after(kernel, "@"), "("))) {
            const auto about = [&](Text key) {
                const std::vector<Text> list = metadata(kernel, key);
                const size_t index = signature.parameters.size();
                return index < list.size() ? before(after(list[index], "\""), "\"") : Text();
            };
            const Text by_reference = after(declaration, "byref(");
            const Layout layout = layout_of(by_reference.empty() ? declaration : by_reference);
            const uint32_t stated_alignment = leading_number(after(declaration, " align "));
            const auto offset =
                static_cast<uint32_t>(object::aligned(end, by_reference.empty() ? layout.alignment : stated_alignment));
            const std::string type = plain_type_name(about("kernel_arg_base_type"));
            signature.parameters.push_back({kind_of(declaration, type), std::string(about("kernel_arg_name")), type,
                                            offset, layout.size, stated_alignment});
            end = offset + layout.size;
        }
        if (const std::vector<Text> size = metadata(kernel, "reqd_work_group_size"); size.size() == 3) {
            const auto along = [&](size_t axis) { return leading_number(after(size[axis], " ")); };
            signature.group_size = {along(0), along(1), along(2)};
        }
        const Text attributes = definition_of(before(kernel.substr(kernel.rfind('#') % kernel.size()), " "));
        if (const Text range = after(attributes, "\"amdgpu-flat-work-group-size\"="); !range.empty())
            signature.max_group_size = leading_number(after(range, ","));
        return signature;
    }

    // Images and samplers are pointers to the machine, but not in the source.
    static Parameter::Kind kind_of(Text declaration, Text type) {
        if (type.ends_with('*'))
            return declaration.starts_with("ptr addrspace(3)") ? Parameter::Kind::local : Parameter::Kind::buffer;
        const bool is_handle = declaration.starts_with("ptr") && !declaration.contains("byref(");
        return is_handle ? Parameter::Kind::other : Parameter::Kind::value;
    }

    // Of the type that the text starts with.
    Layout layout_of(Text type) const {
        if (type.starts_with('%'))
            return layout_of(after(definition_of(before(type, " )]>")), "type "));
        if (type.starts_with('{') || type.starts_with("<{"))
            return structure_layout(items_of(after(type, "{")), type.starts_with('<'));
        if (type.starts_with('[') || type.starts_with('<')) {
            const Layout element = layout_of(after(type, " x "));
            const uint32_t size = leading_number(type.substr(1)) * element.size;
            return type.starts_with('[') ? Layout{size, element.alignment}
                                         : Layout{std::bit_ceil(size), std::bit_ceil(size)};
        }
        const uint32_t size = type.starts_with("ptr addrspace(3)") || type.starts_with("float") ? 4
                              : type.starts_with("ptr")                                         ? pointer_bytes_
                              : type.starts_with("double")                                      ? 8
                              : type.starts_with("half") ? 2
                                                         : std::max(leading_number(after(type, "i")) / 8, 1U);
        return {size, size};
    }

    Layout structure_layout(const std::vector<Text>& members, bool is_packed) const {
        Layout whole;
        for (const Text member : members) {
            const Layout part = layout_of(member);
            const uint32_t alignment = is_packed ? 1 : part.alignment;
            whole = {static_cast<uint32_t>(object::aligned(whole.size, alignment)) + part.size,
                     std::max(whole.alignment, alignment)};
        }
        return {static_cast<uint32_t>(object::aligned(whole.size, whole.alignment)), whole.alignment};
    }

    uint32_t pointer_bytes_;
    std::vector<Text> kernels_;
    std::map<Text, Text> definitions_; // of types, attribute groups and metadata
};

}

std::map<std::string, object::Signature> read_signatures(std::string_view ir, const Target& target) {
    return Module(ir, target).signatures();
}

}
