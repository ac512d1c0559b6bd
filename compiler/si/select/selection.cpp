#include "compiler/si/select/selection.hpp"

#include <utility>

namespace lanewise::si::codegen {

Selection::Selection(const compiler::PlannedShader& planned_shader, bool should_optimise)
    : Matcher(planned_shader.shader), planned(planned_shader), is_scalar(find_scalar_values(shader, planned.divergent)),
      optimise(should_optimise) {
    function.temps.reserve(shader.values.size() / 2);
    function.blocks.reserve(32);
    find_halves();
}

// A double that is made a word at a time, as by two selects or two parameters of a loop, gets one pair of VGPRs.
// Each instruction that reads it would otherwise need two moves.
void Selection::find_halves() {
    for_each_instruction(shader.body, [&](const ir::Instruction& each) {
        const std::string_view kinds = has(each.op, ir::trait::wide) ? info(each.op).operands : "";
        for (size_t i = 0; kinds.substr(std::min(i, kinds.size())).starts_with("dd"); i += 2) {
            const ir::Value low = each.operands[i], high = float_operand(each.operands[i + 1]).value;
            if (low != high && !is_scalar[low] && !is_scalar[high] && !halves_[low] && !halves_[high]) {
                halves_[low] = {high, 0};
                halves_[high] = {low, 1};
            }
        }
    });
}

Ref Selection::operator[](ir::Value value) const {
    if (refs_[value].kind != Ref::Kind::none)
        return refs_[value];
    const uint32_t bits = shader.values.constant_bits(value).value_or(0);
    return shader.values.type(value) == ir::Type::boolean ? Ref::constant(-bits, 2) : Ref::constant(bits);
}

Ref Selection::define(ir::Value value) {
    if (shader.values.type(value) == ir::Type::boolean)
        return refs_[value] = make_mask();
    if (const std::optional<Half> half = std::as_const(halves_)[value]; half && !in_whole_wave) {
        const Ref pair = half->pair.is_temp() ? half->pair : function.make_temp(vector_file, 2);
        halves_[half->other] = Half{value, 1 - half->part, pair};
        return refs_[value] = pair.part(half->part);
    }
    return refs_[value] = is_scalar[value] ? function.make_temp(scalar_file) : make_vgpr();
}

MachineInstruction& Selection::emit(MachineInstruction instruction) {
    instruction.line = line;
    instruction.predication = predication;
    // Many blocks stay empty, and most of the others short.
    if (function.blocks.back().instructions.empty())
        function.blocks.back().instructions.reserve(4);
    return function.blocks.back().instructions.emplace_back(std::move(instruction));
}

MachineInstruction& Selection::emit(Opcode opcode, Bindings operands) {
    return emit({.base = {.opcode = opcode}, .operands = std::move(operands)});
}

MachineInstruction& Selection::copy(Ref to, Ref from) {
    return emit({.operands = {{Slot::dst, to}, {Slot::src0, from}}, .pseudo = Pseudo::copy});
}

MachineInstruction& Selection::scalar(Opcode opcode, Ref dst, Ref a, Ref b) {
    if (a.is_literal() && b.is_literal())
        a = in_sgpr(a);
    return emit(opcode, {{Slot::dst, dst}, {Slot::src0, a}, {Slot::src1, b}});
}

Ref Selection::save_exec(std::string_view why, Opcode opcode, Ref operand) {
    const Ref saved = function.make_temp(scalar_file, 2);
    scalar(opcode, saved, operand).remark = why;
    return saved;
}

void Selection::assign(const ir::Instruction& assignment) {
    const Ref value = (*this)[assignment.operands[0]], index = (*this)[assignment.operands[1]];
    const std::vector<MachineInstruction>& emitted = function.blocks.back().instructions;
    const bool is_fresh = !emitted.empty() && emitted.back()[Slot::dst] == value &&
                          emitted.back().pseudo == Pseudo::none && !emitted.back().assignment &&
                          uses[assignment.operands[0]] == 1;
    if (is_fresh && index.is_constant()) {
        bind(assignment.result(), value);
    } else {
        const Ref dst = define(assignment.result());
        emit(move_to(dst),
             {{Slot::dst, dst}, {Slot::src0, value}, {assignment_index, index.is_temp() ? index : Ref{}}});
    }
    last_emitted().assignment = {.variable = assignment.slot, .scalar = assignment.offset + index.bits};
}

// In VCC, a mask lets a compare or a select use its short encoding.
Ref Selection::make_mask() {
    const Ref mask = function.make_temp(scalar_file, 2);
    function.temps.back().preferred = vcc.index();
    return mask;
}

Ref Selection::in_vgpr(Ref ref) { return ref.is_vector() ? ref : copy(make_vgpr(), ref)[Slot::dst]; }

Ref Selection::gather(std::span<const Ref> parts) {
    const Ref tuple = function.make_temp(vector_file, static_cast<unsigned>(parts.size()));
    for (unsigned i = 0; i < parts.size(); ++i)
        copy(tuple.part(i), parts[i]);
    return tuple;
}

Ref Selection::gather(std::span<const ir::Value> values) {
    std::vector<Ref> parts;
    for (const ir::Value value : values)
        parts.push_back((*this)[value]);
    return gather(parts);
}

Ref Selection::in_sgpr(Ref uniform) {
    if (uniform.is_temp() && !uniform.is_vector())
        return uniform;
    if (uniform.is_constant() && uniform.size == 1)
        return constant_in_sgprs(uniform.bits, 1);
    const Ref moved = function.make_temp(scalar_file, uniform.size);
    if (uniform.is_vector())
        emit(Opcode::v_readfirstlane_b32, {{Slot::dst, moved}, {Slot::src0, uniform}});
    else
        copy(moved, uniform);
    return moved;
}

Ref Selection::constant_in_sgprs(uint64_t bits, unsigned dwords) {
    constexpr ptrdiff_t most_hoisted = 12;
    const uint32_t outside = before_loops.value_or(0);
    if (const auto known = constants_.find({outside, bits, dwords}); known != constants_.end())
        return known->second;
    const bool hoists = optimise && before_loops &&
                        std::distance(constants_.lower_bound({outside, 0, 0}), constants_.end()) < most_hoisted;
    const Ref ref = function.make_temp(scalar_file, dwords);
    for (unsigned i = 0; i < dwords; ++i) {
        copy(ref.part(i), Ref::constant(static_cast<uint32_t>(bits >> 32 * i)));
        if (hoists) {
            function.blocks[outside].instructions.push_back(std::move(last_emitted()));
            function.blocks.back().instructions.pop_back();
        }
    }
    if (hoists)
        constants_[{outside, bits, dwords}] = ref;
    return ref;
}

void Selection::set_m0(Ref value, std::string_view why) {
    if (std::exchange(m0_holds_, value) != value)
        scalar(Opcode::s_mov_b32, m0_ref, value.is_vector() ? in_sgpr(value) : value).remark = why;
}

uint32_t Selection::start_block(std::string_view role, std::vector<uint32_t> logical_predecessors) {
    function.blocks.push_back(
        {std::string(role) + std::to_string(function.blocks.size()), std::move(logical_predecessors), loop_depth});

    if (!m0_never_changes)
        m0_holds_ = {};
    return current_block();
}

}
