#include "compiler/ir/ir.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

using namespace trait;

constexpr OpInfo row(std::string_view name, std::string_view signature, unsigned traits) {
    const size_t colon = signature.find(':');
    if (name.ends_with('_'))
        name.remove_suffix(1);
    return {name, signature.substr(0, colon), signature.substr(colon + 1), traits};
}

}

constinit const OpInfo op_table[] = {
#define ARITHMETIC(name, signature, traits, ...) row(#name, signature, traits),
#define OTHER(name, signature, traits) row(#name, signature, traits),
#include "compiler/ir/ops.inc"
#undef ARITHMETIC
#undef OTHER
};

std::span<const OpInfo> all_ops() { return op_table; }

std::optional<Op> find_op(std::string_view name) {
    const auto row = std::ranges::find(all_ops(), name, &OpInfo::name);
    return row == all_ops().end() ? std::nullopt : std::optional(static_cast<Op>(row - all_ops().begin()));
}

Value ValueTable::make(Type type) {
    entries_.push_back({Kind::computed, type, 0});
    return static_cast<Value>(entries_.size() - 1);
}

Value ValueTable::intern(Entry entry) {
    const uint64_t key = uint64_t(entry.kind) << 40 | uint64_t(entry.type) << 32 | entry.bits;
    const auto [place, is_new] = interned_.try_emplace(key, static_cast<Value>(entries_.size()));
    if (is_new)
        entries_.push_back(entry);
    return place->second;
}

Value ValueTable::constant(uint32_t bits, Type type) { return intern({Kind::constant, type, bits}); }

Value ValueTable::undefined(Type type) { return intern({Kind::undefined, type, 0}); }

std::string_view ValueTable::name(Value value) const { return names_[entries_[index(value)].name]; }

void ValueTable::suggest_name(Value value, std::string_view name) {
    if (Entry& entry = entries_[index(value)]; is_computed(value) && entry.name == 0 && !name.empty()) {
        entry.name = static_cast<uint32_t>(names_.size());
        names_.emplace_back(name);
    }
}

void ValueTable::suggest_name(Value value, Value namesake) {
    if (Entry& entry = entries_[index(value)]; is_computed(value) && entry.name == 0)
        entry.name = entries_[index(namesake)].name;
}

bool is_constant_load(const Shader& shader, const Instruction& instruction) {
    return instruction.op == Op::load_buffer && !instruction.coherent &&
           !shader.interface.blocks[instruction.slot].written;
}

uint32_t pixel_inputs_read(const Shader& shader) {
    if (shader.stage != Stage::fragment)
        return 0;
    uint32_t read = 0;
    for_each_instruction(shader.body, [&](const Instruction& each) {
        read |= each.op == Op::pixel_input ? bit_of(PixelInput(each.slot)) : 0;
    });
    // The hardware hangs unless some barycentric coordinates are enabled, and w requires perspective ones.
    const PixelInput first_insufficient =
        (read & bit_of(PixelInput::w)) != 0 ? PixelInput::linear_sample : PixelInput::line_stipple;
    const bool has_barycentrics = (read & (bit_of(first_insufficient) - 1)) != 0;
    return has_barycentrics ? read : read | bit_of(PixelInput::perspective_centre);
}

bool is_pure(const Shader& shader, const Instruction& instruction) {
    return is_constant_load(shader, instruction) ||
           (instruction.blocks.empty() &&
            !has(instruction.op, reads_memory | writes_memory | cross_lane | observed | trait::ends_block));
}

bool can_speculate(const Shader& shader, const Instruction& instruction) {
    if (!is_constant_load(shader, instruction))
        return is_pure(shader, instruction) && !has(instruction.op, fetches);
    return shader.interface.blocks[instruction.slot].kind != lanewise::Block::Kind::storage &&
           shader.values.constant_bits(instruction.operands[0]);
}

}
