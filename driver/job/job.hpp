#pragma once

#include "driver/data/contents.hpp"
#include "driver/graphics/images.hpp"
#include "driver/shaders/shader.hpp"
#include "simulator/finding.hpp"
#include "support/blame.hpp"

#include <variant>

// A job as its file states it, in whatever format: resources, then steps, then expectations. What needs a shader to be
// understood stays a Node until the job is prepared.
namespace lanewise::driver {

inline constexpr size_t max_steps_in_job = 4096;

struct BufferSpec {
    std::string name;
    Location where;
    std::variant<Node, Contents> contents;
    std::optional<uint32_t> binding;
    uint32_t set = 0;
    std::optional<uint64_t> address;
    Node pointers;           // to write into it
    bool is_storage = false; // its binding is among OpenGL's for storage blocks, where one that has none is at 0
};

struct ImageSpec {
    std::string name;
    Location where;
    std::variant<Node, ImageData> contents;
    std::optional<uint32_t> binding;
    uint32_t set = 0;
};

struct SampledImage {
    sim::Image image;
    sim::Sampler sampler;
};

// One of OpenGL's texture or image units.
struct ImageUnit {
    bool is_storage = false;
    uint32_t number = 0;
    std::string image;
    SampledImage view; // all but its address
};

// A value for a part of a uniform, as OpenGL's glUniform gives it.
struct UniformWords {
    std::string path; // such as "lights[1].colour"
    Location where;
    std::vector<uint32_t> words; // two for a 64-bit number
    uint32_t block = 0;          // its number in an array of blocks
    bool is_optional = false;    // floats, dropped if no shader has it, and fitted to the type that one has
};

// As in OpenGL, an array's name also stands for its first element.
inline bool is_path_of(std::string_view given, std::string_view name) {
    while (name != given && name.ends_with("[0]"))
        name.remove_suffix(3);
    return name == given;
}

// Registers that a job names. What the numbers mean is the machine's business.
struct RegisterName {
    bool is_vector = false;
    uint32_t first = 0;
    uint32_t count = 1;
    bool is_condition_code = false;
};

// How far a number may be from the one that is expected. For integers, it is absolute whatever the unit.
struct Tolerance {
    enum class Unit : uint8_t {
        relative, // times the larger of 1 and the expected magnitude
        absolute,
        ulps, // times the gap from the expected float to the next larger magnitude
    };

    double amount = 0;
    Unit unit = Unit::relative;
};

// The pixels that an expectation of an image is about. Its contents are one texel for all of them, or one for each.
struct PixelArea {
    Extent first{};
    Extent size{1, 1, 1};
    sim::ElementFormat format; // of the contents
    unsigned components = 4;
    std::array<double, 4> tolerances{};
    uint64_t outliers = 0; // how many pixels may differ

    bool fits(const sim::Image& image) const {
        return first[0] + size[0] <= image.size[0] && first[1] + size[1] <= image.size[1] &&
               first[2] + size[2] <= image.size[2];
    }
};

struct Expectation {
    std::string name;
    Location where;
    std::optional<RegisterName> registers; // or else `name` is a buffer's
    Contents contents;
    uint64_t start = 0; // in bytes
    std::optional<Tolerance> tolerance;
    unsigned lanes = 0; // of the wave whose registers these are
    std::optional<PixelArea> pixels;
};

class Command;
class Preparation;
struct PreparedJob;

// What a step does with its shaders, such as a dispatch.
class Action {
public:
    virtual ~Action() = default;

    // Called for each step in turn, once all shaders are compiled and all buffers are in place.
    virtual std::shared_ptr<const Command> prepare(Preparation& preparation, size_t step) const = 0;

    // The buffers and images that it uses itself, rather than through a shader's blocks.
    virtual std::vector<std::string> resources_named() const { return {}; }
    virtual std::vector<UniformWords> implied_uniforms(const PreparedJob& /*job*/) const { return {}; }
    virtual bool draws() const { return false; }
};

struct Step {
    Location where;
    std::vector<ShaderSpec> shaders;
    std::vector<Node::Entry> uniforms; // for all of them; a later entry overrides an earlier one
    std::vector<UniformWords> uniform_words;
    Node bind; // from a name in a shader to one of the job's buffers, images or samplers
    std::vector<ImageUnit> units;
    std::shared_ptr<const Action> action;

    // Both are checked right after the step.
    Node expect;
    std::vector<Expectation> expectations;
    bool is_meant_to_fail = false;
};

struct StatisticBound {
    std::string name;
    Location where;
    std::optional<double> min;
    std::optional<double> max;
};

struct Output {
    std::string buffer;
    Location where;
    std::string path;
};

struct Job {
    std::string path;
    bool is_bare = false;             // just a shader, whose buffers start as zeros
    bool zeroes_uniforms = false;     // one with no value is zero, rather than an error
    bool has_spare_resources = false; // a buffer or uniform that no shader knows is not an error
    bool has_units = false;           // its images are bound through units, not by name
    std::optional<Target> target;
    std::optional<Api> api;
    std::vector<BufferSpec> buffers;
    std::vector<ImageSpec> images;
    Node samplers;
    Node machine; // changes to the chip, or the path of a file of them
    std::vector<Step> steps;
    Node expect;
    std::vector<sim::Rule> expected_findings;
    Location expected_findings_where;
    std::vector<StatisticBound> bounds;
    std::vector<Output> outputs;
};

// A test asks for something that its target lacks. `lanewise test` counts it as skipped.
class Skipped : public InputError {
public:
    using InputError::InputError;
};

// An axis that is left out has the least value.
Extent read_extent(const Node& node, uint32_t max, uint32_t least = 1);
sim::Rule read_rule(std::string_view name, const Location& where);

}
