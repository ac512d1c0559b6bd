#include "compiler/frontend/math/packing.hpp"

namespace lanewise::compiler::spirv {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

float largest_field(FieldFormat format, uint32_t width) {
    return static_cast<float>((1U << (format == FieldFormat::snorm ? width - 1 : width)) - 1);
}

Value to_field(Real x, FieldFormat format, uint32_t width) {
    if (format == FieldFormat::half)
        return x.apply(Op::f2half);
    const Real scaled = round_even(clamp(x, format == FieldFormat::snorm ? -1 : 0, 1) * largest_field(format, width));
    if (format == FieldFormat::unorm)
        return scaled.apply(Op::f2u);
    return scaled.apply(Op::f2i).apply(Op::iand, x.builder().word((1U << width) - 1));
}

}

Reals pack(const Reals& components, FieldFormat format) {
    Builder& b = components[0].builder();
    const auto width = static_cast<uint32_t>(32 / components.size());
    Value word = to_field(components[0], format, width);
    for (uint32_t i = 1; i < components.size(); ++i)
        word = b(Op::ior, word, b(Op::shl, to_field(components[i], format, width), b.word(i * width)));
    return {Real(b, word)};
}

Reals unpack(Real word, FieldFormat format, uint32_t width) {
    Builder& b = word.builder();
    const float step = 1 / largest_field(format, width);
    Reals components;
    for (uint32_t offset = 0; offset < 32; offset += width) {
        const Real field =
            word.apply(format == FieldFormat::snorm ? Op::iextract : Op::uextract, b.word(offset), b.word(width));
        components.push_back(format == FieldFormat::half    ? field.apply(Op::half2f)
                             : format == FieldFormat::unorm ? field.apply(Op::u2f) * step
                                                            : max(field.apply(Op::i2f) * step, word.constant(-1)));
    }
    return components;
}

}
