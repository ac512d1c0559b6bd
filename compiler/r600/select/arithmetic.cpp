// Operations that give a word or a boolean. Most are one row of `choices`; the rest fold a neighbour into a modifier,
// a multiply-add or a conditional move.
#include "compiler/r600/select/selection.hpp"

#include <algorithm>
#include <numbers>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

struct Choice {
    Op op;
    AluOp alu;
    bool swapped = false;       // there is "greater than" but no "less than"
    AluOp predicate_form = nop; // of a comparison
};

constexpr Choice choices[] = {
    {Op::iadd, add_int},
    {Op::isub, sub_int},
    {Op::imul, mullo_int},
    {Op::umul_high, mulhi_uint},
    {Op::imul_high, mulhi_int},
    {Op::urcp, recip_uint},
    {Op::imin, min_int},
    {Op::imax, max_int},
    {Op::umin, min_uint},
    {Op::umax, max_uint},
    {Op::iand, and_int},
    {Op::ior, or_int},
    {Op::ixor, xor_int},
    {Op::inot, not_int},
    {Op::shl, lshl_int},
    {Op::ushr, lshr_int},
    {Op::ishr, ashr_int},
    {Op::uextract, bfe_uint},
    {Op::iextract, bfe_int},
    {Op::bit_select, bfi_int},
    {Op::bit_count, bcnt_int},
    {Op::bit_reverse, bfrev_int},
    {Op::trailing_zeros, ffbl_int},
    {Op::leading_zeros, ffbh_uint},
    {Op::fadd, add},
    {Op::fsub, add},
    {Op::fmul, mul_ieee},
    {Op::ffma, AluOp::fma},
    {Op::fmin, min_dx10},
    {Op::fmax, max_dx10},
    {Op::ffloor, AluOp::floor},
    {Op::ffract, AluOp::fract},
    {Op::fceil, AluOp::ceil},
    {Op::ftrunc, AluOp::trunc},
    {Op::fround_even, rndne},
    {Op::frcp, recip_ieee},
    {Op::frsq, recipsqrt_ieee},
    {Op::fsqrt, sqrt_ieee},
    {Op::fexp2, exp_ieee},
    {Op::flog2, log_ieee},
    {Op::fsin, AluOp::sin},
    {Op::fcos, AluOp::cos},
    {Op::i2f, int_to_flt},
    {Op::u2f, uint_to_flt},
    {Op::f2i, flt_to_int},
    {Op::f2u, flt_to_uint},
    {Op::f2half, flt32_to_flt16},
    {Op::half2f, flt16_to_flt32},
    {Op::ieq, sete_int, false, pred_sete_int},
    {Op::ine, setne_int, false, pred_setne_int},
    {Op::ilt, setgt_int, true, pred_setgt_int},
    {Op::ige, setge_int, false, pred_setge_int},
    {Op::ult, setgt_uint, true, pred_setgt_uint},
    {Op::uge, setge_uint, false, pred_setge_uint},
    {Op::feq, sete_dx10, false, pred_sete},
    {Op::fne, setne_dx10, false, pred_setne},
    {Op::flt, setgt_dx10, true, pred_setgt},
    {Op::fge, setge_dx10, false, pred_setge},
    {Op::band, and_int},
    {Op::bor, or_int},
    {Op::bxor, xor_int},
    {Op::bnot, not_int},
};

const Choice* find_choice(const ir::Instruction* each) {
    const auto* choice = each == nullptr ? std::end(choices) : std::ranges::find(choices, each->op, &Choice::op);
    return choice == std::end(choices) ? nullptr : choice;
}

std::array<Operand, 3> sources_of(const Selection& s, const ir::Instruction& each, const Choice& choice) {
    std::array<Operand, 3> sources;
    for (size_t i = 0; i < each.operands.size(); ++i)
        sources.at(i) = info(each.op).operands[i] == 'f' ? s[s.float_operand(each.operands[i])] : s[each.operands[i]];
    sources[1].negate ^= each.op == Op::fsub;
    if (choice.swapped)
        std::swap(sources[0], sources[1]);
    return sources;
}

// If nothing else needs the value, the instruction that has just made it is repeated with a clamp, and then dropped.
void saturate(Selection& s, const ir::Instruction& minimum, ir::Value value, Operand dst) {
    constexpr size_t most_looked_back = 8;
    const std::span<const Node> nodes = s.function.blocks.back().nodes;
    const auto recent = nodes.last(std::min(nodes.size(), most_looked_back));
    const auto maker = std::ranges::find(recent, s[value], &Node::dst);
    const bool can_repeat = maker != recent.end() && s.uses[value] == 1 && s.uses[minimum.operands[0]] == 1 &&
                            s.definitions[value] != nullptr && s.definitions[value]->blocks.empty() &&
                            maker->kind == Node::Kind::alu && info(maker->op).signature[0] == 'f' &&
                            !maker->has_parts();
    Node node = can_repeat ? *maker : Node{.op = mov, .src = {s[s.float_operand(value)]}};
    node.dst = dst;
    node.clamp = true;
    s.emit(node);
}

bool try_combined(Selection& s, const ir::Instruction& each, Operand dst) {
    if (const auto value = s.saturation(each)) {
        saturate(s, each, *value, dst);
        return true;
    }
    const auto emit = [&](AluOp op, const auto& operands) {
        s.alu(op, dst, {s[operands[0]], s[operands[1]], s[operands[2]]});
        return true;
    };
    if (const auto mad = s.multiply_add_24(each); mad && s.can_use(muladd_uint24))
        return emit(muladd_uint24, *mad);
    if (const auto shift = s.funnel_shift(each); shift && s.can_use(bit_align_int))
        return emit(bit_align_int, *shift);
    // An instruction with three sources has no abs.
    for (const auto& operands : s.multiply_adds(each))
        if (std::ranges::none_of(operands, &backend::SignedValue::absolute))
            return emit(muladd_ieee, operands);
    return false;
}

void select_from_table(Selection& s, const ir::Instruction& each, Operand dst) {
    const Choice* choice = find_choice(&each);
    if (choice == nullptr)
        throw std::logic_error(std::format("R600 has no instruction for {}", info(each.op).name));
    std::array<Operand, 3> sources = sources_of(s, each, *choice);
    // Mesa and LLVM both truncate first, since these conversions may follow the rounding mode.
    if (each.op == Op::f2i || each.op == Op::f2u)
        sources[0] = s.compute(AluOp::trunc, sources);
    if ((each.op == Op::fsin || each.op == Op::fcos) && s.function.traits().takes_radians)
        sources[0] = s.compute(mul_ieee,
                               {sources[0], Operand::constant(std::bit_cast<uint32_t>(2 * std::numbers::pi_v<float>))});
    // FMA cannot use the trans slot, and only `precise` obliges fma() to round once.
    const bool may_round_twice = each.op == Op::ffma && !each.precise;
    s.alu(may_round_twice                                       ? muladd_ieee
          : s.has_24_bit_factors(each) && s.can_use(mul_uint24) ? mul_uint24
                                                                : choice->alu,
          dst, sources);
}

// A conditional move tests its first source against zero itself.
struct ZeroTest {
    Op comparison;
    size_t zero; // which of its operands
    AluOp move;
    bool is_opposite = false;
};

constexpr ZeroTest zero_tests[] = {
    {Op::ieq, 1, cnde_int},  {Op::ine, 1, cnde_int, true},  {Op::ilt, 0, cndgt_int}, {Op::ilt, 1, cndge_int, true},
    {Op::ige, 1, cndge_int}, {Op::ige, 0, cndgt_int, true}, {Op::feq, 1, cnde},      {Op::fne, 1, cnde, true},
    {Op::flt, 0, cndgt},     {Op::flt, 1, cndgt},           {Op::fge, 1, cndge},     {Op::fge, 0, cndge},
};

bool try_zero_test(Selection& s, const ir::Instruction& each, Operand dst) {
    for (const ZeroTest& test : zero_tests) {
        const ir::Instruction* comparison = s.match(each.operands[0], test.comparison);
        if (comparison == nullptr || s[comparison->operands[test.zero]] != Operand::constant(0))
            continue;
        const ir::Value value = comparison->operands[1 - test.zero];
        const bool is_float = info(test.comparison).operands[0] == 'f';
        Operand tested = is_float ? s[s.float_operand(value)] : s[value];
        if (tested.absolute)
            return false;
        // x < 0 is -x > 0. The opposite of x >= 0 would be true of NaN.
        tested.negate ^= is_float && test.zero == (test.comparison == Op::flt ? 1 : 0);
        s.alu(test.move, dst,
              {tested, s[each.operands[test.is_opposite ? 2 : 1]], s[each.operands[test.is_opposite ? 1 : 2]]});
        return true;
    }
    return false;
}

// The older comparisons of floats give 1.0 or 0.0.
bool try_float_result(Selection& s, const ir::Instruction& each, Operand dst) {
    constexpr std::pair<Op, AluOp> forms[] = {{Op::feq, sete}, {Op::fne, setne}, {Op::flt, setgt}, {Op::fge, setge}};
    if (s[each.operands[1]] != Operand::constant(std::bit_cast<uint32_t>(1.0F)) ||
        s[each.operands[2]] != Operand::constant(0))
        return false;
    for (const auto& [test, op] : forms)
        if (const ir::Instruction* comparison = s.match(each.operands[0], test)) {
            s.alu(op, dst, sources_of(s, *comparison, *find_choice(comparison)));
            return true;
        }
    return false;
}

void select_select(Selection& s, const ir::Instruction& each, Operand dst) {
    if (!try_float_result(s, each, dst) && !try_zero_test(s, each, dst))
        s.alu(cnde_int, dst, {s[each.operands[0]], s[each.operands[2]], s[each.operands[1]]});
}

}

void select_arithmetic(Selection& s, const ir::Instruction& instruction) {
    const ir::Value result = instruction.result();
    switch (instruction.op) {
    case Op::local_id: return s.bind(result, s.input(abi::local_id_gpr, instruction.slot));
    case Op::group_id: return s.bind(result, s.input(abi::group_id_gpr, instruction.slot));
    case Op::group_count: return s.bind(result, Operand::uniform(0, abi::group_count_dword + instruction.slot));
    case Op::buffer_size: return s.bind(result, Operand::uniform(0, abi::first_block_size_dword + instruction.slot));
    case Op::assign: return s.assign(instruction);
    case Op::lane_id: return s.bind(result, s.lane_id());
    case Op::read_first_lane: return s.bind(result, s[instruction.operands[0]]); // only gl_SubgroupID, which is uniform
    case Op::fneg:
    case Op::fabs: s.copy(s.define(result), s[s.float_operand(result)]); return;
    case Op::select: return select_select(s, instruction, s.define(result));
    default:
        if (const Operand dst = s.define(result); !s.optimise || !try_combined(s, instruction, dst))
            select_from_table(s, instruction, dst);
    }
}

void select_test(Selection& s, ir::Value condition) {
    const ir::Instruction* definition = s.definitions[condition];
    if (const Choice* choice = find_choice(definition); choice != nullptr && choice->predicate_form != nop)
        s.alu(choice->predicate_form, {}, sources_of(s, *definition, *choice));
    else if (s.match(condition, Op::bxor) != nullptr)
        s.alu(pred_setne_int, {}, {s[definition->operands[0]], s[definition->operands[1]]});
    else if (s.match(condition, Op::bnot) != nullptr)
        s.alu(pred_sete_int, {}, {s[definition->operands[0]], Operand::constant(0)});
    else
        s.alu(pred_setne_int, {}, {s[condition], Operand::constant(0)});
    s.end_block(MachineBlock::Ending::if_);
}

}
