// The text form of machine IR, both ways. docs/compiler.md describes it.
#include "compiler/si/machine_ir.hpp"
#include "compiler/tokens.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace lanewise::si::codegen {
namespace {

using compiler::Tokens;

constexpr std::array<std::string_view, 4> pseudo_names{"", "define", "keep", "copy"};

std::vector<Slot> slots_of(const MachineInstruction& instruction) {
    switch (instruction.pseudo) {
    case Pseudo::define: return {Slot::dst};
    case Pseudo::keep: return {Slot::src0};
    case Pseudo::copy: return {Slot::dst, Slot::src0};
    case Pseudo::none: break;
    }
    std::vector<Slot> slots;
    for (const OperandSpec& operand : info(instruction.base).profile.operands)
        slots.push_back(operand.slot);
    return slots;
}

// The fields that selection sets.
template <class InstructionType, class Visitor>
void for_each_field(InstructionType& base, Visitor visit) {
    visit("neg", base.neg);
    visit("abs", base.abs);
    visit("immediate", base.immediate);
    visit("offset", base.offset);
    visit("offset1", base.offset1);
    visit("offen", base.offen);
    visit("idxen", base.idxen);
    visit("glc", base.glc);
    visit("dmask", base.dmask);
    visit("unorm", base.unorm);
    visit("da", base.da);
    visit("attribute", base.attribute);
    visit("channel", base.channel);
    visit("target", base.target);
    visit("done", base.done);
    visit("vm", base.valid_mask);
}

std::string print(const MachineFunction& function, Ref ref) {
    if (!ref.is_temp())
        return ref.is_constant() ? compiler::spell_number(ref.bits)
               : ref == exec_ref ? "exec"
               : ref == m0_ref   ? "m0"
                                 : "off";
    const std::string name = std::format("%{}{}", "svw"[ref.file], index(ref.temp));
    if (ref == function.whole(ref.temp))
        return name;
    return ref.size == 1 ? std::format("{}({})", name, ref.first)
                         : std::format("{}({}, {})", name, ref.first, ref.first + ref.size - 1);
}

std::string print(const MachineFunction& function, const MachineInstruction& instruction) {
    std::string text =
        std::format("    {}", instruction.pseudo == Pseudo::none ? info(instruction.base).mnemonic
                                                                 : pseudo_names[size_t(instruction.pseudo)]);
    for (const char* separator = " "; const Slot slot : slots_of(instruction))
        text += std::exchange(separator, ", ") + print(function, instruction[slot]);
    if (instruction.is_branch())
        text += " " + function.blocks[instruction.target].name;
    for_each_field(instruction.base, [&]<class T>(const char* name, T value) {
        if (value != 0)
            text += std::is_same_v<T, bool> ? std::format(" {}", name) : std::format(" {} {}", name, unsigned{value});
    });
    if (instruction.array.is_temp())
        text += " within " + print(function, instruction.array);
    return compiler::annotated(text, instruction.line, instruction.remark);
}

// A temp of one dword that may lie anywhere needs no declaration.
std::string declare(const MachineFunction& function, Temp temp) {
    const backend::TempShape& shape = function.temps[index(temp)];
    std::string text = shape.size == 1 ? "" : std::format(" size {}", shape.size);
    text += shape.fixed ? std::format(" fixed {}", *shape.fixed) : shape.spillable ? "" : " unspillable";
    text += shape.preferred ? std::format(" prefers {}", *shape.preferred) : "";
    text += shape.linear && shape.file == vector_file ? " linear" : "";
    return text.empty() ? "" : std::format("temp {}{}\n", print(function, function.whole(temp)), text);
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file) : tokens_(text, file) {}

    MachineFunction run() {
        for (; !tokens_.at_end(); tokens_.end_line()) {
            if (tokens_.accept("scratch"))
                function_.scratch_bytes = tokens_.number();
            else if (tokens_.accept("temp"))
                declaration();
            else if (tokens_.accept("block"))
                block();
            else
                function_.blocks.at(function_.blocks.size() - 1).instructions.push_back(instruction());
        }
        resolve_names();
        return std::move(function_);
    }

private:
    static File file_of(std::string_view name) {
        return name.starts_with("%v") ? vector_file : name.starts_with("%w") ? whole_wave_file : scalar_file;
    }

    void declaration() {
        const std::string_view name = tokens_.take();
        temps_[name] = function_.make_temp(file_of(name), tokens_.accept("size") ? tokens_.number() : 1);
        backend::TempShape& shape = function_.temps.back();
        if (tokens_.accept("fixed"))
            shape.fixed = tokens_.number();
        shape.spillable = !shape.fixed && !tokens_.accept("unspillable");
        if (tokens_.accept("prefers"))
            shape.preferred = tokens_.number();
        shape.linear |= tokens_.accept("linear");
    }

    // A block may be named before it appears, so names stand in for numbers until the end.
    uint32_t block_name() {
        names_.push_back(tokens_.take());
        return static_cast<uint32_t>(names_.size() - 1);
    }

    void block() {
        MachineBlock& block = function_.blocks.emplace_back();
        block.name = tokens_.take();
        block.loop_depth = tokens_.accept("depth") ? tokens_.number() : 0;
        if (tokens_.accept("from"))
            while (!tokens_.at_line_end())
                block.logical_predecessors.push_back(block_name());
    }

    void resolve_names() {
        const auto resolve = [&](uint32_t& name) {
            const auto block = std::ranges::find(function_.blocks, names_[name], &MachineBlock::name);
            if (block == function_.blocks.end())
                tokens_.fail(std::format("a block named {}", names_[name]));
            name = static_cast<uint32_t>(block - function_.blocks.begin());
        };
        for (MachineBlock& block : function_.blocks) {
            std::ranges::for_each(block.logical_predecessors, resolve);
            if (!block.instructions.empty() && block.instructions.back().is_branch())
                resolve(block.instructions.back().target);
        }
    }

    Ref ref() {
        for (const Ref special : {Ref{}, exec_ref, m0_ref})
            if (tokens_.accept(print(function_, special)))
                return special;
        if (!tokens_.peek().starts_with('%'))
            return Ref::constant(tokens_.number());
        const auto [named, is_new] = temps_.try_emplace(tokens_.take());
        if (is_new)
            named->second = function_.make_temp(file_of(named->first));
        if (!tokens_.accept("("))
            return named->second;
        const uint32_t first = tokens_.number(), last = tokens_.peek() == ")" ? first : tokens_.number();
        tokens_.expect(")");
        return named->second.part(first, last - first + 1);
    }

    MachineInstruction instruction() {
        MachineInstruction parsed;
        if (const auto* pseudo = std::ranges::find(pseudo_names, tokens_.peek()); pseudo != pseudo_names.end())
            parsed.pseudo = Pseudo(pseudo - pseudo_names.begin());
        else if (const auto opcode = find_opcode(tokens_.peek()))
            parsed.base.opcode = *opcode;
        else
            tokens_.fail("an instruction");
        tokens_.take();
        for (const Slot slot : slots_of(parsed))
            parsed.operands.push_back({slot, ref()});
        if (parsed.is_branch())
            parsed.target = block_name();
        for_each_field(parsed.base, [&]<class T>(const char* name, T& value) {
            if (tokens_.accept(name))
                value = std::is_same_v<T, bool> ? T{1} : static_cast<T>(tokens_.number());
        });
        if (tokens_.accept("within"))
            parsed.array = ref();
        parsed.line = tokens_.source_line();
        return parsed;
    }

    Tokens tokens_;
    MachineFunction function_;
    std::map<std::string_view, Ref> temps_;
    std::vector<std::string_view> names_;
};

}

std::string print(const MachineFunction& function) {
    std::string code;
    std::vector<bool> mentioned(function.temps.size());
    for (const MachineBlock& block : function.blocks) {
        code += std::format("\nblock {}{}", block.name,
                            block.loop_depth == 0 ? "" : std::format(" depth {}", block.loop_depth));
        for (const char* separator = " from "; const uint32_t predecessor : block.logical_predecessors)
            code += std::exchange(separator, ", ") + function.blocks[predecessor].name;
        code += '\n';
        for (const MachineInstruction& instruction : block.instructions) {
            code += print(function, instruction);
            for (const Binding& operand : instruction.operands)
                if (operand.ref.is_temp())
                    mentioned[index(operand.ref.temp)] = true;
        }
    }
    std::string declarations = function.scratch_bytes == 0 ? "" : std::format("scratch {}\n", function.scratch_bytes);
    for (size_t temp = 0; temp < function.temps.size(); ++temp)
        declarations += mentioned[temp] ? declare(function, Temp(temp)) : "";
    return declarations + code;
}

MachineFunction parse_machine_ir(std::string_view text, const std::string& file) { return Parser(text, file).run(); }

}
