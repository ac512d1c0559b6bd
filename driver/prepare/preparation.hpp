#pragma once

#include "driver/prepare/prepared_job.hpp"
#include "driver/prepare/uniforms.hpp"

#include <map>

namespace lanewise::driver {

// Where a block's data lies.
struct BlockPlace {
    uint64_t address = 0;
    uint64_t size = 0;
};

// What a compiled shader is given, by the slots of its interface.
struct ShaderResources {
    std::vector<BlockPlace> blocks;
    std::vector<SampledImage> images;
    std::vector<sim::BoundBuffer> vertex_inputs;
};

// Turns a Job into a PreparedJob. The public part is what a step's Action may ask for.
class Preparation {
public:
    Preparation(Job job, const PrepareOptions& options) : options_(options), result_{std::move(job)} {}

    PreparedJob run();

    PreparedJob& result() { return result_; }
    const Job& job() const { return result_.job; }

    // `shader` counts the step's shaders.
    std::shared_ptr<const Program> program(size_t step, size_t shader) const { return uses_[step][shader].program; }

    // A program that is machine code, with its code and data in memory. Steps share that copy.
    std::shared_ptr<const Program> loaded_program(size_t step, std::optional<uint64_t> address, size_t shader = 0);

    // A compiled shader's blocks and images. This puts the step's uniforms in memory.
    ShaderResources place_resources(size_t step, size_t shader);

    uint64_t add_memory(const std::string& name, std::string bytes, const Location& where,
                        std::optional<uint64_t> address = {});

    // Whether any step's code takes its buffers by other means than blocks.
    bool has_bare_code() const;
    bool has_kernels() const;

private:
    // One shader in one step.
    struct Use {
        std::shared_ptr<const Program> program;
        Bindings bindings;
        std::optional<UniformPacker> uniforms;

        const ShaderInterface& interface() const;
    };

    std::shared_ptr<const Program> load(const ShaderSpec& shader);
    void load_shaders();
    void choose_api();
    void bind(size_t step, size_t shader);
    bool is_named_by_a_step(const std::string& name) const;
    void refuse_unbound_buffers() const;
    void place_buffers();
    void place(BufferSpec& spec, Buffer& buffer);
    const ImageBinding* declaration_of(const ImageSpec& spec) const;
    void place_images();
    std::optional<uint64_t> low_address_for(uint64_t bytes, const Location& where);
    void count_bytes(uint64_t bytes, const Location& where);
    void pack_uniforms();
    void pack_words(size_t step, std::span<const UniformWords> uniforms);
    BlockPlace place_of(const Use& use, size_t slot, const Location& where);
    void add_step(size_t index);
    void read_expectations(const Node& expect, std::vector<Expectation>& expectations);

    const PrepareOptions& options_;
    PreparedJob result_;
    std::map<std::vector<std::string>, std::shared_ptr<const Program>> programs_;
    std::map<std::pair<const Program*, std::optional<uint64_t>>, std::shared_ptr<const Program>> loaded_;
    std::vector<std::vector<Use>> uses_; // by step
    uint64_t total_bytes_ = 0;
};

}
