#include "bench/compiler/aco.hpp"

#include "bench/stopwatch.hpp"
#include "support/error.hpp"

#include <cstdlib>

namespace lanewise::bench {
namespace {

void check(VkResult result) {
    if (result < 0)
        throw InputError({}, "RADV gave Vulkan error {}; is mesa-vulkan-drivers installed?", int(result));
}

}

Aco::Aco() {
    setenv("RADV_FORCE_FAMILY", "tahiti", 1);
    setenv("RADV_DEBUG", "nocache", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("VK_LOADER_DRIVERS_SELECT", "radeon*", 1);
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    check(vkCreateInstance(&instance, nullptr, &instance_));
    uint32_t count = 1;
    VkPhysicalDevice chip{};
    check(vkEnumeratePhysicalDevices(instance_, &count, &chip));

    const float priority = 1;
    const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    check(vkCreateDevice(chip, &device, nullptr, &device_));
}

Aco::~Aco() {
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
}

Aco::Result Aco::compile(std::span<const uint32_t> spirv, const ShaderInterface& interface) const {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const Block& block : interface.blocks)
        if (block.kind != Block::Kind::push_constant)
            bindings.push_back({block.binding,
                                block.kind == Block::Kind::storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                                   : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                1, VK_SHADER_STAGE_COMPUTE_BIT});
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = uint32_t(bindings.size()),
                                                   .pBindings = bindings.data()};
    VkDescriptorSetLayout set{};
    check(vkCreateDescriptorSetLayout(device_, &set_info, nullptr, &set));
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .setLayoutCount = 1,
                                                 .pSetLayouts = &set,
                                                 .pushConstantRangeCount = 1,
                                                 .pPushConstantRanges = &constants};
    const VkShaderModuleCreateInfo module_info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    VkComputePipelineCreateInfo how{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                    .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                              .pName = "main"}};
    check(vkCreatePipelineLayout(device_, &layout_info, nullptr, &how.layout));
    check(vkCreateShaderModule(device_, &module_info, nullptr, &how.stage.module));

    VkPipeline pipeline{};
    const Stopwatch stopwatch;
    check(vkCreateComputePipelines(device_, nullptr, 1, &how, nullptr, &pipeline));
    const Result result{stopwatch.seconds(), statistics_of(how)};

    vkDestroyPipeline(device_, pipeline, nullptr);
    vkDestroyShaderModule(device_, how.stage.module, nullptr);
    vkDestroyPipelineLayout(device_, how.layout, nullptr);
    vkDestroyDescriptorSetLayout(device_, set, nullptr);
    return result;
}

// Gathering them takes time, so this compiles again.
std::map<std::string, uint64_t> Aco::statistics_of(VkComputePipelineCreateInfo how) const {
    how.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    VkPipelineExecutableInfoKHR executable{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
    check(vkCreateComputePipelines(device_, nullptr, 1, &how, nullptr, &executable.pipeline));
    const auto ask = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
        vkGetDeviceProcAddr(device_, "vkGetPipelineExecutableStatisticsKHR"));
    uint32_t count = 0;
    check(ask(device_, &executable, &count, nullptr));
    std::vector<VkPipelineExecutableStatisticKHR> rows(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    check(ask(device_, &executable, &count, rows.data()));
    vkDestroyPipeline(device_, executable.pipeline, nullptr);

    std::map<std::string, uint64_t> statistics;
    for (const VkPipelineExecutableStatisticKHR& row : rows)
        statistics[row.name] = row.value.u64;
    return statistics;
}

}
