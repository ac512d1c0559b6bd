#include "isa/assembly/header_symbols.hpp"

#include "support/error.hpp"

namespace lanewise::assembly {
namespace {

template <auto member>
constexpr HeaderSymbol plain(std::string_view name) {
    return {name,
            [](const ProgramHeader& header) {
                return header.*member == ProgramHeader{}.*member ? std::nullopt
                                                                 : std::optional<uint32_t>(header.*member);
            },
            [](ProgramHeader& header, uint32_t value) { header.*member = value; }};
}

constexpr HeaderSymbol stage(std::string_view name) {
    return {name,
            [](const ProgramHeader& header) {
                return header.stage == Stage::compute ? std::nullopt : std::optional(uint32_t(header.stage));
            },
            [](ProgramHeader& header, uint32_t value) {
                if (value > uint32_t(Stage::fragment))
                    throw InputError({}, "a stage is 0 for compute, 1 for vertex or 2 for fragment, not {}", value);
                header.stage = Stage(value);
            }};
}

template <size_t axis>
constexpr HeaderSymbol group_size(std::string_view name) {
    return {name,
            [](const ProgramHeader& header) {
                const bool stated = header.group_size && (axis == 0 || (*header.group_size)[axis] != 1);
                return stated ? std::optional((*header.group_size)[axis]) : std::nullopt;
            },
            [](ProgramHeader& header, uint32_t value) {
                header.group_size = header.group_size.value_or(Extent{1, 1, 1});
                (*header.group_size)[axis] = value;
            }};
}

}

std::span<const HeaderSymbol> header_symbols() {
    static constexpr std::array symbols{
        plain<&ProgramHeader::vgprs>("lanewise.vgprs"),
        plain<&ProgramHeader::sgprs>("lanewise.sgprs"),
        plain<&ProgramHeader::gprs>("lanewise.gprs"),
        plain<&ProgramHeader::stack_entries>("lanewise.stack"),
        plain<&ProgramHeader::lds_bytes>("lanewise.lds"),
        plain<&ProgramHeader::scratch_bytes>("lanewise.scratch"),
        plain<&ProgramHeader::mode>("lanewise.mode"),
        group_size<0>("lanewise.group_size_x"),
        group_size<1>("lanewise.group_size_y"),
        group_size<2>("lanewise.group_size_z"),
        stage("lanewise.stage"),
        plain<&ProgramHeader::pixel_inputs>("lanewise.pixel_inputs"),
    };
    return symbols;
}

}
