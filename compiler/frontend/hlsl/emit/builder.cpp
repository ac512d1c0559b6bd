#include "compiler/frontend/hlsl/emit/builder.hpp"

#include "compiler/frontend/limits.hpp"

namespace lanewise::compiler::hlsl {
namespace {

constexpr uint32_t spirv_1_5 = 0x10500;

// All that the front end can use. A capability only permits instructions, so the unused ones do no harm.
constexpr spv::Capability capabilities[] = {
    spv::CapabilityShader,
    spv::CapabilityFloat16,
    spv::CapabilityFloat64,
    spv::CapabilityInt16,
    spv::CapabilityInt64,
    spv::CapabilitySampled1D,
    spv::CapabilityImage1D,
    spv::CapabilitySampledBuffer,
    spv::CapabilityImageBuffer,
    spv::CapabilitySampledCubeArray,
    spv::CapabilityImageQuery,
    spv::CapabilityImageGatherExtended,
    spv::CapabilityMinLod,
    spv::CapabilityInputAttachment,
    spv::CapabilityStorageImageExtendedFormats,
    spv::CapabilityStorageImageReadWithoutFormat,
    spv::CapabilityStorageImageWriteWithoutFormat,
    spv::CapabilityDerivativeControl,
    spv::CapabilityInterpolationFunction,
    spv::CapabilitySampleRateShading,
    spv::CapabilityClipDistance,
    spv::CapabilityCullDistance,
    spv::CapabilityGeometry,
    spv::CapabilityMultiViewport,
    spv::CapabilityMultiView,
    spv::CapabilityDeviceGroup,
    spv::CapabilityDrawParameters,
    spv::CapabilityDemoteToHelperInvocationEXT,
    spv::CapabilityGroupNonUniformVote,
    spv::CapabilityGroupNonUniformBallot,
    spv::CapabilityGroupNonUniformArithmetic,
    spv::CapabilityGroupNonUniformShuffle,
    spv::CapabilityGroupNonUniformQuad,
};

// Appends a string literal, which is padded with at least one zero byte.
Words with_string(Words words, std::string_view text) {
    const size_t start = words.size();
    words.resize(start + text.size() / 4 + 1);
    for (size_t i = 0; i < text.size(); ++i)
        words[start + i / 4] |= uint32_t{static_cast<unsigned char>(text[i])} << i % 4 * 8;
    return words;
}

Words encode_literal(ScalarType type, uint64_t bits) {
    if (bytes_in(type) == 8)
        return {uint32_t(bits), uint32_t(bits >> 32)};
    return {type == ScalarType::i16 ? uint32_t(int16_t(bits)) : uint32_t(bits)};
}

Words with_optional(Words words, std::optional<uint32_t> operand) {
    if (operand)
        words.push_back(*operand);
    return words;
}

}

Builder::Builder() : extended_set_(allocate_id()) {}

void Builder::count_operations(size_t count) {
    operation_count_ += count;
    if (operation_count_ > limits::hlsl_operations)
        fail(location, "the shader has more scalar operations than the limit of {}", limits::hlsl_operations);
}

void Builder::append(Words& section, spv::Op op, const Words& operands) {
    constexpr size_t max_operands = 0xfffe;
    if (operands.size() > max_operands)
        fail(location, "a name or a value is too long for SPIR-V, whose limit is {} words", max_operands);
    count_operations(1 + operands.size() / 4);
    section.push_back(uint32_t(operands.size() + 1) << spv::WordCountShift | op);
    section.insert(section.end(), operands.begin(), operands.end());
}

void Builder::append_with_result(Words& section, spv::Op op, Id type, Id result, const Words& operands) {
    Words words = type != 0 ? Words{type, result} : Words{result};
    words.insert(words.end(), operands.begin(), operands.end());
    append(section, op, words);
}

void Builder::append_line(Words& section) {
    if (location.file == nullptr)
        return;
    const auto [file, is_new] = file_names_.try_emplace(location.file, next_id_);
    if (is_new)
        append(strings_, spv::OpString, with_string({allocate_id()}, *location.file));
    append(section, spv::OpLine, {file->second, location.line, location.column});
}

Id Builder::declare(spv::Op op, Id type, const Words& operands) {
    Words key{op, type};
    key.insert(key.end(), operands.begin(), operands.end());
    Id& id = declarations_[std::move(key)];
    if (id == 0)
        id = declare_distinct(op, type, operands);
    return id;
}

Id Builder::declare_distinct(spv::Op op, Id type, const Words& operands) {
    const Id id = allocate_id();
    append_with_result(globals_, op, type, id, operands);
    return id;
}

Id Builder::get_scalar_type(ScalarType type) {
    if (type == ScalarType::boolean)
        return declare(spv::OpTypeBool, 0, {});
    const uint32_t width = 8 * bytes_in(type);
    return is_float(type) ? declare(spv::OpTypeFloat, 0, {width})
                          : declare(spv::OpTypeInt, 0, {width, is_signed_integer(type)});
}

Id Builder::get_vector_type(ScalarType type, size_t size) {
    return size == 1 ? get_scalar_type(type) : declare(spv::OpTypeVector, 0, {get_scalar_type(type), uint32_t(size)});
}

Id Builder::get_constant(ScalarType type, uint64_t bits) {
    if (type == ScalarType::boolean)
        return declare(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, get_scalar_type(type), {});
    return declare(spv::OpConstant, get_scalar_type(type), encode_literal(type, bits));
}

Id Builder::declare_specialization_constant(ScalarType type, uint64_t bits) {
    if (type == ScalarType::boolean)
        return declare_distinct(bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse, get_scalar_type(type),
                                {});
    return declare_distinct(spv::OpSpecConstant, get_scalar_type(type), encode_literal(type, bits));
}

void Builder::define_variable(Id variable, spv::StorageClass storage, Id pointee, std::string_view name,
                              Id initializer) {
    const Id type = get_pointer_type(storage, pointee);
    Words& section = storage == spv::StorageClassFunction ? local_variables_ : globals_;
    if (storage != spv::StorageClassFunction)
        global_variables_.push_back(variable);
    if (!name.empty())
        set_name(variable, name);
    append_line(section);
    append_with_result(section, spv::OpVariable, type, variable,
                       initializer != 0 ? Words{storage, initializer} : Words{storage});
}

void Builder::set_name(Id target, std::string_view name) { append(names_, spv::OpName, with_string({target}, name)); }

void Builder::set_member_name(Id structure, uint32_t member, std::string_view name) {
    append(names_, spv::OpMemberName, with_string({structure, member}, name));
}

void Builder::set_semantic(Id variable, std::string_view semantic) {
    append(decorations_, spv::OpDecorateString, with_string({variable, spv::DecorationUserSemantic}, semantic));
}

void Builder::decorate(Id target, spv::Decoration decoration, std::optional<uint32_t> operand) {
    append(decorations_, spv::OpDecorate, with_optional({target, decoration}, operand));
}

void Builder::decorate_member(Id structure, uint32_t member, spv::Decoration decoration,
                              std::optional<uint32_t> operand) {
    append(decorations_, spv::OpMemberDecorate, with_optional({structure, member, decoration}, operand));
}

Words Builder::begin_function(Id function, Id return_type, const Words& parameter_types) {
    Words signature{return_type};
    signature.insert(signature.end(), parameter_types.begin(), parameter_types.end());
    append_line(functions_);
    append(functions_, spv::OpFunction,
           {return_type, function, spv::FunctionControlMaskNone, declare(spv::OpTypeFunction, 0, signature)});
    Words parameters;
    for (const Id type : parameter_types)
        append(functions_, spv::OpFunctionParameter, {type, parameters.emplace_back(allocate_id())});
    current_block_ = allocate_id();
    append(functions_, spv::OpLabel, {current_block_});
    local_variables_.clear();
    body_.clear();
    last_line_ = {};
    return parameters;
}

void Builder::end_function() {
    functions_.insert(functions_.end(), local_variables_.begin(), local_variables_.end());
    functions_.insert(functions_.end(), body_.begin(), body_.end());
    append(functions_, spv::OpFunctionEnd, {});
}

Id Builder::emit(spv::Op op, Id type, const Words& operands) {
    Words words{type, allocate_id()};
    words.insert(words.end(), operands.begin(), operands.end());
    emit_void(op, words);
    const bool can_fuse = op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv ||
                          op == spv::OpFRem || op == spv::OpExtInst;
    if (is_precise && can_fuse && current_block_ != 0)
        decorate(words[1], spv::DecorationNoContraction);
    return words[1];
}

void Builder::emit_void(spv::Op op, const Words& operands) {
    if (current_block_ == 0)
        return count_operations(1);
    if (location.file != last_line_.file || location.line != last_line_.line)
        append_line(body_);
    last_line_ = location;
    append(body_, op, operands);
}

void Builder::terminate_block(spv::Op op, const Words& operands, const Words& targets) {
    emit_void(op, operands);
    if (std::exchange(current_block_, 0) != 0)
        reachable_blocks_.insert(targets.begin(), targets.end());
}

void Builder::branch_if(Id condition, Id if_true, Id if_false) {
    terminate_block(spv::OpBranchConditional, {condition, if_true, if_false}, {if_true, if_false});
}

void Builder::declare_selection(Id merge_block, spv::SelectionControlMask control) {
    emit_void(spv::OpSelectionMerge, {merge_block, control});
    if (current_block_ != 0)
        reachable_blocks_.insert(merge_block);
}

void Builder::declare_loop(Id merge_block, Id continue_block, spv::LoopControlMask control) {
    emit_void(spv::OpLoopMerge, {merge_block, continue_block, control});
    if (current_block_ != 0)
        reachable_blocks_.insert({merge_block, continue_block});
}

void Builder::begin_block(Id label) {
    branch(label);
    if (!reachable_blocks_.contains(label))
        return;
    if (reachable_blocks_.size() > limits::function_blocks)
        fail(location, "the shader has more blocks than the limit of {}", limits::function_blocks);
    current_block_ = label;
    append(body_, spv::OpLabel, {label});
    last_line_ = {};
}

Words Builder::assemble(Stage stage, Id entry, std::string_view entry_name, const std::vector<ExecutionMode>& modes) {
    Words words{spv::MagicNumber, spirv_1_5, 0, next_id_, 0};
    for (const spv::Capability capability : capabilities)
        append(words, spv::OpCapability, {capability});
    append(words, spv::OpExtension, with_string({}, "SPV_EXT_demote_to_helper_invocation"));
    append(words, spv::OpExtInstImport, with_string({extended_set_}, "GLSL.std.450"));
    append(words, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
    const spv::ExecutionModel model = stage == Stage::compute  ? spv::ExecutionModelGLCompute
                                      : stage == Stage::vertex ? spv::ExecutionModelVertex
                                                               : spv::ExecutionModelFragment;
    Words entry_point = with_string({model, entry}, entry_name);
    entry_point.insert(entry_point.end(), global_variables_.begin(), global_variables_.end());
    append(words, spv::OpEntryPoint, entry_point);
    for (auto [mode, operands] : modes) {
        operands.insert(operands.begin(), {entry, mode});
        append(words, spv::OpExecutionMode, operands);
    }
    words.insert(words.end(), strings_.begin(), strings_.end());
    append(words, spv::OpSource, {spv::SourceLanguageHLSL, 500});
    for (const Words* section : {&names_, &decorations_, &globals_, &functions_})
        words.insert(words.end(), section->begin(), section->end());
    return words;
}

}
