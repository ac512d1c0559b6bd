#include "compiler/ir/spelling.hpp"
#include "compiler/ir/text.hpp"
#include "compiler/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::ir {
namespace {

// Source names may hold any character, and the text has to parse back.
std::string as_word(std::string_view name) {
    std::string word(name);
    const auto is_foreign = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '[' && c != ']'; };
    std::ranges::replace_if(word, is_foreign, '_');
    return word.empty() ? "_" : word;
}

class Printer {
public:
    Printer(const Shader& shader, const Annotator& annotate) : shader_(shader), annotate_(annotate) {}

    std::string run() {
        const Extent& size = shader_.group_size;
        text_ = shader_.stage == Stage::compute ? std::format("group_size {} {} {}\n", size[0], size[1], size[2])
                                                : std::format("stage {}\n", name_of(shader_.stage));
        if (shader_.shared_bytes != 0)
            text_ += std::format("shared {}\n", shader_.shared_bytes);
        for (size_t slot = 0; const auto& block : shader_.interface.blocks)
            text_ += std::format("block @{} {} {}{}\n", slot++, as_word(block.name),
                                 spelling::block_kinds[size_t(block.kind)], block.written ? " written" : "");
        declare_graphics();
        for (size_t slot = 0; const Variable& variable : shader_.variables)
            text_ += std::format("variable @{} {} {}\n", slot++, as_word(variable.name),
                                 variable.type == Type::boolean ? "bool" : std::to_string(variable.size));
        text_ += '\n';
        print_block(shader_.body, 0);
        return std::move(text_);
    }

private:
    void declare_graphics() {
        const ShaderInterface& interface = shader_.interface;
        for (size_t slot = 0; const ImageBinding& image : interface.images)
            text_ +=
                std::format("image @{} {} {} {}{}{}{}\n", slot++, as_word(image.name),
                            spelling::image_kinds[size_t(image.kind)], spelling::dimensions[size_t(image.dimension)],
                            image.arrayed ? " array" : "", image.used ? " used" : "", image.written ? " written" : "");
        for (size_t slot = 0; const Varying& input : interface.inputs)
            text_ +=
                std::format("input @{} {}{}\n", slot++, as_word(input.name), input.per_instance ? " per_instance" : "");
        for (size_t slot = 0; const Varying& output : interface.outputs)
            text_ += std::format("output @{} {}\n", slot++, as_word(output.name));
    }

    std::string definition(Value value, bool show_type) const {
        return print(shader_, value) + (show_type && shader_.values.type(value) == Type::boolean ? ":bool" : "");
    }

    static std::string attributes(const Instruction& instruction) {
        std::string text;
        if (info(instruction.op).name.starts_with("atomic"))
            text += std::format(" {}", spelling::atomics[size_t(instruction.atomic)]);
        if (instruction.hint != Hint::none)
            text += std::format(" {}", spelling::hints[size_t(instruction.hint)]);
        text += instruction.precise ? " precise" : "";
        text += instruction.coherent ? " coherent" : "";
        text += instruction.sampling.compares ? " comparing" : "";
        text += instruction.sampling.has_offset ? " offset" : "";
        if (instruction.sampling.component != 0)
            text += std::format(" component {}", instruction.sampling.component);
        if (has(instruction.op, trait::has_slot))
            text += std::format(" @{}", instruction.slot);
        if (instruction.offset != 0)
            text += std::format(" +{}", instruction.offset);
        return text;
    }

    std::string head(const Instruction& instruction) const {
        std::string text;
        for (const Value result : instruction.results)
            text += (text.empty() ? "" : ", ") + definition(result, !instruction.blocks.empty());
        text += std::format("{}{}{}", text.empty() ? "" : " = ", info(instruction.op).name, attributes(instruction));
        for (size_t i = 0; i < instruction.operands.size(); ++i) {
            text += i == 0 ? " " : ", ";
            if (instruction.op == Op::loop && i < instruction.blocks.at(0).parameters.size())
                text += definition(instruction.blocks[0].parameters[i], true) + " = ";
            text += print(shader_, instruction.operands[i]);
        }
        return instruction.blocks.empty() ? text : text + " {";
    }

    void add_line(unsigned depth, std::string_view code, SourceLine source = {}, std::string_view comment = {}) {
        text_ += compiler::annotated(std::format("{:{}}{}", "", depth * 2, code), source, comment);
    }

    static bool is_empty_yield(const Instruction& instruction) {
        return instruction.op == Op::yield && instruction.operands.empty();
    }

    void print_block(const Block& block, unsigned depth) {
        for (const Instruction& instruction : block.instructions) {
            if (is_empty_yield(instruction) && (depth != 0 || instruction.line.line == 0))
                continue;
            add_line(depth, head(instruction), instruction.line, annotate_ ? annotate_(instruction) : "");
            if (instruction.blocks.empty())
                continue;
            print_block(instruction.blocks[0], depth + 1);
            if (instruction.blocks.size() > 1 &&
                !std::ranges::all_of(instruction.blocks[1].instructions, is_empty_yield)) {
                add_line(depth, "} else {");
                print_block(instruction.blocks[1], depth + 1);
            }
            add_line(depth, "}");
        }
    }

    const Shader& shader_;
    const Annotator& annotate_;
    std::string text_;
};

}

std::string print(const Shader& shader, Value value) {
    const bool is_boolean = shader.values.type(value) == Type::boolean;
    if (shader.values.is_undefined(value))
        return is_boolean ? "undefined_bool" : "undefined";
    if (const auto bits = shader.values.constant_bits(value))
        return !is_boolean ? compiler::spell_number(*bits) : *bits != 0 ? "true" : "false";
    const std::string_view name = shader.values.name(value);
    return name.empty() ? std::format("%{}", index(value)) : std::format("%{}.{}", as_word(name), index(value));
}

std::string print(const Shader& shader, const Annotator& annotate) { return Printer(shader, annotate).run(); }

}
