// What only a fragment shader can do: take differences across its quad, and give up its pixel.
#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/interface/varyings.hpp"
#include "compiler/frontend/math/real.hpp"
#include "compiler/frontend/spirv/structure.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace lanewise::compiler::spirv {
namespace {

using ir::Derivative;

// The opcodes go across, down and width for each of: the implementation's choice, fine, coarse.
Value differentiate(ir::Builder& b, spv::Op op, Value value) {
    const uint32_t number = op - spv::OpDPdx;
    const auto along = [&](uint32_t axis) {
        const Derivative first = number / 3 == 1 ? Derivative::x_fine : Derivative::x_coarse;
        return Real(b, b.compute({.op = Op::derivative, .operands = {value}, .slot = uint32_t(first) + axis}));
    };
    if (number % 3 < 2)
        return along(number % 3);
    const Real across = abs(along(0));
    return across + abs(along(1));
}

bool is_interpolation(const Translation& t, const Instruction& in) {
    return in.op == spv::OpExtInst && in[1] >= GLSLstd450InterpolateAtCentroid &&
           in[1] <= GLSLstd450InterpolateAtOffset && t.module.instruction_sets.at(in[0]) == "GLSL.std.450";
}

// With one sample in a pixel, the centroid and the sample are both at the centre.
Scalars interpolate(Translation& t, const Instruction& in) {
    if (in[1] != GLSLstd450InterpolateAtOffset)
        return load(t, t.pointer(in[2]));
    const Numbers offset = numbers_of(t, in[3]);
    return interpolate_at(t, t.pointer(in[2]), offset.at(0).word(), offset.at(1).word());
}

}

bool translate_pixel(Translation& t, const Instruction& in) {
    ir::Builder& b = t.build;
    if (t.shader.stage != Stage::fragment)
        return false;
    if (in.op >= spv::OpDPdx && in.op <= spv::OpFwidthCoarse)
        define_numbers(t, in, componentwise(t, in.operands, Reading::unsigned_integers, [&](const Numbers& x) {
                           return differentiate(b, in.op, x[0].word());
                       }));
    else if (is_interpolation(t, in))
        t.define(in, interpolate(t, in));
    else if (discards(in.op))
        b.insert({.op = Op::discard});
    else if (in.op == spv::OpDemoteToHelperInvocationEXT)
        b.insert({.op = Op::demote, .operands = {b.boolean(true)}});
    else if (in.op == spv::OpIsHelperInvocationEXT)
        t.define(in, {b(Op::is_helper)});
    else
        return false;
    return true;
}

}
