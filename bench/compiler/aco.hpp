#pragma once

#include "isa/interface.hpp"

#include <vulkan/vulkan.h>

#include <map>
#include <span>

namespace lanewise::bench {

// Mesa's ACO, through a RADV device that pretends to be a Tahiti. It needs no GPU.
class Aco {
public:
    struct Result {
        double seconds;                             // from SPIR-V to a pipeline
        std::map<std::string, uint64_t> statistics; // by RADV's names
    };

    Aco();
    ~Aco();
    Aco(const Aco&) = delete;
    Aco& operator=(const Aco&) = delete;

    // For a compute shader whose only resources are buffers of set 0 and push constants.
    Result compile(std::span<const uint32_t> spirv, const ShaderInterface& interface) const;

private:
    std::map<std::string, uint64_t> statistics_of(VkComputePipelineCreateInfo how) const;

    VkInstance instance_{};
    VkDevice device_{};
};

}
