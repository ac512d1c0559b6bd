#pragma once

#include "isa/r600/generations.hpp"

#include <string>

// What each opcode of the R600 family is. All of it comes from the rows under isa/r600/table.
namespace lanewise::r600 {

#define ALU(mnemonic, ...) mnemonic,
#define FETCH ALU
#define CF ALU
#define RAT ALU
enum class AluOp : uint16_t {
#include "isa/r600/table/alu.inc"
};
enum class FetchOp : uint8_t {
#include "isa/r600/table/fetch.inc"
};
enum class CfOp : uint8_t {
#include "isa/r600/table/control_flow.inc"
};
enum class RatOp : uint8_t {
#include "isa/r600/table/rat.inc"
};
#undef ALU
#undef FETCH
#undef CF
#undef RAT

// Which of a group's slots can run an ALU instruction.
enum class Unit : uint8_t {
    any,
    vector, // x, y, z or w
    trans,  // t
    four,   // x, y, z and w together, each holding a copy
    three,  // x, y and z together, and w too if the result is wanted there
};

// What one generation makes of a row.
struct Column {
    static constexpr uint16_t no_opcode = UINT16_MAX;

    constexpr Column(uint16_t given_opcode = no_opcode,
                     Unit given_unit = Unit::any) // NOLINT(*-explicit-*): for the tables
        : opcode(given_opcode), unit(given_unit) {}

    uint16_t opcode;
    Unit unit;
};

using Columns = std::array<Column, generation_count>;

struct OpcodeInfo {
    std::string_view name; // as the enum spells it
    Columns columns;
    const char* help;

    std::string mnemonic() const; // in capitals, as assembly spells it
    constexpr const Column& on(Generation generation) const { return columns[column_of(generation)]; }
    constexpr bool exists_on(Generation generation) const { return on(generation).opcode != Column::no_opcode; }
};

enum class AluForm : uint8_t {
    op2, // up to two sources, with abs, an output modifier and a write mask
    op3, // three sources, and none of those
    lds,
};

namespace flag {
enum : unsigned {
    none = 0,
    commutes = 1 << 0, // in its first two sources
    sets_predicate = 1 << 1,
    kills = 1 << 2,
    reduces = 1 << 3, // its four slots give one result, which is read from PV.x
    doubles = 1 << 4,
    loads_address = 1 << 5,
    fills_a = 1 << 6, // it appends to LDS output queue A
    fills_b = 1 << 7,
};
}

struct AluInfo : OpcodeInfo {
    AluForm form;
    std::string_view signature;
    unsigned flags;

    constexpr std::string_view sources() const { return signature.substr(signature.find(':') + 1); }
    constexpr bool has_result() const { return signature.front() != ':'; }
    constexpr bool has(unsigned any_flag) const { return (flags & any_flag) != 0; }
};

enum class FetchFormat : uint8_t { vertex, texture, memory, gds, tessellation };

struct FetchInfo : OpcodeInfo {
    FetchFormat format;
};

enum class CfFormat : uint8_t { control, fetch, alu, alu_extended, export_, memory, rat };

struct CfInfo : OpcodeInfo {
    enum Flag : uint8_t { none, has_target };

    CfFormat format;
    Flag flag;
};

namespace table {

using namespace flag;

inline constexpr Column absent;
constexpr Column any(uint16_t opcode) { return {opcode, Unit::any}; }
constexpr Column vector(uint16_t opcode) { return {opcode, Unit::vector}; }
constexpr Column trans(uint16_t opcode) { return {opcode, Unit::trans}; }
constexpr Column three(uint16_t opcode) { return {opcode, Unit::three}; }
constexpr Column four(uint16_t opcode) { return {opcode, Unit::four}; }

constexpr Columns columns(Column r600, Column r700, Column evergreen, Column cayman) {
    return {r600, r700, evergreen, cayman};
}
constexpr Columns every(Column column) { return {column, column, column, column}; }
constexpr Columns until_r700(Column column) { return {column, column, absent, absent}; }
constexpr Columns from_evergreen(Column column) { return {absent, absent, column, column}; }
constexpr Columns only_cayman(Column column) { return {absent, absent, absent, column}; }

#define ALU(mnemonic, form, columns, signature, flags, meaning, help)                                                  \
    {{#mnemonic, columns, help}, AluForm::form, signature, flags},
#define FETCH(mnemonic, format, columns, help) {{#mnemonic, columns, help}, FetchFormat::format},
#define CF(mnemonic, format, columns, flag, help) {{#mnemonic, columns, help}, CfFormat::format, CfInfo::flag},
#define RAT(mnemonic, columns, meaning, help) {#mnemonic, columns, help},
inline constexpr AluInfo alu[] = {
#include "isa/r600/table/alu.inc"
};
inline constexpr FetchInfo fetch[] = {
#include "isa/r600/table/fetch.inc"
};
inline constexpr CfInfo control_flow[] = {
#include "isa/r600/table/control_flow.inc"
};
inline constexpr OpcodeInfo rat[] = {
#include "isa/r600/table/rat.inc"
};
#undef ALU
#undef FETCH
#undef CF
#undef RAT

}

constexpr const AluInfo& info(AluOp op) { return table::alu[static_cast<size_t>(op)]; }
constexpr const FetchInfo& info(FetchOp op) { return table::fetch[static_cast<size_t>(op)]; }
constexpr const CfInfo& info(CfOp op) { return table::control_flow[static_cast<size_t>(op)]; }
constexpr const OpcodeInfo& info(RatOp op) { return table::rat[static_cast<size_t>(op)]; }

}
