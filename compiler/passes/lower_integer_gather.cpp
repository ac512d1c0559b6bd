// Works around an erratum of both machines. A gather should select the four texels of a bilinear filter, but for an
// integer format the texture unit forces point sampling, which leaves out the filter's shift by half a texel. This pass
// subtracts that half texel from the coordinates, as Mesa does.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {
namespace {

void shift_coordinates(Builder& b, Instruction& gather, const ImageBinding& image) {
    const bool is_normalized = image.dimension != ImageBinding::Dimension::rectangle;
    const Values size =
        is_normalized ? b.compute_all({.op = Op::image_size, .operands = {b.word(0)}, .slot = gather.slot}) : Values{};
    for (unsigned axis = 0; axis < 2; ++axis) {
        const Value texel_size = is_normalized ? b(Op::frcp, b(Op::u2f, size[axis])) : b.real(1);
        gather.operands[axis] = b(Op::fadd, gather.operands[axis], b(Op::fmul, texel_size, b.real(-0.5F)));
    }
}

}

bool lower_integer_gather(Shader& shader) {
    const auto is_integer = [](const ImageBinding& image) { return image.type != ScalarType::f32; };
    if (std::ranges::none_of(shader.interface.images, is_integer))
        return false;
    return edit_instructions(shader, [&](Builder& b, Instruction& instruction) {
        if (instruction.op != Op::gather || !is_integer(shader.interface.images[instruction.slot]))
            return false;
        shift_coordinates(b, instruction, shader.interface.images[instruction.slot]);
        return true;
    });
}

}
