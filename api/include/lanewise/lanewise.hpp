#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Lanewise as a library: compile or assemble code, run it, step through it, and read what it did. docs/library.md is
// the guide. This is the only header that is installed, and the only one that keeps working from release to release.
namespace lanewise::api {

// The input cannot be used. what() is the message that the `lanewise` command would print.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    std::string file;
    unsigned line = 0; // from 1, or 0 if it is not known
    unsigned column = 0;
};

// A hardware rule that the code breaks.
struct Finding {
    std::string rule; // such as "missing-wait"
    bool is_error = true;
    std::string message;
    std::string fix;
    std::string file;
    unsigned line = 0;
    uint32_t pc = 0; // in bytes
    std::array<uint32_t, 3> workgroup{};
    uint32_t wave = 0;
    uint64_t lanes = 0;
};

struct CompileOptions {
    std::string target = "tahiti";
    std::string entry = {};
    std::vector<std::string> defines = {}; // NAME or NAME=VALUE
    std::vector<std::string> include_folders = {};
    std::map<std::string, std::string> constants = {}; // specialisation constants, by name or id
    bool optimise = true;
    std::vector<std::string> without = {}; // passes to skip
};

// Machine code for one chip. Copies are cheap, and it never changes.
class Code {
public:
    // GLSL, HLSL, SPIR-V or OpenCL C, going by the ending of `name`. Includes are looked for beside that name.
    static Code compile(std::string_view source, const std::string& name, const CompileOptions& options = {});
    static Code assemble(std::string_view text, std::string_view target = "tahiti");
    static Code from_words(std::span<const uint32_t> words, std::string_view target = "tahiti");
    static Code from_object(std::string_view elf);
    static Code load(const std::string& path, const CompileOptions& options = {}); // a file of any of those kinds

    std::string_view target() const;
    std::span<const uint32_t> words() const;
    std::string assembly() const;
    std::string object() const;

    // The rules that it breaks on any path, whatever the data.
    std::vector<Finding> check() const;

    struct State;

private:
    friend class Job;
    explicit Code(State state);
    std::shared_ptr<const State> state_;
};

// Bytes, as numbers or structures.
template <class T>
    requires std::is_trivially_copyable_v<T>
std::vector<T> values_of(std::string_view bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    return values;
}

struct RunOptions {
    bool checks = true;
    bool warnings_are_errors = false;
    bool timing = false;              // adds figures such as "cycles"
    uint64_t max_steps = 100'000'000; // for each wave
    unsigned threads = 0;             // 0 for one on each core
};

class Result {
public:
    bool passed = false; // no finding is an error, and the job's expectations are met
    std::string report;  // as `lanewise run` prints it
    std::vector<Finding> findings;
    std::map<std::string, double> figures; // those that `expect_stats` can bound

    // Of a buffer or an image. The view lasts as long as this result.
    std::string_view bytes(std::string_view name) const;

    template <class T>
    std::vector<T> buffer(std::string_view name) const {
        return values_of<T>(bytes(name));
    }

    struct State;

private:
    friend class Job;
    std::shared_ptr<const State> state_;
};

// One workgroup, stopped between two instructions. Its waves take turns, as they do in a run.
class Workgroup {
public:
    Workgroup(Workgroup&&) noexcept;
    Workgroup& operator=(Workgroup&&) noexcept;
    ~Workgroup();

    // Executes instructions, of which an R600 group is one. Returns whether any are left.
    bool step(uint64_t count = 1);
    void finish();
    bool is_running() const;

    uint32_t wave_count() const;
    uint32_t current_wave() const; // the one that executes next

    // Of the wave's next instruction: its address in bytes, and its line of source or 0.
    uint32_t pc(uint32_t wave = 0) const;
    unsigned line(uint32_t wave = 0) const;
    uint64_t exec(uint32_t wave = 0) const; // the active lanes

    // Registers as a job names them: "s4", "s[0:3]", "vcc", "scc", "v2", "v[2:3]" or "R3.x". A vector register gives
    // 64 values, and a range of them comes lane after lane.
    template <class T = uint32_t>
    std::vector<T> registers(std::string_view name, uint32_t wave = 0) const {
        return values_of<T>(register_bytes(name, wave));
    }

    template <class T>
    std::vector<T> buffer(std::string_view name) const {
        return values_of<T>(bytes(name));
    }

    std::string_view bytes(std::string_view name) const;
    std::string_view lds() const;
    const std::vector<Finding>& findings() const; // so far

    struct State;

private:
    friend class Job;
    explicit Workgroup(std::unique_ptr<State> state);
    std::string register_bytes(std::string_view name, uint32_t wave) const;
    std::unique_ptr<State> state_;
};

// Code with its data. Each run starts afresh, and several threads may run one job at once.
class Job {
public:
    // `settings` is YAML with any keys of a job file but `shader`, such as "{group_size: 4, registers: {s0: 7}}".
    explicit Job(const Code& code, std::string_view settings = "");

    // A job file, a piglit test or a bare shader. A target overrides the job's own.
    static Job open(const std::string& path, std::string_view target = "");

    // Adds a buffer, or replaces its contents.
    template <std::ranges::contiguous_range Values>
        requires std::is_trivially_copyable_v<std::ranges::range_value_t<Values>>
    Job& buffer(const std::string& name, const Values& values) {
        using T = std::ranges::range_value_t<Values>;
        const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
        return set_buffer(name, std::as_bytes(std::span(values)),
                          std::is_arithmetic_v<T> ? kind + std::to_string(8 * sizeof(T)) : "u8");
    }

    Job& uniform(const std::string& name, double value);
    Job& uniform(const std::string& name, const std::vector<double>& vector);
    Job& groups(uint32_t x, uint32_t y = 1, uint32_t z = 1);

    Result run(const RunOptions& options = {}) const;

    // One workgroup of the first dispatch, before its first instruction. No other workgroup runs.
    Workgroup start(std::array<uint32_t, 3> workgroup = {}, const RunOptions& options = {}) const;

    struct State;

private:
    explicit Job(State state);
    Job& set_buffer(const std::string& name, std::span<const std::byte> bytes, const std::string& type);
    State& own_state();
    std::shared_ptr<State> state_;
};

}
