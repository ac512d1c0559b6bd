#include "isa/si/assembler/kernel_directives.hpp"

#include "isa/object/hsa_metadata.hpp"
#include "isa/si/kernel_header.hpp"
#include "isa/si/operand.hpp"

#include <algorithm>

namespace lanewise::si {
namespace {

using assembly::Output;
using assembly::Reader;
using assembly::Token;
using object::Os;

constexpr std::string_view descriptor_prefix = ".amdhsa_";

// Goes to the next line of a block that has something on it, and says whether that is before the block's end.
bool next_in_block(Reader& in, std::string_view end) {
    do {
        if (in.next_line(); in.finished())
            throw InputError({}, "this has no {}", end);
    } while (in.at_end_of_line());
    return !in.accept(end);
}

void read_field(Reader& in, std::string_view name, HeaderField field, std::string& header) {
    const int64_t least = field.bits == 64 ? INT64_MIN : field.bits == 32 ? INT32_MIN : 0;
    const auto most = static_cast<int64_t>(std::min<uint64_t>(field.max(), INT64_MAX));
    field.write(header, static_cast<uint64_t>(in.integer(least, most, name)));
}

void read_kernel_code(Reader& in, Output& out) {
    const std::string_view kernel = out.last_label_here();
    if (kernel.empty() || !out.section().is_code())
        throw InputError({}, "this must come right after the kernel's label, in .text");
    out.symbol(kernel).type = object::kernel_symbol;
    out.file().os = out.file().os == Os::none ? Os::mesa : out.file().os;
    std::string header = default_header(HeaderKind::kernel_code);
    std::vector<std::string_view> names;
    std::ranges::transform(header_fields(), std::back_inserter(names), &NamedField::kernel_code_name);
    while (next_in_block(in, ".end_amd_kernel_code_t")) {
        const NamedField& named = header_fields()[in.take_one_of(names, "field")];
        in.expect("=");
        read_field(in, named.kernel_code_name, named.field, header);
    }
    out.append(header);
}

// The descriptor holds counts of register blocks, where the text gives the registers themselves.
class DescriptorReader {
public:
    explicit DescriptorReader(Reader& in) : in_(in) {
        for (const NamedField& named : header_fields())
            names_.push_back(
                named.descriptor_name.empty() ? "" : std::format("{}{}", descriptor_prefix, named.descriptor_name));
        names_.insert(names_.end(), {".amdhsa_next_free_vgpr", ".amdhsa_next_free_sgpr", ".amdhsa_reserve_vcc"});
    }

    std::string read() {
        while (next_in_block(in_, ".end_amdhsa_kernel"))
            read_line();
        if (!vgprs_ || !sgprs_)
            throw InputError({}, "a kernel needs .amdhsa_next_free_vgpr and .amdhsa_next_free_sgpr");
        vgpr_blocks_field.write(header_, static_cast<uint64_t>(std::max<int64_t>(*vgprs_ - 1, 0) / 4));
        sgpr_blocks_field.write(header_, static_cast<uint64_t>(std::max<int64_t>(*sgprs_ + 2 * has_vcc_ - 1, 0) / 8));
        uint64_t user_sgprs = 0;
        for (unsigned bit = 0; bit < user_sgpr_kinds; ++bit)
            user_sgprs += (descriptor_layout.user_sgprs.read(header_) >> bit & 1) * size_of(static_cast<UserSgpr>(bit));
        user_sgpr_count_field.write(header_, std::max(user_sgprs, user_sgpr_count_field.read(header_)));
        return header_;
    }

private:
    void read_line() {
        const size_t index = in_.take_one_of(std::vector<std::string_view>(names_.begin(), names_.end()), "field");
        const std::string& name = names_[index];
        if (index < header_fields().size())
            read_field(in_, name, header_fields()[index].field, header_);
        else if (name.ends_with("vgpr"))
            vgprs_ = in_.integer(0, max_vgprs, name);
        else if (name.ends_with("sgpr"))
            sgprs_ = in_.integer(0, max_sgprs, name);
        else
            has_vcc_ = in_.integer(0, 1, name);
    }

    Reader& in_;
    std::vector<std::string> names_;
    std::string header_ = default_header(HeaderKind::descriptor);
    std::optional<int64_t> vgprs_;
    std::optional<int64_t> sgprs_;
    int64_t has_vcc_ = 1;
};

void read_descriptor(Reader& in, Output& out) {
    const Token& kernel = in.take_name("the kernel's name");
    in.symbols.value_of(kernel, in);
    out.file().os = Os::hsa;
    const std::string name = std::format("{}.kd", kernel.text);
    const auto start = static_cast<uint32_t>(out.here().number);
    in.symbols.define_label({kernel.kind, name, kernel.line, kernel.column}, out.here(), in);
    out.add_label(name);
    object::Symbol& symbol = out.symbol(name);
    symbol.type = STT_OBJECT;
    symbol.binding = STB_GLOBAL;
    symbol.size = descriptor_layout.bytes;
    out.append(DescriptorReader(in).read());
    out.relocate(start + entry_offset_field.byte, 8,
                 {.number = entry_offset_field.byte,
                  .labels = 1,
                  .symbol = kernel.text,
                  .relocation = &object::relocation_kind(object::RelocationType::rel64)});
}

void read_metadata(Reader& in, Output& out) {
    const Token& text = in.take();
    in.expect(".end_amdgpu_metadata");
    const uint32_t before = out.section_index();
    out.enter(".note", SHT_NOTE, SHF_ALLOC);
    out.align(4, assembly::zero_byte);
    out.append(object::metadata_note(std::string(text.text.substr(0, text.text.rfind('\n'))), in.where(text)));
    out.enter(before);
}

// PAL's pipelines are not launched by their metadata here.
void skip_pal_metadata(Reader& in, Output& /*out*/) { in.skip_rest_of_line(); }

// Such as "amdgcn-amd-amdhsa--gfx600".
void read_target(Reader& in, Output& out) {
    const Token& start = in.peek();
    const std::string name = in.string();
    if (!name.contains("-gfx60"))
        throw InputError(in.where(start), "this code is for {}, and only gfx600 to gfx602 are supported", name);
    out.file().os = name.contains("-amdhsa-")   ? Os::hsa
                    : name.contains("-mesa3d-") ? Os::mesa
                    : name.contains("-amdpal-") ? Os::pal
                                                : Os::none;
}

void read_version(Reader& in, Output& out) {
    out.file().abi_version = static_cast<uint8_t>(in.integer(4, 6, "the version") - 2);
}

void mark_kernel(Reader& in, Output& out) {
    out.symbol(in.take_name("the kernel's name").text).type = object::kernel_symbol;
}

// A variable in LDS, whose place is left to a linker.
void read_lds_symbol(Reader& in, Output& out) {
    object::Symbol& symbol = out.symbol(in.take_name("a symbol's name").text);
    in.expect(",");
    symbol.size = static_cast<uint64_t>(in.integer(0, UINT32_MAX, "the size"));
    symbol.value = static_cast<uint64_t>(in.accept(",") ? in.integer(1, INT32_MAX, "the alignment") : 4);
    symbol.section = object::lds_section;
    symbol.type = STT_OBJECT;
    symbol.binding = STB_GLOBAL;
}

constexpr std::pair<std::string_view, void (*)(Reader&, Output&)> directives[] = {
    {".amd_kernel_code_t", read_kernel_code},
    {".amdhsa_kernel", read_descriptor},
    {".amdgpu_metadata", read_metadata},
    {".amdgpu_pal_metadata", skip_pal_metadata},
    {".amdgcn_target", read_target},
    {".amd_amdgpu_isa", read_target},
    {".amdhsa_code_object_version", read_version},
    {".amdgpu_hsa_kernel", mark_kernel},
    {".amdgpu_lds", read_lds_symbol},
};

}

bool read_kernel_directive(const Token& name, Reader& in, Output& out) {
    const auto* found = std::ranges::find_if(directives, [&](const auto& row) { return name.is(row.first); });
    if (found != std::end(directives))
        found->second(in, out);
    return found != std::end(directives);
}

std::vector<std::string_view> kernel_directive_names() {
    std::vector<std::string_view> names;
    for (const auto& [name, read] : directives)
        names.push_back(name);
    return names;
}

}
