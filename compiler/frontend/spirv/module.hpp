#pragma once

#include "compiler/frontend/frontend.hpp"
#include "isa/program.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <map>
#include <memory_resource>
#include <unordered_map>

// A SPIR-V module's words, cut into instructions and indexed. Nothing here knows what they compute.
namespace lanewise::compiler::spirv {

using Id = uint32_t;

inline constexpr size_t header_words = 5;

// These are newer than our headers.
inline constexpr auto forward_extended_op = spv::Op(4433); // OpExtInstWithForwardRefsKHR, for debug information
inline constexpr auto maximal_reconvergence = spv::ExecutionMode(6023);
bool is_newer_than_tools(uint32_t capability);

bool is_non_semantic(std::string_view instruction_set);

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const uint32_t> operands; // the words after those two
    SourceLine line;

    uint32_t operator[](size_t index) const;
    std::string string_at(size_t index) const;
    uint64_t literal(size_t index, uint32_t words) const;
};

struct BasicBlock {
    Id label = 0;
    std::vector<Instruction> phis;
    std::vector<Instruction> body;
    Instruction merge; // OpNop unless the block heads a selection or a loop
    Instruction terminator;
    uint32_t case_words = 1; // in each literal of a switch

    std::vector<Id> successors() const; // a switch's default comes first
};

struct Function {
    Instruction definition;
    std::vector<Instruction> parameters;
    Id first_block = 0;
};

// An id, or one member of the structure type that it names.
struct Subject {
    Subject(Id whole, std::optional<uint32_t> part = std::nullopt) : id(whole), member(part) {}
    auto operator<=>(const Subject&) const = default;

    Id id;
    std::optional<uint32_t> member;
};

class Module {
public:
    explicit Module(const SpirvModule& input);

    std::string_view name(Subject subject) const;
    // The decoration's first operand, or 0 if it has none.
    std::optional<uint32_t> decoration(Subject subject, spv::Decoration which) const;
    bool has(Subject subject, spv::Decoration which) const { return decoration(subject, which).has_value(); }

    std::string_view semantic(Id variable) const; // HLSL's

    Location location(SourceLine line) const { return {files[line.file], line.line}; }

    const SpirvModule& source;
    bool is_from_hlsl = false; // or from Slang
    std::vector<std::string> files;
    std::vector<Instruction> capabilities;
    std::map<spv::Decoration, SourceLine> used_decorations; // with the line of the first use
    std::vector<Instruction> entry_points;
    std::vector<Instruction> execution_modes;
    std::vector<Instruction> globals; // types, constants and variables, each after those that it refers to
    std::unordered_map<Id, std::string> instruction_sets;
    std::unordered_map<Id, Function> functions;
    std::unordered_map<Id, BasicBlock> blocks;

private:
    class Reader;

    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::map<Subject, std::string> names_{&arena_};
    std::unordered_map<Id, std::string> semantics_;
    std::pmr::map<std::pair<Subject, spv::Decoration>, uint32_t> decorations_{&arena_};
};

// The specification's names, for messages.
std::string capability_name(uint32_t capability);
std::string spelling(spv::Op op);
std::string spelling(spv::BuiltIn built_in);
std::string spelling(spv::Decoration decoration);
std::string spelling(spv::ExecutionMode mode);
std::string spelling(spv::ExecutionModel model);
std::string spelling(spv::ImageFormat format);
std::string spelling(spv::StorageClass storage);

}
