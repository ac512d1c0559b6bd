// Refuses, by name and before any code is made, what the target's generation cannot do.
#include "compiler/ir/images.hpp"
#include "compiler/r600/select/selection.hpp"

namespace lanewise::r600::codegen {
namespace {

using ir::Op;

void require_features(Selection& s, const ir::Instruction& each) {
    const ShaderInterface& interface = s.shader.interface;
    s.line = each.line;
    const bool has_block = each.op == Op::buffer_size ||
                           (is_access(each.op) && has(each.op, ir::trait::has_slot) && !is_variable_access(each.op));
    if (has_block && interface.blocks[each.slot].kind == Block::Kind::storage)
        s.require(Feature::storage_buffers);
    if (each.op == Op::derivative && ir::Derivative(each.slot) >= ir::Derivative::x_fine) {
        const ir::Instruction* input = s.match(each.operands[0], Op::pixel_input);
        s.require(input != nullptr && values_in(PixelInput(input->slot)) == 2 ? Feature::moved_interpolation
                                                                              : Feature::fine_derivatives);
    }
    if (each.op == Op::gather)
        s.require(Feature::gathers);
    if (!is_image_operation(each.op))
        return;
    const ImageBinding& image = interface.images[each.slot];
    if (image.kind == ImageBinding::Kind::storage)
        s.require(Feature::storage_images);
    if (image.dimension == ImageBinding::Dimension::cube && image.arrayed)
        s.require(Feature::cube_arrays);
}

}

void refuse_what_is_lacking(Selection& s) {
    if (s.shader.stage == Stage::compute)
        s.require(Feature::compute);
    for_each_instruction(s.shader.body, [&](const ir::Instruction& each) { require_features(s, each); });
    s.line = {};
    const ShaderInterface& interface = s.shader.interface;
    const size_t vertex_inputs = s.shader.stage == Stage::vertex ? interface.inputs.size() : 0;
    if (abi::vertex_resource(interface, unsigned(vertex_inputs)) > abi::max_resources)
        s.refuse(std::format("a shader can have at most {} blocks, images and vertex inputs on this target",
                             abi::max_resources));
    if (const auto& operation = s.shader.first_lane_operation) {
        s.line = operation->second;
        throw MissingFeature({s.shader.files.at(s.line.file), s.line.line},
                             "the subgroup operation {} is not supported on this target, whose lanes cannot read one "
                             "another's registers; tahiti has it",
                             operation->first);
    }
}

}
