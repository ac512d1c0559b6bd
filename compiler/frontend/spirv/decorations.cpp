#include "compiler/frontend/spirv/decorations.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

constexpr spv::Decoration implemented_decorations[] = {
    // Layout and binding.
    spv::DecorationBlock,
    spv::DecorationBufferBlock,
    spv::DecorationRowMajor,
    spv::DecorationColMajor,
    spv::DecorationArrayStride,
    spv::DecorationMatrixStride,
    spv::DecorationOffset,
    spv::DecorationGLSLShared,
    spv::DecorationGLSLPacked,
    spv::DecorationBinding,
    spv::DecorationDescriptorSet,
    spv::DecorationSpecId,
    // Stage inputs and outputs.
    spv::DecorationBuiltIn,
    spv::DecorationLocation,
    spv::DecorationComponent,
    spv::DecorationIndex,
    spv::DecorationFlat,
    spv::DecorationNoPerspective,
    spv::DecorationUserSemantic,
    // Memory.
    spv::DecorationCoherent,
    spv::DecorationVolatile,
    // Arithmetic.
    spv::DecorationInvariant,
    spv::DecorationNoContraction,
    spv::DecorationFPRoundingMode,
};

constexpr spv::Decoration ignorable_decorations[] = {
    // These permit an optimization.
    spv::DecorationRelaxedPrecision,
    spv::DecorationRestrict,
    spv::DecorationNonWritable,
    spv::DecorationNonReadable,
    spv::DecorationUniform,
    spv::DecorationUniformId,
    spv::DecorationNoSignedWrap,
    spv::DecorationNoUnsignedWrap,
    // These forbid an assumption that is never made: aliasing follows from the job's bindings, and uniformity from
    // divergence analysis.
    spv::DecorationAliased,
    spv::DecorationNonUniform,
    // A pixel has one sample, at its center.
    spv::DecorationCentroid,
    spv::DecorationSample,
    // Reflection data. A job binds an input attachment as it does any image.
    spv::DecorationInputAttachmentIndex,
    spv::DecorationCounterBuffer,
    spv::DecorationUserTypeGOOGLE,
};

}

void check_decorations(const Module& module) {
    for (const auto& [decoration, line] : module.used_decorations) {
        if (!std::ranges::contains(implemented_decorations, decoration) &&
            !std::ranges::contains(ignorable_decorations, decoration))
            throw InputError(module.location(line), "the decoration {} is not supported", spelling(decoration));
    }
}

}
