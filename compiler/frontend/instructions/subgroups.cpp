// Subgroup operations. A subgroup is a wave. Helper lanes take part only in the operations on quads: one that was
// elected to do something for all would not do it.
#include "compiler/frontend/instructions/reductions.hpp"
#include "compiler/frontend/interface/built_ins.hpp"
#include "compiler/frontend/translate/choices.hpp"
#include "compiler/frontend/translate/variables.hpp"
#include "compiler/ir/lane_swizzle.hpp"

namespace lanewise::compiler::spirv {
namespace {

using ir::Builder;

bool has_helpers(const Builder& b) { return b.shader().stage == Stage::fragment; }

Value unless_helper(Builder& b, Value condition) {
    return has_helpers(b) ? b(Op::band, condition, b(Op::bnot, b(Op::is_helper))) : condition;
}

Value any(Builder& b, Value condition) { return b(Op::any, unless_helper(b, condition)); }

Value all(Builder& b, Value condition) { return b(Op::bnot, any(b, b(Op::bnot, condition))); }

Scalars ballot(Builder& b, Value condition) {
    Scalars words = b.compute_all({.op = Op::ballot, .operands = {unless_helper(b, condition)}});
    words.resize(4, b.word(0));
    return words;
}

// Each gives all ones for an empty mask.
Value lowest_lane(Builder& b, const Scalars& mask) {
    return Calculator(b)(Op::trailing_zeros, Number(mask.at(0), mask.at(1))).low;
}

Value highest_lane(Builder& b, const Scalars& mask) {
    const Value zeros = Calculator(b)(Op::leading_zeros, Number(mask.at(0), mask.at(1))).low;
    return b(Op::ior, b(Op::ixor, zeros, b.word(wave_size - 1)), b(Op::ishr, zeros, b.word(31)));
}

Value bit_at(Builder& b, const Scalars& mask, Value lane) {
    const Value word = b(Op::select, b(Op::ult, lane, b.word(32)), mask.at(0), mask.at(1));
    return b(Op::ine, b(Op::iand, b(Op::ushr, word, lane), b.word(1)), b.word(0));
}

Value count_bits(Builder& b, uint32_t operation, const Scalars& mask) {
    Value count = b.word(0);
    for (uint32_t word = 0; word < 2; ++word) {
        Value bits = mask.at(word);
        if (operation != spv::GroupOperationReduce) {
            const Value end = b(Op::iadd, b(Op::lane_id), b.word(operation == spv::GroupOperationInclusiveScan));
            bits = b(Op::iand, bits, lanes_below(b, end, word));
        }
        count = b(Op::iadd, count, b(Op::bit_count, bits));
    }
    return count;
}

Value first_lane(Builder& b) { return lowest_lane(b, ballot(b, b.boolean(true))); }

Value from_first_lane(Builder& b, Value word) {
    if (!has_helpers(b))
        return b(Op::read_first_lane, word);
    const Value first = first_lane(b);
    const Value if_all_are_helpers = b(Op::read_first_lane, b(Op::lane_id));
    return b(Op::read_lane, word, b(Op::select, b(Op::ilt, first, b.word(0)), if_all_are_helpers, first));
}

template <class Function>
Scalars wordwise(Builder& b, Scalars scalars, Function function) {
    for (Value& value : scalars) {
        const Value word = to_word(b, value);
        value = word == value ? function(word) : to_boolean(b, function(word));
    }
    return scalars;
}

Value all_equal(Translation& t, Id source) {
    Builder& b = t.build;
    const Op test = is_float(t.type_of(source).leaf().scalar) ? Op::feq : Op::ieq;
    Value same = b.boolean(true);
    for (Number own : numbers_of(t, source)) {
        own.low = to_word(b, own.low);
        Number first = from_first_lane(b, own.low);
        if (own.is_wide())
            first.high = from_first_lane(b, own.top());
        same = b(Op::band, same, Calculator(b)(test, own, first).low);
    }
    return all(b, same);
}

// A lane read serves one lane number, so this is a waterfall: each trip serves the lanes that want the same one as the
// first. It reads a whole-wave copy, since the lanes that have left the loop may have used their registers again.
Value shuffle(Translation& t, Value word, Value lane) {
    Builder& b = t.build;
    const Value whole = b(Op::set_inactive, word, b.word(0));
    const Temporary result(t.shader, ir::Type::word);
    t.build_loop(ir::Hint::keep, [&] {
        const Value served = b(Op::read_first_lane, lane);
        result.store(b, b(Op::read_lane, whole, served));
        t.build_if(b(Op::ieq, served, lane), [&] { b.insert({.op = Op::break_}); });
    });
    return result.load(b);
}

Scalars swizzled(Builder& b, const Scalars& values, Op op, uint32_t pattern) {
    return wordwise(b, values,
                    [&](Value word) { return b.compute({.op = op, .operands = {word}, .offset = pattern}); });
}

// `towards` makes the lane to read of a lane's own number and the amount.
Scalars shuffle(Translation& t, std::span<const Id> operands, std::optional<Op> towards) {
    Builder& b = t.build;
    const Value amount = t.scalar(operands[1]);
    if (const auto flip = t.shader.values.constant_bits(amount); towards == Op::ixor && flip && *flip < 32)
        return swizzled(b, t.value(operands[0]), Op::swizzle, ir::lane_swizzle(~0U, 0, *flip));
    const Value lane = towards ? b(*towards, b(Op::lane_id), amount) : amount;
    return wordwise(b, t.value(operands[0]), [&](Value word) { return shuffle(t, word, lane); });
}

Scalars quad_broadcast(Translation& t, std::span<const Id> operands) {
    return wordwise(t.build, t.value(operands[0]), [&](Value word) {
        Scalars corners;
        for (uint32_t lane = 0; lane < 4; ++lane)
            corners.push_back(swizzled(t.build, {word}, Op::quad_swizzle, ir::quad_swizzle(lane, lane, lane, lane))[0]);
        return pick(t.build, corners, t.scalar(operands[1]));
    });
}

// The directions are across, down and diagonally.
Scalars quad_swap(Translation& t, std::span<const Id> operands) {
    const uint32_t flip = t.constant(operands[1]) % 3 + 1;
    return swizzled(t.build, t.value(operands[0]), Op::quad_swizzle,
                    ir::quad_swizzle(flip, 1 ^ flip, 2 ^ flip, 3 ^ flip));
}

Scalars combine(Translation& t, Reduction reduction, const Instruction& in) {
    Builder& b = t.build;
    const std::span operands = in.operands.subspan(1);
    const uint32_t operation = operands[0];
    if (operation > spv::GroupOperationClusteredReduce)
        t.refuse("partitioned subgroup operations are not supported");
    const uint32_t cluster = operation == spv::GroupOperationClusteredReduce ? t.constant(operands[2]) : wave_size;
    const bool scans = operation == spv::GroupOperationInclusiveScan || operation == spv::GroupOperationExclusiveScan;
    const Type& type = t.type(in.type);
    Numbers numbers = numbers_of(t, operands[1], reading_of(in.op));
    for (Number& x : numbers) {
        x.low = to_word(b, x.low);
        if (has_helpers(b))
            x = Calculator(b)(Op::select, b(Op::is_helper), reduction.identity, x);
        x = scans ? scan(b, reduction, x, operation == spv::GroupOperationInclusiveScan)
                  : reduce(b, reduction, x, cluster);
        x.low = type.leaf().is_boolean() ? to_boolean(b, x.low) : x.low;
    }
    return words_of(t, type, numbers);
}

std::optional<Value> vote_or_count(Translation& t, spv::Op op, std::span<const Id> x) {
    Builder& b = t.build;
    switch (op) {
    case spv::OpGroupNonUniformElect: return b(Op::ieq, first_lane(b), b(Op::lane_id));
    case spv::OpSubgroupAllKHR:
    case spv::OpGroupNonUniformAll: return all(b, t.scalar(x[0]));
    case spv::OpSubgroupAnyKHR:
    case spv::OpGroupNonUniformAny: return any(b, t.scalar(x[0]));
    case spv::OpSubgroupAllEqualKHR:
    case spv::OpGroupNonUniformAllEqual: return all_equal(t, x[0]);
    case spv::OpGroupNonUniformInverseBallot: return b(Op::in_mask, t.value(x[0]).at(0), t.value(x[0]).at(1));
    case spv::OpGroupNonUniformBallotBitExtract: return bit_at(b, t.value(x[0]), t.scalar(x[1]));
    case spv::OpGroupNonUniformBallotBitCount: return count_bits(b, x[0], t.value(x[1]));
    case spv::OpGroupNonUniformBallotFindLSB: return lowest_lane(b, t.value(x[0]));
    case spv::OpGroupNonUniformBallotFindMSB: return highest_lane(b, t.value(x[0]));
    default: return std::nullopt;
    }
}

std::optional<Scalars> compute(Translation& t, const Instruction& in, std::span<const Id> x) {
    Builder& b = t.build;
    const spv::Op op = in.op;
    switch (op) {
    case spv::OpSubgroupBallotKHR:
    case spv::OpGroupNonUniformBallot: return ballot(b, t.scalar(x[0]));
    case spv::OpSubgroupFirstInvocationKHR:
    case spv::OpGroupNonUniformBroadcastFirst:
        return wordwise(b, t.value(x[0]), [&](Value word) { return from_first_lane(b, word); });
    case spv::OpSubgroupReadInvocationKHR:
    case spv::OpGroupNonUniformBroadcast:
        return wordwise(b, t.value(x[0]), [&](Value word) { return b(Op::read_lane, word, t.scalar(x[1])); });
    case spv::OpGroupNonUniformShuffle: return shuffle(t, x, std::nullopt);
    case spv::OpGroupNonUniformShuffleXor: return shuffle(t, x, Op::ixor);
    case spv::OpGroupNonUniformShuffleUp: return shuffle(t, x, Op::isub);
    case spv::OpGroupNonUniformShuffleDown: return shuffle(t, x, Op::iadd);
    case spv::OpGroupNonUniformQuadBroadcast: return quad_broadcast(t, x);
    case spv::OpGroupNonUniformQuadSwap: return quad_swap(t, x);
    default: break;
    }

    const std::optional<Value> scalar = vote_or_count(t, op, x);
    return scalar ? std::optional(words_of(t, t.type(in.type), Numbers{*scalar})) : std::nullopt;
}

}

bool translate_subgroup(Translation& t, const Instruction& in) {
    // The core instructions start with a scope, which the KHR ones lack.
    const bool has_scope = in.op >= spv::OpGroupNonUniformElect && in.op <= spv::OpGroupNonUniformQuadSwap;
    if (has_scope && t.constant(in[0]) != spv::ScopeSubgroup)
        t.refuse("{} across more than a subgroup is not supported", spelling(in.op));
    const std::optional<Reduction> reduction = reduction_of(t, in);
    if (!t.define_if(in,
                     reduction ? combine(t, *reduction, in) : compute(t, in, in.operands.subspan(has_scope ? 1 : 0))))
        return false;
    if (!t.shader.first_lane_operation)
        t.shader.first_lane_operation = {spelling(in.op), t.build.line};
    return true;
}

}
