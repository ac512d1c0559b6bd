// The text form of machine IR, both ways. docs/compiler.md describes it.
#include "compiler/r600/machine_ir.hpp"
#include "compiler/tokens.hpp"

#include <algorithm>
#include <map>

namespace lanewise::r600::codegen {
namespace {

constexpr std::array<std::string_view, 13> kind_names{
    "",        "define",      "new_line", "fence",         "load_constant", "load", "load_scratch", "load_vertex",
    "texture", "clear_valid", "store",    "store_scratch", "export"};
constexpr std::array<std::string_view, 8> ending_names{"end",  "if",      "else",  "endif",
                                                       "loop", "endloop", "break", "break_unless"};

std::string print(const Operand& operand) {
    std::string text;
    if (operand.is_temp()) {
        text = std::format("%{}", index(operand.cell.temp));
        if (operand.width > 1)
            text += std::format("({}, {})", operand.cell.part, operand.cell.part + operand.width - 1);
        else if (operand.cell.part != 0 || operand.relative)
            text += std::format("({}{})", operand.relative ? "AR + " : "", operand.cell.part);
    } else if (operand.kind == Operand::Kind::uniform) {
        text = std::format("bank({}, {})", operand.bank, operand.number);
    } else if (operand.kind == Operand::Kind::special) {
        text = std::format("selector({}, {})", operand.number, operand.cell.part);
    } else {
        text = operand.is_constant() ? compiler::spell_number(operand.number) : "_";
    }
    text = operand.absolute ? std::format("abs({})", text) : text;
    return operand.negate ? std::format("neg({})", text) : text;
}

size_t source_count(const Node& node) {
    return node.kind == Node::Kind::texture || (node.has_parts() && !node.spans_doubles()) ? 3
           : node.kind == Node::Kind::alu ? info(node.op).sources().size()
           : node.is_store()              ? 2
           : node.is_fetch()              ? 1
                                          : 0;
}

template <class NodeType, class Visitor>
void for_each_field(NodeType& node, Visitor visit) {
    visit("resource", node.resource);
    visit("offset", node.offset);
    visit("component", node.component);
    visit("bytes", node.part_bytes);
    visit("sampler", node.sampler);
    visit("normalised", node.normalised);
    visit("clamp", node.clamp);
    visit("writable", node.is_writable);
    visit("last", node.is_last);
}

// A temp of one cell that may lie anywhere needs no declaration.
std::string declare(const backend::TempShape& shape, size_t temp) {
    std::string text = shape.size == 1 ? "" : std::format(" {} {}", shape.stride == 1 ? "size" : "array", shape.size);
    text += shape.alignment == 1 ? "" : std::format(" channel {}", shape.phase);
    text += shape.fixed ? std::format(" gpr {}", *shape.fixed / channels) : "";
    return text.empty() ? "" : std::format("temp %{}{}\n", temp, text);
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file) : tokens_(text, file) { function_.blocks.emplace_back(); }

    MachineFunction run() {
        for (; !tokens_.at_end(); tokens_.end_line()) {
            MachineBlock& block = function_.blocks.back();
            if (tokens_.accept("scratch")) {
                function_.scratch_elements = tokens_.number();
            } else if (tokens_.accept("temp")) {
                declaration();
            } else if (accept_from(ending_names, block.ending)) {
                block.line = tokens_.source_line();
                if (block.ending != MachineBlock::Ending::program)
                    function_.blocks.emplace_back();
            } else {
                block.nodes.push_back(node());
            }
        }
        return std::move(function_);
    }

private:
    template <class Rows, class Enum, class Name = std::identity>
    bool accept_from(const Rows& rows, Enum& choice, Name name = {}) {
        const auto row = std::ranges::find(rows, tokens_.peek(), name);
        if (row == std::end(rows))
            return false;
        choice = static_cast<Enum>(row - std::begin(rows));
        tokens_.take();
        return true;
    }

    void declaration() {
        Operand& named = temps_[tokens_.take()];
        named = tokens_.accept("array") ? function_.make_array(tokens_.number()) : function_.make_temp();
        backend::TempShape& shape = function_.temps.back();
        if (tokens_.accept("size"))
            shape.size = static_cast<uint16_t>(tokens_.number());
        if (tokens_.accept("channel")) {
            shape.alignment = channels;
            shape.phase = static_cast<uint8_t>(tokens_.number());
        }
        if (tokens_.accept("gpr")) {
            shape.fixed = tokens_.number() * channels + shape.phase;
            shape.spillable = false;
        }
    }

    Operand temp() {
        const auto [named, is_new] = temps_.try_emplace(tokens_.take());
        if (is_new)
            named->second = function_.make_temp();
        if (!tokens_.accept("("))
            return named->second.part(0);
        const bool relative = tokens_.accept("AR") && tokens_.accept("+");
        Operand parts = named->second.part(tokens_.number());
        parts.relative = relative;
        parts.width = static_cast<uint8_t>(tokens_.peek() == ")" ? 1 : tokens_.number() - parts.cell.part + 1);
        tokens_.expect(")");
        return parts;
    }

    Operand operand() {
        const std::string_view word = tokens_.peek();
        if (word.starts_with('%'))
            return temp();
        if (word != "neg" && word != "abs" && word != "bank" && word != "selector")
            return tokens_.accept("_") ? Operand{} : Operand::constant(tokens_.number());
        tokens_.take();
        tokens_.expect("(");
        Operand inner = operand();
        if (word == "bank")
            inner = Operand::uniform(inner.number, tokens_.number());
        else if (word == "selector")
            inner = Operand::special(static_cast<uint16_t>(inner.number), tokens_.number());
        else
            (word == "neg" ? inner.negate : inner.absolute) = true;
        tokens_.expect(")");
        return inner;
    }

    Node node() {
        Node parsed;
        if (!accept_from(kind_names, parsed.kind) && !accept_from(table::alu, parsed.op, &OpcodeInfo::mnemonic))
            tokens_.fail("an operation");
        if (parsed.kind == Node::Kind::store)
            accept_from(table::rat, parsed.rat_op, &OpcodeInfo::mnemonic);
        if (parsed.kind == Node::Kind::texture)
            accept_from(table::fetch, parsed.fetch_op, &OpcodeInfo::mnemonic);
        parsed.dst = operand();
        for (size_t i = 0; i < source_count(parsed); ++i)
            parsed.src.at(i) = operand();
        if (tokens_.accept("low"))
            for (size_t i = 0; i < source_count(parsed); ++i)
                parsed.low_words.at(i) = operand();
        for_each_field(parsed, [&]<class T>(const char* name, T& value) {
            if (tokens_.accept(name))
                value = static_cast<T>(tokens_.number());
        });
        if (tokens_.accept("second"))
            parsed.second_dst = operand();
        if (tokens_.accept("picks"))
            parsed.picks = static_cast<uint16_t>(tokens_.number());
        if (tokens_.accept("AR"))
            parsed.index = operand();
        parsed.when_false = tokens_.accept("unless");
        if (parsed.when_false || tokens_.accept("when"))
            parsed.condition = operand();
        parsed.keeps_others = tokens_.accept("keeping");
        parsed.line = tokens_.source_line();
        return parsed;
    }

    compiler::Tokens tokens_;
    MachineFunction function_;
    std::map<std::string_view, Operand> temps_;
};

}

std::string_view name_of(MachineBlock::Ending ending) { return ending_names.at(static_cast<size_t>(ending)); }

std::string print(const Node& node) {
    std::string text =
        node.kind == Node::Kind::alu ? info(node.op).mnemonic() : std::string(kind_names.at(size_t(node.kind)));
    text += node.kind == Node::Kind::store ? " " + info(node.rat_op).mnemonic() : "";
    text += node.kind == Node::Kind::texture ? " " + info(node.fetch_op).mnemonic() : "";
    text += " " + print(node.dst);
    for (size_t i = 0; i < source_count(node); ++i)
        text += ", " + print(node.src.at(i));
    for (size_t i = 0; i < node.low_words.size() && node.low_words[i].kind != Operand::Kind::none; ++i)
        text += (i == 0 ? " low " : ", ") + print(node.low_words[i]);
    for_each_field(
        node, [&](const char* name, uint32_t value) { text += value == 0 ? "" : std::format(" {} {}", name, value); });
    text += node.second_dst.is_temp() ? " second " + print(node.second_dst) : "";
    text += node.picks == Node().picks ? "" : std::format(" picks {:#06x}", node.picks);
    text += node.index.kind == Operand::Kind::none ? "" : " AR " + print(node.index);
    text += node.condition.is_temp() ? (node.when_false ? " unless " : " when ") + print(node.condition) : "";
    return text + (node.keeps_others ? " keeping" : "");
}

std::string print(const MachineFunction& function) {
    std::string code;
    std::map<size_t, std::string> declarations;
    for (const MachineBlock& block : function.blocks) {
        for (const Node& node : block.nodes) {
            code += compiler::annotated("    " + print(node), node.line, "");
            for_each_operand(node, [&](const Operand& operand) {
                if (const size_t temp = index(operand.cell.temp); operand.is_temp())
                    declarations.try_emplace(temp, declare(function.temps[temp], temp));
            });
        }
        code += compiler::annotated(std::string(name_of(block.ending)), block.line, "");
    }
    std::string text = function.scratch_elements == 0 ? "" : std::format("scratch {}\n", function.scratch_elements);
    for (const auto& [temp, declaration] : declarations)
        text += declaration;
    return text + "\n" + code;
}

MachineFunction parse_machine_ir(std::string_view text, const std::string& file) { return Parser(text, file).run(); }

}
