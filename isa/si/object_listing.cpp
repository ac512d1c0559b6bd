#include "isa/si/object_listing.hpp"

#include "isa/assembly/tokens.hpp"
#include "isa/object/abi.hpp"
#include "isa/object/code_object.hpp"
#include "isa/object/hsa_metadata.hpp"
#include "isa/object/image.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/kernel_header.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::si {
namespace {

using namespace object;

constexpr uint64_t bytes_on_a_line = 16;

bool is_nameable(const Symbol& symbol) { return assembly::is_name(symbol.name) && !symbol.is_alias(); }

// Only the fields that differ from what the assembler starts with.
std::string fields_of(std::string_view header, HeaderKind kind) {
    const std::string usual = default_header(kind);
    const bool is_descriptor = kind == HeaderKind::descriptor;
    std::string text;
    for (const NamedField& named : header_fields()) {
        const std::string_view name = is_descriptor ? named.descriptor_name : named.kernel_code_name;
        if (!name.empty() && named.field.read(header) != named.field.read(usual))
            text += std::format("        {}{}{}{}\n", is_descriptor ? ".amdhsa_" : "", name,
                                is_descriptor ? " " : " = ", static_cast<int64_t>(named.field.read(header)));
    }
    return text;
}

std::string descriptor_text(std::string_view kernel, std::string_view header) {
    return std::format("    .amdhsa_kernel {}\n{}        .amdhsa_next_free_vgpr {}\n        .amdhsa_next_free_sgpr {}\n"
                       "    .end_amdhsa_kernel\n",
                       kernel, fields_of(header, HeaderKind::descriptor), 4 * (vgpr_blocks_field.read(header) + 1),
                       std::min<uint64_t>(8 * (sgpr_blocks_field.read(header) + 1), max_sgprs + 2) - 2);
}

std::string data_line(std::string_view bytes) {
    const size_t size = bytes.size() % 4 == 0 ? 4 : 1;
    std::string text = size == 4 ? "    .long" : "    .byte";
    for (size_t at = 0; at < bytes.size(); at += size)
        text += std::format("{} {:#0{}x}", at == 0 ? "" : ",", number_at(bytes, at, size), 2 + 2 * size);
    return text + "\n";
}

class Lister {
public:
    explicit Lister(const ObjectFile& file) : file_(file), image_(file) {}

    // A linked object's code reaches its data by distance, which a listing would not keep.
    ObjectListing list() {
        for (const Symbol& symbol : file_.symbols)
            add_symbol(symbol);
        if (file_.is_linked)
            return std::move(result_);
        if (file_.os == Os::hsa)
            result_.before.insert(0, ".amdgcn_target \"amdgcn-amd-amdhsa--gfx600\"\n");
        add_abi_directives();
        for (uint32_t index = 1; index < file_.sections.size(); ++index) {
            const Section& section = file_.sections[index];
            if (section.is_code())
                add_code(index);
            else if (section.type == SHT_NOTE)
                result_.after += file_.os == Os::hsa ? metadata_directive(section) : "";
            else if (section.is_loaded() && !section.bytes.empty())
                add_data(index);
        }
        result_.before += result_.before.empty() ? "" : "\n";
        return std::move(result_);
    }

private:
    // These decide whether a kernel can be launched, so the text must keep them.
    void add_abi_directives() {
        if (file_.os == Os::hsa && file_.abi_version != 0)
            result_.before += std::format(".amdhsa_code_object_version {}\n", get_code_object_version(file_));
        if (file_.os == Os::mesa) {
            for (const std::string_view comment : get_comments(file_))
                result_.after += std::format(".ident {:?}\n", comment);
        }
    }

    uint32_t address_of(const Symbol& symbol) const {
        return static_cast<uint32_t>(image_.offset_of(symbol) - image_.code_start());
    }

    std::string_view bytes_at(const Symbol& symbol, size_t size) const {
        const std::string_view bytes =
            symbol.section < file_.sections.size() ? file_.sections[symbol.section].bytes : std::string_view();
        return symbol.value <= bytes.size() && size <= bytes.size() - symbol.value ? bytes.substr(symbol.value, size)
                                                                                   : "";
    }

    void add_symbol(const Symbol& symbol) {
        if (!is_nameable(symbol) || symbol.section == lds_section)
            return;
        if (symbol.binding != STB_LOCAL && !file_.is_linked && !symbol.name.ends_with(".kd"))
            result_.before += std::format("{} {}\n", symbol.binding == STB_WEAK ? ".weak" : ".globl", symbol.name);
        if (image_.is_in_code(symbol) && symbol.size != 0)
            add_padding_after(symbol);
        const std::string_view header = bytes_at(symbol, kernel_code_layout.bytes);
        if (symbol.type == kernel_symbol && image_.is_in_code(symbol) && !header.empty())
            result_.headers[address_of(symbol)] = std::format("    .amd_kernel_code_t\n{}    .end_amd_kernel_code_t\n",
                                                              fields_of(header, HeaderKind::kernel_code));
    }

    void add_padding_after(const Symbol& function) {
        const Symbol end{.section = function.section, .value = function.value + function.size};
        const uint32_t start = address_of(end), stop = static_cast<uint32_t>(aligned(start, code_alignment));
        const std::vector<uint32_t> no_ops((stop - start) / 4, encode({.opcode = Opcode::s_nop})[0]);
        const auto is_inside = [&](const Symbol& other) {
            return image_.is_in_code(other) && address_of(other) > start && address_of(other) < stop;
        };
        if (!no_ops.empty() && bytes_at(end, stop - start) == bytes_of(no_ops) &&
            std::ranges::none_of(file_.symbols, is_inside))
            result_.padding[start] = stop;
    }

    static std::string section_label(uint32_t index) { return std::format(".Lsection{}", index); }

    std::string text_of(const Relocation& relocation) {
        const Symbol& symbol = relocation.symbol;
        const bool by_name = is_nameable(symbol);
        if (const Symbol start{.section = symbol.section}; !by_name && image_.is_in_code(start))
            result_.labels.push_back({address_of(start), section_label(symbol.section)});
        const auto addend =
            static_cast<int64_t>(static_cast<uint64_t>(relocation.addend) + (by_name ? 0 : symbol.value));
        return std::format("{}{}{}", by_name ? symbol.name : section_label(symbol.section), relocation.kind->suffix,
                           addend == 0 ? "" : std::format("{:+}", addend));
    }

    void add_code(uint32_t index) {
        for (const Relocation& relocation : file_.sections[index].relocations)
            result_.literals[address_of({.section = index, .value = relocation.offset})] = text_of(relocation);
    }

    // The text of something other than plain bytes, and how many bytes it stands for.
    using Specials = std::map<uint64_t, std::pair<std::string, uint64_t>>;

    bool is_reached_by_section(uint32_t index) const {
        return std::ranges::any_of(file_.sections, [&](const Section& section) {
            return std::ranges::any_of(section.relocations, [&](const Relocation& relocation) {
                return relocation.symbol.section == index && !is_nameable(relocation.symbol);
            });
        });
    }

    Specials specials_in(uint32_t index) {
        Specials specials{{0, {is_reached_by_section(index) ? section_label(index) + ":\n" : "", 0}}};
        const auto add = [&](uint64_t offset, const std::string& text, uint64_t size) {
            specials[offset] = {specials[offset].first + text, std::max(specials[offset].second, size)};
        };
        for (const Symbol& symbol : file_.symbols) {
            const std::string_view header = bytes_at(symbol, descriptor_layout.bytes), name = symbol.name;
            if (symbol.section == index && is_nameable(symbol) && name.ends_with(".kd") && !header.empty())
                add(symbol.value, descriptor_text(name.substr(0, name.rfind('.')), header), header.size());
            else if (symbol.section == index && is_nameable(symbol))
                add(symbol.value, symbol.name + ":\n", 0);
        }
        for (const Relocation& relocation : file_.sections[index].relocations)
            add(relocation.offset, std::format("    .{}byte {}\n", relocation.kind->bytes, text_of(relocation)),
                relocation.kind->bytes);
        return specials;
    }

    void add_data(uint32_t index) {
        const Section& section = file_.sections[index];
        std::string& text = result_.after;
        text +=
            std::format("\n.section {},\"a{}\"\n.balign {}\n", assembly::is_name(section.name) ? section.name : ".data",
                        (section.flags & SHF_WRITE) != 0 ? "w" : "", section.alignment);
        Specials specials = specials_in(index);
        specials.try_emplace(section.bytes.size());
        uint64_t at = 0;
        for (const auto& [offset, special] : specials) {
            if (offset < at || offset > section.bytes.size())
                continue;
            add_bytes(std::string_view(section.bytes).substr(at, offset - at));
            text += special.first;
            at = offset + special.second;
        }
    }

    void add_bytes(std::string_view bytes) {
        if (!bytes.empty() && bytes.find_first_not_of('\0') == bytes.npos)
            result_.after += std::format("    .zero {}\n", std::exchange(bytes, "").size());
        for (size_t at = 0; at < bytes.size(); at += bytes_on_a_line)
            result_.after += data_line(bytes.substr(at, bytes_on_a_line));
    }

    const ObjectFile& file_;
    Image image_;
    ObjectListing result_;
};

}

uint32_t ObjectListing::end_of_data_at(uint32_t address) const {
    return headers.contains(address)   ? address + kernel_code_layout.bytes
           : padding.contains(address) ? padding.at(address)
                                       : address;
}

ObjectListing list_object(const Program& program) {
    return program.object ? Lister(program.object->file).list() : ObjectListing{};
}

}
