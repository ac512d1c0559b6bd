#include "compiler/frontend/spirv/module.hpp"

#include "compiler/frontend/source/file_names.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <unordered_set>

namespace lanewise::compiler::spirv {
namespace {

constexpr uint32_t slang_language = 11;

// Takes off what DXC, Slang and glslang add to the names of HLSL.
std::string as_in_source(const std::string& name) {
    for (const std::string_view prefix : {"in.var.", "out.var.", "src.", "@entryPointOutput."})
        if (name.starts_with(prefix))
            return name.substr(prefix.size());
    if (name.starts_with("type.") || name.starts_with("entryPointParam_"))
        return name.substr(name.rfind('.') + 1);
    for (const std::string_view suffix : {"_std140", "_std430", "_natural"})
        if (name.ends_with(suffix))
            return name.substr(0, name.size() - suffix.size());
    return name.starts_with("param.var.") ? "param" : name.starts_with('@') ? name.substr(1) : name;
}

Instruction decode(std::span<const uint32_t> words) {
    Instruction instruction{.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.op, &has_result, &has_type);
    size_t next = 1;
    instruction.type = has_type ? words[next++] : 0;
    instruction.result = has_result ? words[next++] : 0;
    instruction.operands = words.subspan(next);
    return instruction;
}

}

uint32_t Instruction::operator[](size_t index) const {
    if (index >= operands.size())
        throw std::logic_error(std::format("{} has no operand {}", spelling(op), index));
    return operands[index];
}

std::string Instruction::string_at(size_t index) const {
    std::string text;
    for (size_t i = 0; const char letter = static_cast<char>((*this)[index + i / 4] >> (i % 4 * 8)); ++i)
        text += letter;
    return text;
}

uint64_t Instruction::literal(size_t index, uint32_t words) const {
    return (*this)[index] | (words == 2 ? uint64_t{(*this)[index + 1]} << 32 : 0);
}

std::vector<Id> BasicBlock::successors() const {
    std::vector<Id> targets;
    if (terminator.op == spv::OpBranch)
        targets = {terminator[0]};
    else if (terminator.op == spv::OpBranchConditional)
        targets = {terminator[1], terminator[2]};
    else if (terminator.op == spv::OpSwitch)
        for (size_t i = 1; i < terminator.operands.size(); i += 1 + case_words)
            targets.push_back(terminator[i]);
    return targets;
}

class Module::Reader {
public:
    explicit Reader(Module& module) : module_(module) {}

    void read() {
        const SpirvModule& input = module_.source;
        std::span<const uint32_t> rest = std::span(input.words).subspan(header_words);
        for (size_t ordinal = 0; !rest.empty(); ++ordinal) {
            const size_t length = rest[0] >> spv::WordCountShift;
            Instruction instruction = decode(rest.first(length));
            rest = rest.subspan(length);
            const bool use_text_line = line_.line == 0 && ordinal < input.assembly_lines.size();
            instruction.line = use_text_line ? SourceLine{0, input.assembly_lines[ordinal]} : line_;
            if ((instruction.op == spv::OpTypeInt && instruction[0] == 64) || wide_ids_.contains(instruction.type))
                wide_ids_.insert(instruction.result);
            if (!read_annotation(instruction) && !read_function_part(instruction))
                read_global(instruction);
        }
        for (const std::string& path : input.includes)
            file_index(path);
    }

private:
    uint32_t file_index(const std::string& path) {
        const auto [place, is_new] = file_indices_.try_emplace(path, module_.files.size());
        if (is_new)
            module_.files.push_back(path);
        return place->second;
    }

    void decorate(Subject subject, std::span<const uint32_t> words) {
        module_.decorations_[{subject, static_cast<spv::Decoration>(words[0])}] = words.size() > 1 ? words[1] : 0;
    }

    void set_line(Id file, uint32_t line) {
        const Location where = module_.source.locate({strings_[file], line});
        line_ = {file_index(where.file), where.line};
    }

    // Nothing has validated these. All their operands are ids.
    void read_debug_information(const Instruction& in) {
        if (in[1] == NonSemanticShaderDebugInfo100DebugSource && in.operands.size() > 2)
            strings_[in.result] = strings_[in[2]];
        else if (in[1] == NonSemanticShaderDebugInfo100DebugLine && in.operands.size() > 3)
            set_line(in[2], constants_[in[3]]);
    }

    bool read_extended(const Instruction& in) {
        const std::string& set = module_.instruction_sets.at(in[0]);
        if (set == "NonSemantic.Shader.DebugInfo.100")
            read_debug_information(in);
        return is_non_semantic(set);
    }

    void copy_decorations(Id group, Subject to) {
        auto& all = module_.decorations_;
        for (auto each = all.lower_bound({group, {}}); each != all.end() && each->first.first == Subject(group); ++each)
            all[{to, each->first.second}] = each->second;
    }

    void note_decoration(const Instruction& in) {
        const bool is_on_member = in.op == spv::OpMemberDecorate || in.op == spv::OpMemberDecorateString;
        if (is_on_member || in.op == spv::OpDecorate || in.op == spv::OpDecorateId || in.op == spv::OpDecorateString)
            module_.used_decorations.try_emplace(static_cast<spv::Decoration>(in[is_on_member ? 2 : 1]), in.line);
    }

    bool read_decoration(const Instruction& in) {
        note_decoration(in);
        switch (in.op) {
        case spv::OpDecorate: decorate(in[0], in.operands.subspan(1)); return true;
        case spv::OpMemberDecorate: decorate({in[0], in[1]}, in.operands.subspan(2)); return true;
        case spv::OpGroupDecorate:
            for (const Id target : in.operands.subspan(1))
                copy_decorations(in[0], target);
            return true;
        case spv::OpGroupMemberDecorate:
            for (size_t i = 1; i + 1 < in.operands.size(); i += 2)
                copy_decorations(in[0], {in[i], in[i + 1]});
            return true;
        case spv::OpDecorateString:
            if (in[1] == spv::DecorationUserSemantic)
                module_.semantics_[in[0]] = in.string_at(2);
            return true;
        default:
            return in.op == spv::OpDecorationGroup || in.op == spv::OpDecorateId ||
                   in.op == spv::OpMemberDecorateString;
        }
    }

    std::string name_at(const Instruction& in, size_t index) const {
        return module_.is_from_hlsl ? as_in_source(in.string_at(index)) : in.string_at(index);
    }

    bool read_annotation(const Instruction& in) {
        switch (in.op) {
        case spv::OpString: strings_[in.result] = unescape_file_name(in.string_at(0)); return true;
        // A line should lapse at the end of its block, but glslang does not repeat it in the next.
        case spv::OpLine: set_line(in[0], in[1]); return true;
        // For `const int b = a;` glslang names the specialization constant `a` a second time.
        case spv::OpName: module_.names_.try_emplace(in[0], name_at(in, 1)); return true;
        case spv::OpMemberName: module_.names_[{in[0], in[1]}] = name_at(in, 2); return true;
        case spv::OpExtInst: return read_extended(in);
        case spv::OpConstant: constants_[in.result] = in[0]; return false;
        case spv::OpSource:
            module_.is_from_hlsl |=
                !in.operands.empty() && (in[0] == spv::SourceLanguageHLSL || in[0] == slang_language);
            return true;
        case spv::OpNop:
        case spv::OpNoLine:
        case spv::OpSourceContinued:
        case spv::OpSourceExtension:
        case spv::OpModuleProcessed:
        case spv::OpExtension:
        case spv::OpMemoryModel: return true;
        default: return in.op == forward_extended_op || read_decoration(in);
        }
    }

    // A block's last instruction is known to be its terminator only when the block is over.
    void end_block() {
        if (block_ == nullptr)
            return;
        block_->terminator = block_->body.back();
        block_->body.pop_back();
        if (block_->terminator.op == spv::OpSwitch && wide_ids_.contains(block_->terminator[0]))
            block_->case_words = 2;
        block_ = nullptr;
    }

    void begin_block(Id label) {
        end_block();
        block_ = &(module_.blocks[label] = {.label = label});
        block_->body.reserve(8);
        if (function_->first_block == 0)
            function_->first_block = label;
    }

    bool read_function_part(const Instruction& in) {
        switch (in.op) {
        case spv::OpFunction: function_ = &(module_.functions[in.result] = {.definition = in}); return true;
        case spv::OpFunctionParameter: function_->parameters.push_back(in); return true;
        case spv::OpLabel: begin_block(in.result); return true;
        case spv::OpFunctionEnd: end_block(); return true;
        case spv::OpPhi: block_->phis.push_back(in); return true;
        case spv::OpSelectionMerge:
        case spv::OpLoopMerge: block_->merge = in; return true;
        default:
            if (block_ != nullptr)
                block_->body.push_back(in);
            return block_ != nullptr;
        }
    }

    void read_global(const Instruction& in) {
        switch (in.op) {
        case spv::OpCapability: module_.capabilities.push_back(in); break;
        case spv::OpExtInstImport: module_.instruction_sets[in.result] = in.string_at(0); break;
        case spv::OpEntryPoint: module_.entry_points.push_back(in); break;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId: module_.execution_modes.push_back(in); break;

        default: module_.globals.push_back(in);
        }
    }

    Module& module_;
    std::unordered_map<Id, std::string> strings_;
    std::unordered_map<Id, uint32_t> constants_;
    std::unordered_map<std::string, uint32_t> file_indices_{{module_.source.path, 0}, {"", 0}};
    std::unordered_set<Id> wide_ids_; // the 64-bit integer types, and their values
    SourceLine line_;
    Function* function_ = nullptr;
    BasicBlock* block_ = nullptr;
};

Module::Module(const SpirvModule& input) : source(input), files{input.path} { Reader(*this).read(); }

std::string_view Module::name(Subject subject) const {
    const auto place = names_.find(subject);
    return place == names_.end() ? std::string_view() : place->second;
}

std::optional<uint32_t> Module::decoration(Subject subject, spv::Decoration which) const {
    const auto place = decorations_.find({subject, which});
    return place == decorations_.end() ? std::nullopt : std::optional(place->second);
}

std::string_view Module::semantic(Id variable) const {
    const auto place = semantics_.find(variable);
    return place == semantics_.end() ? std::string_view() : place->second;
}

bool is_non_semantic(std::string_view instruction_set) {
    return instruction_set.starts_with("NonSemantic.") || instruction_set.contains("DebugInfo");
}

}
