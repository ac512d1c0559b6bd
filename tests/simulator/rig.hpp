#pragma once

#include "simulator/engine/kernel.hpp"
#include "tests/harness/harness.hpp"
#include "tests/simulator/instruction_coverage.hpp"

namespace lanewise::test {

using Words = std::vector<uint32_t>;

// The words f(0) to f(count - 1).
Words tabulate(size_t count, const std::function<uint32_t(uint32_t)>& f);
inline Words per_lane(const std::function<uint32_t(uint32_t)>& f) { return tabulate(wave_size, f); }

// An assembly program with everything that a launch needs. One wave, unless the test changes `launch`.
struct Rig {
    // An instruction that ends the program is added after the text.
    explicit Rig(std::string_view assembly, const Target& target = default_target());

    void set_scalars(unsigned first, const Words& values);
    void set_pair(unsigned first, uint64_t value) { set_scalars(first, {uint32_t(value), uint32_t(value >> 32)}); }
    void set_vector(unsigned index, Words values) { launch.vectors.push_back({index, std::move(values)}); }
    void set_group_id(unsigned index) { launch.scalars.push_back({index, 0, sim::ScalarStart::Source::group_id_x}); }

    // Adds a buffer and puts its raw descriptor in four SGPRs. Returns its address.
    uint64_t bind(unsigned first_sgpr, const Words& contents);

    // Adds a buffer as R600's fetch resource, target and constant bank of that number. Returns its address.
    uint64_t bind_slot(unsigned slot, const Words& contents);

    // Runs on every vector path that the host has, and fails the test unless they all agree.
    void run();

    // The same, and fails the test on any finding.
    void run_clean();

    // For a Runner that shows every step.
    sim::Kernel steppable_kernel();

    // Reading a result counts as checking the instructions that it depends on: see instruction_coverage.hpp.
    uint32_t scalar(unsigned index) const;
    uint64_t pair(unsigned first) const { return scalar(first) | uint64_t{scalar(first + 1)} << 32; }
    bool get_scc() const;
    Words vector(unsigned index) const;
    Words buffer(uint64_t address) const;
    unsigned line_of(uint32_t address) const { return program.debug.location_of(address).line; }

    // The only finding. Any other number of them fails the test.
    const sim::Finding& finding() const;

    Program program;
    sim::Launch launch;
    sim::Memory memory;
    sim::Options options;
    sim::Result result;

private:
    // Returns what `read` finds in the result and the memory, and marks each mutant in which it finds something else.
    auto observe(const auto& read) const;

    sim::Memory initial_memory_;
    mutable std::optional<std::vector<Mutant>> mutants_; // run when the test first reads a result
};

inline Rig r600_rig(std::string_view assembly) { return Rig(assembly, find_target("cypress")); }

// For `set_vector` and `vector` on R600: channel_of(2, 'y') is R2.y.
constexpr unsigned channel_of(unsigned gpr, char channel) { return 4 * gpr + std::string_view("xyzw").find(channel); }

constexpr uint32_t f(float value) { return std::bit_cast<uint32_t>(value); }
constexpr uint64_t d(double value) { return std::bit_cast<uint64_t>(value); }

inline constexpr unsigned vcc_code = 106;
inline constexpr unsigned m0_code = 124;
inline constexpr unsigned exec_code = 126;

inline constexpr uint32_t keep_denormals = 0x1f0; // for ProgramHeader::mode

}

template <>
struct doctest::StringMaker<lanewise::test::Words> {
    static String convert(const lanewise::test::Words& words);
};
