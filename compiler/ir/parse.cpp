#include "compiler/ir/builder.hpp"
#include "compiler/ir/spelling.hpp"
#include "compiler/ir/text.hpp"
#include "compiler/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace lanewise::ir {
namespace {

class Parser {
public:
    Parser(std::string_view text, const std::string& file) : tokens_(text, file) { shader_.files = {file}; }

    Shader run() {
        while (declaration())
            tokens_.end_line();
        parse_block(shader_.body);
        if (!tokens_.at_end())
            tokens_.fail("an instruction");
        return std::move(shader_);
    }

private:
    template <class Enum>
    bool accept_one_of(std::span<const std::string_view> names, Enum& choice) {
        const auto name = std::ranges::find_if(names, [&](auto each) { return !each.empty() && tokens_.accept(each); });
        if (name != names.end())
            choice = static_cast<Enum>(name - names.begin());
        return name != names.end();
    }

    bool declaration() {
        if (tokens_.accept("group_size")) {
            for (uint32_t& size : shader_.group_size)
                size = tokens_.number();
        } else if (tokens_.accept("shared")) {
            shader_.shared_bytes = tokens_.number();
        } else if (tokens_.accept("block")) {
            tokens_.number_after('@');
            auto& block = shader_.interface.blocks.emplace_back();
            block.name = tokens_.take();
            accept_one_of(spelling::block_kinds, block.kind);
            block.written = tokens_.accept("written");
        } else if (tokens_.accept("variable")) {
            tokens_.number_after('@');
            Variable& variable = shader_.variables.emplace_back();
            variable.name = tokens_.take();
            variable.type = tokens_.accept("bool") ? Type::boolean : Type::word;
            variable.size = variable.type == Type::boolean ? 1 : tokens_.number();
        } else {
            return graphics_declaration();
        }
        return true;
    }

    bool graphics_declaration() {
        if (tokens_.accept("stage")) {
            accept_one_of(spelling::stages, shader_.stage);
        } else if (tokens_.accept("image")) {
            tokens_.number_after('@');
            ImageBinding& image = shader_.interface.images.emplace_back();
            image.name = tokens_.take();
            accept_one_of(spelling::image_kinds, image.kind);
            accept_one_of(spelling::dimensions, image.dimension);
            image.arrayed = tokens_.accept("array");
            image.used = tokens_.accept("used");
            image.written = tokens_.accept("written");
        } else if (const bool is_input = tokens_.accept("input"); is_input || tokens_.accept("output")) {
            tokens_.number_after('@');
            Varying& varying = (is_input ? shader_.interface.inputs : shader_.interface.outputs).emplace_back();
            varying.name = tokens_.take();
            varying.per_instance = tokens_.accept("per_instance");
        } else {
            return false;
        }
        return true;
    }

    // "%sum.12" is a value of the source variable "sum".
    Value define(std::string_view spelled, Type type) {
        const bool is_boolean = spelled.ends_with(":bool");
        spelled = spelled.substr(0, spelled.find(':'));
        const Value value = shader_.values.make(is_boolean ? Type::boolean : type);
        if (std::isdigit(static_cast<unsigned char>(spelled.size() > 1 ? spelled[1] : '0')) == 0)
            shader_.values.suggest_name(value, spelled.substr(1, spelled.rfind('.') - 1));
        return named_[spelled] = value;
    }

    Value operand() {
        if (const auto known = named_.find(tokens_.peek()); known != named_.end()) {
            tokens_.take();
            return known->second;
        }
        for (const bool truth : {false, true})
            if (tokens_.accept(truth ? "true" : "false"))
                return shader_.values.constant(truth, Type::boolean);
        for (const Type type : {Type::word, Type::boolean})
            if (tokens_.accept(type == Type::word ? "undefined" : "undefined_bool"))
                return shader_.values.undefined(type);
        return shader_.values.constant(tokens_.number());
    }

    Op operation() {
        const std::optional<Op> op = find_op(tokens_.peek());
        if (!op)
            tokens_.fail("an operation");
        tokens_.take();
        return *op;
    }

    void attributes(Instruction& instruction) {
        accept_one_of(spelling::atomics, instruction.atomic);
        accept_one_of(spelling::hints, instruction.hint);
        instruction.precise = tokens_.accept("precise");
        instruction.coherent = tokens_.accept("coherent");
        instruction.sampling.compares = tokens_.accept("comparing");
        instruction.sampling.has_offset = tokens_.accept("offset");
        instruction.sampling.component = tokens_.accept("component") ? tokens_.number() : 0;
        instruction.slot = tokens_.number_after('@').value_or(0);
        instruction.offset = tokens_.number_after('+').value_or(0);
    }

    Instruction parse_instruction() {
        std::vector<std::string_view> results;
        while (tokens_.peek().starts_with('%'))
            results.push_back(tokens_.take());
        if (!results.empty())
            tokens_.expect("=");
        Instruction instruction{.op = operation()};
        instruction.blocks.resize(instruction.op == Op::if_ ? 2 : instruction.op == Op::loop ? 1 : 0);
        attributes(instruction);
        while (!tokens_.at_line_end() && tokens_.peek() != "{") {
            if (instruction.op == Op::loop) {
                instruction.blocks[0].parameters.push_back(define(tokens_.take(), Type::word));
                tokens_.expect("=");
            }
            instruction.operands.push_back(operand());
        }
        if (!instruction.blocks.empty())
            tokens_.expect("{");
        instruction.line = tokens_.source_line();
        tokens_.end_line();
        if (!instruction.blocks.empty())
            parse_inner_blocks(instruction);
        for (const std::string_view result : results)
            instruction.results.push_back(define(result, result_type(shader_, instruction)));
        return instruction;
    }

    void parse_inner_blocks(Instruction& instruction) {
        parse_block(instruction.blocks[0]);
        tokens_.expect("}");
        if (instruction.op == Op::if_ && tokens_.accept("else")) {
            tokens_.expect("{");
            tokens_.end_line();
            parse_block(instruction.blocks[1]);
            tokens_.expect("}");
        }
        close(instruction.blocks.back());
        tokens_.end_line();
    }

    void parse_block(Block& block) {
        while (!tokens_.at_end() && tokens_.peek() != "}")
            block.instructions.push_back(parse_instruction());
        close(block);
    }

    // The text leaves out a yield of nothing.
    static void close(Block& block) {
        if (block.instructions.empty() || !has(terminator(block).op, trait::ends_block))
            block.instructions.push_back({.op = Op::yield});
    }

    compiler::Tokens tokens_;
    Shader shader_;
    std::map<std::string_view, Value> named_;
};

}

Shader parse(std::string_view text, const std::string& file) { return Parser(text, file).run(); }

}
