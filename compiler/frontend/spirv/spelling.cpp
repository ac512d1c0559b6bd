// The names of SPIR-V's enumerants. Only the disassembler knows them in every version of the libraries.
#include "compiler/frontend/spirv/module.hpp"

#include <spirv-tools/libspirv.hpp>

#include <sstream>

namespace lanewise::compiler::spirv {
namespace {

constexpr std::pair<uint32_t, std::string_view> newer_capabilities[] = {
    {4473, "UntypedPointersKHR"},      {5087, "QuadControlKHR"},      {5116, "BFloat16TypeKHR"},
    {5128, "DescriptorHeapEXT"},       {5394, "CooperativeVectorNV"}, {6022, "CooperativeMatrixKHR"},
    {6024, "ReplicatedCompositesEXT"}, {6029, "FloatControls2"},      {6030, "FMAKHR"},
};

// The word at `place` in the text of one instruction, if that is well formed.
std::optional<std::string> word_of(spv::Op op, const std::vector<uint32_t>& operands, size_t place) {
    std::vector<uint32_t> words{
        spv::MagicNumber, 0x10600, 0, 2, 0, uint32_t(operands.size() + 1) << spv::WordCountShift | op};
    std::ranges::copy(operands, std::back_inserter(words));
    std::string text;
    if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER))
        return std::nullopt;
    std::istringstream stream(text);
    for (size_t index = 0; index <= place; ++index)
        stream >> text;
    return text;
}

std::string name_or_number(const std::optional<std::string>& name, uint32_t number) {
    return name.value_or(std::format("number {}", number));
}

// For an enumerant that follows a target id, and has up to three operands of its own.
std::string spell_with_operands(spv::Op op, uint32_t enumerant) {
    std::optional<std::string> name;
    for (std::vector<uint32_t> operands{1, enumerant}; !name && operands.size() <= 5; operands.push_back(1))
        name = word_of(op, operands, 2);
    return name_or_number(name, enumerant);
}

}

bool is_newer_than_tools(uint32_t capability) { return !word_of(spv::OpCapability, {capability}, 1); }

std::string capability_name(uint32_t capability) {
    for (const auto& [number, name] : newer_capabilities)
        if (number == capability)
            return std::string(name);
    return name_or_number(word_of(spv::OpCapability, {capability}, 1), capability);
}

std::string spelling(spv::Op op) { return std::format("Op{}", spvOpcodeString(op)); }

std::string spelling(spv::BuiltIn built_in) {
    return name_or_number(word_of(spv::OpDecorate, {1, spv::DecorationBuiltIn, built_in}, 3), built_in);
}

std::string spelling(spv::Decoration decoration) { return spell_with_operands(spv::OpDecorate, decoration); }

std::string spelling(spv::ExecutionMode mode) { return spell_with_operands(spv::OpExecutionMode, mode); }

std::string spelling(spv::ExecutionModel model) {
    return name_or_number(word_of(spv::OpEntryPoint, {model, 1, 0}, 1), model);
}

std::string spelling(spv::ImageFormat format) {
    return name_or_number(word_of(spv::OpTypeImage, {1, 1, spv::Dim2D, 0, 0, 0, 0, format}, 9), format);
}

std::string spelling(spv::StorageClass storage) {
    return name_or_number(word_of(spv::OpTypePointer, {1, storage, 1}, 3), storage);
}

}
