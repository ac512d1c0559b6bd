#include "compiler/frontend/spirv/capabilities.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

// A capability here may still have instructions that are refused one by one.
constexpr spv::Capability supported_capabilities[] = {
    spv::CapabilityMatrix,
    spv::CapabilityShader,
    spv::CapabilityInt64,
    spv::CapabilityInt16,
    spv::CapabilityInt8,
    spv::CapabilityFloat64,
    spv::CapabilityFloat16,
    spv::CapabilityStorageBuffer16BitAccess,
    spv::CapabilityUniformAndStorageBuffer16BitAccess,
    spv::CapabilityStoragePushConstant16,
    spv::CapabilityStorageInputOutput16,
    spv::CapabilityStorageBuffer8BitAccess,
    spv::CapabilityUniformAndStorageBuffer8BitAccess,
    spv::CapabilityStoragePushConstant8,
    spv::CapabilityAtomicStorage,
    spv::CapabilityAtomicStorageOps,
    spv::CapabilityGroupNonUniform,
    spv::CapabilityGroupNonUniformBallot,
    spv::CapabilitySubgroupBallotKHR,
    spv::CapabilityShaderNonUniform,
    spv::CapabilityUniformBufferArrayDynamicIndexing,
    spv::CapabilityUniformBufferArrayNonUniformIndexing,
    spv::CapabilityStorageBufferArrayDynamicIndexing,
    spv::CapabilityStorageBufferArrayNonUniformIndexing,
    spv::CapabilityVariablePointers,
    spv::CapabilityVariablePointersStorageBuffer,
    spv::CapabilityVulkanMemoryModel,
    spv::CapabilityVulkanMemoryModelDeviceScope,
    spv::CapabilitySampled1D,
    spv::CapabilityImage1D,
    spv::CapabilitySampledRect,
    spv::CapabilityImageRect,
    spv::CapabilitySampledCubeArray,
    spv::CapabilityImageCubeArray,
    spv::CapabilityImageQuery,
    spv::CapabilityImageGatherExtended,
    spv::CapabilityStorageImageExtendedFormats,
    spv::CapabilityStorageImageReadWithoutFormat,
    spv::CapabilityStorageImageWriteWithoutFormat,
    spv::CapabilitySampledImageArrayDynamicIndexing,
    spv::CapabilitySampledImageArrayNonUniformIndexing,
    spv::CapabilityStorageImageArrayDynamicIndexing,
    spv::CapabilityStorageImageArrayNonUniformIndexing,
    spv::CapabilityDerivativeControl,
    spv::CapabilityInterpolationFunction,
    spv::CapabilitySampleRateShading,
    spv::CapabilityClipDistance,
    spv::CapabilityDrawParameters,
    spv::CapabilityDemoteToHelperInvocationEXT,
    spv::CapabilityGroupNonUniformVote,
    spv::CapabilityGroupNonUniformArithmetic,
    spv::CapabilityGroupNonUniformShuffle,
    spv::CapabilityGroupNonUniformShuffleRelative,
    spv::CapabilityGroupNonUniformClustered,
    spv::CapabilityGroupNonUniformQuad,
    spv::CapabilitySubgroupVoteKHR,
    spv::CapabilityGeometry, // for gl_PrimitiveID
    spv::CapabilityMultiViewport,
    spv::CapabilityMultiView,
    spv::CapabilityDeviceGroup,
    spv::CapabilityCullDistance,
    spv::CapabilitySampledBuffer,
    spv::CapabilityImageBuffer,
    spv::CapabilityInputAttachment,
    spv::CapabilityStorageImageMultisample,
    spv::CapabilityImageMSArray,
    spv::CapabilityRuntimeDescriptorArray,
    spv::CapabilityUniformTexelBufferArrayDynamicIndexing,
    spv::CapabilityUniformTexelBufferArrayNonUniformIndexing,
    spv::CapabilityStorageTexelBufferArrayDynamicIndexing,
    spv::CapabilityStorageTexelBufferArrayNonUniformIndexing,
    spv::CapabilityInputAttachmentArrayDynamicIndexing,
    spv::CapabilityInputAttachmentArrayNonUniformIndexing,
    spv::CapabilityMinLod,
    spv::CapabilitySparseResidency,
    spv::CapabilityAtomicFloat32AddEXT,
    spv::CapabilityAtomicFloat32MinMaxEXT,
    spv::CapabilityDotProduct,
    spv::CapabilityDotProductInputAll,
    spv::CapabilityDotProductInput4x8Bit,
    spv::CapabilityDotProductInput4x8BitPacked,
    spv::CapabilityDenormPreserve,
    spv::CapabilityDenormFlushToZero,
    spv::CapabilitySignedZeroInfNanPreserve,
    spv::CapabilityRoundingModeRTE,
};

}

void check_capabilities(const Module& module) {
    for (const Instruction& in : module.capabilities)
        if (const auto capability = static_cast<spv::Capability>(in[0]);
            !std::ranges::contains(supported_capabilities, capability))
            throw InputError(module.location(in.line), "the capability {} is not supported",
                             capability_name(capability));
}

}
