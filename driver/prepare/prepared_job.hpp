#pragma once

#include "driver/job/job.hpp"
#include "simulator/simulator.hpp"

#include <map>

namespace lanewise::driver {

inline constexpr uint64_t max_job_bytes = uint64_t{4} << 30; // all of a job's buffers together

struct Buffer {
    std::string name;
    uint64_t address = 0;
    uint64_t size = 0;
    std::optional<NumberType> type; // as the job gave it
    std::optional<Field> layout;    // of the first block that it is bound to
    bool written = true;            // as far as anything tells
    bool is_from_file = false;
    std::optional<sim::Image> image; // if it holds one
    bool is_big_endian = false;      // each number of its type
    std::optional<ArrayInfo> array;  // that its contents came from
};

// As ElementFormat::byte_swap.
inline uint8_t byte_swap_for(const Buffer& buffer) {
    return buffer.is_big_endian ? uint8_t(buffer.type.value().bytes - 1) : 0;
}

// An expectation that was not met.
struct Failure {
    static constexpr size_t most_differences = 8;

    struct Difference {
        std::string place; // such as "particles[3].mass"
        std::string expected;
        std::string actual;
        std::optional<uint64_t> address; // if it is in memory
    };

    Location where;
    std::string message;
    std::vector<Difference> differences; // the first few
};

// A step that is ready to run. It keeps all that it changes in `memory`.
class Command {
public:
    struct Outcome {
        std::vector<sim::Result> results; // one for each program
        size_t checks = 0;                // the expectations that it checked itself
        std::vector<Failure> failures;
    };

    virtual ~Command() = default;

    // One for each of the step's shaders.
    virtual std::vector<std::shared_ptr<const Program>> programs() const = 0;

    virtual Outcome run(sim::Memory& memory, const sim::Options& options) const = 0;
};

struct PreparedStep {
    Location where;
    std::shared_ptr<const Command> command;
    std::vector<Expectation> expectations;
};

// A job with its shaders compiled and its data in place. It can be run any number of times, on copies of `memory`.
struct PreparedJob {
    Job job;
    Target target = default_target();
    sim::Memory memory;
    Api api = Api::vulkan;                        // that its draws follow
    std::vector<Buffer> buffers;                  // the images come last
    std::map<std::string, sim::Sampler> samplers; // each image has one of its own name
    std::string picture;                          // the image that the last step to write any wrote first
    std::vector<PreparedStep> steps;
    std::vector<Expectation> expectations; // after the last step
    std::vector<std::string> inputs;       // every file that was read
    Seconds seconds;

    // Throws an InputError at `where` if there is none.
    const Buffer& buffer(std::string_view name, const Location& where = {}) const;

    void note_drawn(uint64_t image_address);
};

// What the command line adds to a job, or overrides.
struct PrepareOptions {
    std::optional<Target> target;
    compiler::FrontendOptions frontend;
    compiler::Options compiler; // its target is ignored
    std::vector<Node::Entry> uniforms;
    std::vector<Node::Entry> images; // each is a file for the image of that name
    std::optional<Extent> size;      // of a bare shader's picture
    std::string output;              // for the job's picture
    std::string output_folder;       // for what the job saves, instead of its own
};

PreparedJob prepare(Job job, const PrepareOptions& options = {});

// Loads a job first.
PreparedJob prepare_file(const std::string& path, const PrepareOptions& options = {});

}
