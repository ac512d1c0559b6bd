#pragma once

#include "isa/program.hpp"
#include "simulator/finding.hpp"
#include "simulator/graphics/image.hpp"
#include "simulator/memory.hpp"

#include <functional>

// Runs machine code over a grid of workgroups. Nothing here depends on which machine the code is for.
namespace lanewise::sim {

namespace timing {
class Timer;
}

class AccessWatcher;

inline constexpr uint32_t max_group_size = 1024;
inline constexpr uint32_t max_lds_bytes = 32 << 10;
inline constexpr uint32_t max_scratch_bytes = 128 << 10; // for each lane

// One vector register: a value for each lane.
struct alignas(64) Row : std::array<uint32_t, wave_size> {};

// What a scalar register holds at a wave's start.
struct ScalarStart {
    enum class Source : uint8_t {
        constant,
        group_id_x,
        group_id_y,
        group_id_z,
        scratch_offset, // from Memory::scratch_address to this wave's part
        group_info,     // TG_SIZE: the wave count in bits 5:0, the wave index in 11:6, and bit 31 in wave 0
        primitive_mask, // a pixel wave's: what M0 has to hold for interpolation
    };

    uint32_t index = 0; // as instructions encode it, so VCC, M0 and EXEC can be set too
    uint32_t value = 0; // of a constant
    Source source = Source::constant;
};

struct VectorStart {
    uint32_t index = 0;           // on R600, four times the GPR's number plus the channel
    std::vector<uint32_t> values; // for the workgroup's invocations in order, repeated if there are fewer
};

// R600 keeps what SI has in descriptors in numbered slots of the chip's own state.
struct BoundBuffer {
    uint32_t slot = 0;
    uint64_t address = 0; // a multiple of 4. The range may span several of Memory's buffers
    uint32_t bytes = 0;   // the range check's limit
    uint32_t stride = 1;  // the bytes that a fetch's index counts
    ElementFormat format; // for typed stores, and for fetches that leave the format to the resource
};

struct BoundImage {
    uint32_t slot = 0;
    Image image;
};

struct BoundSampler {
    uint32_t slot = 0;
    Sampler sampler;
};

// On SI, v0 to v2 start as the local id and EXEC as the launched lanes. On R600, R0.xyz start as the local id and
// R1.xyz as the group id. Every other register that is not set here is undefined, and starts as zero.
struct Launch {
    Extent groups{1, 1, 1};
    Extent group_size{wave_size, 1, 1};
    std::vector<ScalarStart> scalars;
    std::vector<VectorStart> vectors;
    std::optional<bool> scc;
    std::string lds; // what each workgroup's shared memory starts with; zeros follow

    // OpenCL stores a vector of three as one of four, so the end of a wide store may be undefined.
    bool stores_padding = false;

    // R600's. The simulator itself provides the resources that return what atomics found (isa/r600/abi.hpp).
    std::vector<BoundBuffer> fetch_resources;
    std::vector<BoundBuffer> rats;
    std::vector<BoundBuffer> constant_banks;
    std::vector<BoundImage> textures;   // these share their numbers with the fetch resources
    std::vector<BoundImage> image_rats; // and these with the other RATs
    std::vector<BoundSampler> samplers;

    uint64_t group_count() const { return uint64_t{groups[0]} * groups[1] * groups[2]; }
    uint32_t invocations_per_group() const { return group_size[0] * group_size[1] * group_size[2]; }
    uint32_t waves_per_group() const { return (invocations_per_group() + wave_size - 1) / wave_size; }
    bool is_one_wave() const { return group_count() == 1 && waves_per_group() == 1; }
};

// What stops a wave (illegal-instruction, runaway) and an access in no buffer are reported at every level.
enum class CheckLevel : uint8_t { none, standard, all };

// The host instructions that lane loops use. All give the same bits.
enum class VectorPath : uint8_t { portable, avx2, avx512 };

std::vector<VectorPath> supported_vector_paths(); // the fastest is last
std::string_view name_of(VectorPath path);

// The waves whose every instruction is described in text.
struct WaveLog {
    struct Choice {
        Extent workgroup{};
        std::optional<uint32_t> wave; // all of them, if none
    };

    std::vector<Choice> choices;
    std::function<void(std::string_view)> print;
};

struct Options {
    CheckLevel check = CheckLevel::standard;
    std::vector<Rule> allowed;        // not reported, unless they stop a wave
    uint64_t max_steps = 100'000'000; // for each wave
    unsigned threads = 0;             // 0 for one on each core
    std::optional<VectorPath> vector_path;

    // Called on the caller's thread every few milliseconds of a long run. Returning false cancels the run.
    std::function<bool(uint64_t groups_done, uint64_t groups)> progress;

    // If there is one, it works out what the run would take on its chip. Only one thread then runs.
    timing::Timer* timer = nullptr;
    AccessWatcher* watcher = nullptr; // a debugger's, in a run that is not timed

    WaveLog log; // only one thread runs if it has choices

    bool reports(Rule rule) const;
    unsigned thread_count() const; // at least 1
    bool watches_accesses() const { return timer || watcher; }
};

// Throws an InputError if the options ask for one that this host lacks.
VectorPath chosen_vector_path(const Options& options);

enum class Fidelity : uint8_t {
    results,    // leaves out work that can change no result or finding
    every_step, // keeps every register and the wait counters true after each instruction, for a debugger to show
};

struct Statistics {
    uint64_t waves = 0;
    uint64_t instructions = 0; // each counts once for a wave
    uint64_t vector_instructions = 0;
    uint64_t active_lanes = 0; // summed over the vector instructions

    double lane_use() const {
        return vector_instructions == 0 ? 1 : double(active_lanes) / double(vector_instructions * wave_size);
    }

    Statistics& operator+=(const Statistics& other);
    bool operator==(const Statistics&) const = default;
};

struct Registers {
    std::vector<uint32_t> scalars; // indexed as ScalarStart::index
    std::vector<Row> vectors;      // indexed as VectorStart::index
    bool scc = false;

    bool operator==(const Registers&) const = default;
};

enum class Ending : uint8_t {
    finished,
    stopped, // by a finding that a wave cannot go on from. The buffers hold partial results
    cancelled,
};

// Which instructions some wave has executed.
struct Coverage {
    std::vector<uint32_t> addresses; // of all that a wave could reach
    std::vector<bool> executed;

    // For the same program. Either may be empty.
    Coverage& operator|=(const Coverage& other);
    bool operator==(const Coverage&) const = default;
};

struct Result {
    Ending ending = Ending::finished;
    Statistics statistics;
    std::vector<Finding> findings;
    std::optional<Registers> registers; // the final ones, if the launch is a single wave
    VectorPath vector_path = VectorPath::portable;
    Coverage coverage; // if the run finished

    bool operator==(const Result&) const = default;
};

// A limit that the program's header leaves unset is the most that the hardware has. Throws an InputError for a launch
// past the hardware's limits, and when a wave reaches an instruction that is not simulated.
Result simulate(const Program& program, const Launch& launch, Memory& memory, const Options& options = {});

}
