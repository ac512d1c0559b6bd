// Compilers are often newer than our SPIRV-Tools. So the validator does not see what changes no result, and whose rules
// change most often: the source's language, and non-semantic instructions such as debug information.
#include "compiler/frontend/spirv/validation.hpp"

#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/spirv/module.hpp"
#include "support/text.hpp"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>

namespace lanewise::compiler {
namespace {

struct Essence {
    std::vector<uint32_t> words;
    std::vector<uint32_t> lines;                                     // of each instruction, in a .spvasm file
    std::optional<std::pair<uint32_t, uint32_t>> unknown_capability; // and its line
};

Essence essence_of(const SpirvModule& module) {
    std::span<const uint32_t> rest = module.words;
    Essence essence;
    const auto keep = [&](size_t length) {
        essence.words.insert(essence.words.end(), rest.begin(), rest.begin() + ptrdiff_t(length));
    };
    keep(std::min(rest.size(), spirv::header_words));
    rest = rest.subspan(essence.words.size());
    std::vector<uint32_t> ignored_sets;
    size_t blocks = 0;
    for (size_t ordinal = 0; !rest.empty(); ++ordinal) {
        const size_t length = rest[0] >> spv::WordCountShift;
        if (length == 0 || length > rest.size())
            break;
        const auto op = static_cast<spv::Op>(rest[0] & spv::OpCodeMask);
        const uint32_t line = ordinal < module.assembly_lines.size() ? module.assembly_lines[ordinal] : 0;
        blocks = op == spv::OpFunction ? 0 : blocks + (op == spv::OpLabel ? 1 : 0);
        if (blocks > limits::function_blocks)
            throw InputError({module.path, line}, "a function has more blocks than the limit of {}",
                             limits::function_blocks);
        if (op == spv::OpExtInstImport && length > 2 &&
            spirv::is_non_semantic({reinterpret_cast<const char*>(&rest[2]), 4 * (length - 2)}))
            ignored_sets.push_back(rest[1]);
        if (op == spv::OpCapability && length == 2 && spirv::is_newer_than_tools(rest[1]))
            essence.unknown_capability = {rest[1], line};
        const bool is_ignored =
            op == spv::OpSource || op == spv::OpSourceContinued || (op == spirv::forward_extended_op && length > 4) ||
            (op == spv::OpExecutionMode && length == 3 && rest[2] == spirv::maximal_reconvergence) ||
            (op == spv::OpExtInst && length > 4 && std::ranges::contains(ignored_sets, rest[3]));
        if (!is_ignored) {
            keep(length);
            essence.lines.push_back(line);
        }
        rest = rest.subspan(length);
    }
    keep(rest.size());
    return essence;
}

}

std::optional<ValidationError> run_validator_in_process(std::span<const uint32_t> words) {
    std::optional<ValidationError> error;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t level, const char*, spv_position_t position, const char* text) {
        if (level <= SPV_MSG_ERROR && !error)
            error = {position.index, std::format("invalid SPIR-V: {}", trim(text))};
    });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetBeforeHlslLegalization(true);
    if (tools.Validate(words.data(), words.size(), options))
        return std::nullopt;
    return error.value_or(ValidationError{0, "invalid SPIR-V"});
}

void validate_generated(const SpirvModule& module) {
    if (const std::optional<ValidationError> error = run_validator_in_process(module.words))
        throw std::logic_error(std::format("the HLSL front end wrote {}", error->message));
}

std::optional<InputError> find_fault(const SpirvModule& module) {
    const Essence essence = essence_of(module);
    if (const auto& unknown = essence.unknown_capability)
        return InputError({module.path, unknown->second}, "the capability {} is not supported",
                          spirv::capability_name(unknown->first));
    const std::optional<ValidationError> error = run_validator(essence.words, {module.path});
    if (!error)
        return std::nullopt;
    const size_t number = error->instruction_number;
    return InputError({module.path, number != 0 && number <= essence.lines.size() ? essence.lines[number - 1] : 0},
                      "{}", error->message);
}

}
