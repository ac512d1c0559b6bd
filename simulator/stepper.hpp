#pragma once

#include "isa/si/counters.hpp"
#include "simulator/engine/workgroup.hpp"

#include <memory>

// One workgroup of any machine, held for a debugger: it goes on by any number of instructions, shows its state in
// between, and can be copied. It is the same executor as that of simulate(), with waves taking the same turns.
namespace lanewise::sim {

// R600's rows that are no GPR, numbered after those. PV has four.
namespace rows {
enum : uint32_t { pv = 512, ps = 516, ar };
}

// An SI memory operation that no wait has covered yet.
struct InFlight {
    uint32_t address = 0;
    lanewise::si::Event event{};
    uint8_t followers = 0; // a wait for this limit, or a lower one, covers it
    lanewise::si::RegisterList guarded;

    bool operator==(const InFlight&) const = default;
};

// A level of R600's control-flow stack.
struct StackLevel {
    bool is_loop = false;
    LaneMask lanes = 0; // those that were active when it was pushed

    bool operator==(const StackLevel&) const = default;
};

// What a wave has besides registers. Each machine fills in its own part.
struct WaveDetails {
    std::array<unsigned, 3> counters{}; // by si::Counter
    std::vector<InFlight> in_flight;    // oldest first
    std::vector<StackLevel> stack;      // outermost first
    std::vector<Row> lds_queue;         // next to be read first

    bool operator==(const WaveDetails&) const = default;
};

struct WaveProgress {
    uint32_t pc = 0; // of the next instruction, in bytes
    WaveStatus status = WaveStatus::ready;
    uint64_t steps = 0;

    bool operator==(const WaveProgress&) const = default;
};

class Kernel;
class Runner;

class Stepper {
public:
    Stepper(std::shared_ptr<const Kernel> kernel, Memory& memory);
    ~Stepper();

    // The copy shares this one's code and memory.
    std::unique_ptr<Stepper> clone() const;
    size_t bytes() const; // roughly what a copy takes

    void start(const Extent& id);
    // For the stages whose waves are given more before they start, and hand something on.
    const Kernel& kernel() const { return *kernel_; }
    Workgroup& group();
    const Workgroup& group() const;

    GroupStatus advance(uint64_t instructions);
    // Goes on to the next of some instructions, by address, though not always so far. It takes at least one step.
    void advance_towards(std::span<const uint32_t> addresses);
    // Races in buffers are looked for while it has logs. They must see each instruction once, in order.
    void keep_logs_in(BufferLogs* logs);
    std::vector<Finding> take_findings();          // those since the last call
    std::vector<Finding> findings_in_code() const; // those that need no run. A dispatch's first workgroup reports them

    GroupStatus status() const;
    uint32_t current_wave() const; // the one that executes the next instruction
    WaveProgress progress(uint32_t wave) const;
    LaneMask exec(uint32_t wave) const;
    LaneMask predicate(uint32_t wave) const; // R600's
    WaveDetails details(uint32_t wave) const;

    // Numbered as in Launch, with SCC at its operand code. Null if the code cannot reach such a register.
    const Row* vector(uint32_t wave, uint32_t number) const;
    const uint32_t* scalar(uint32_t wave, uint32_t number) const;
    std::string_view lds() const;
    // Where the checks know that a register holds no defined value.
    LaneMask undefined_lanes(uint32_t wave, uint32_t number) const;
    uint32_t undefined_bits(uint32_t wave, uint32_t number) const;
    LaneMask valid_pixels(uint32_t wave) const; // as far as the hardware has been told of discards

    // What is changed becomes defined. The registers must exist.
    void set_vector(uint32_t wave, uint32_t number, LaneMask lanes, uint32_t bits);
    void set_scalar(uint32_t wave, uint32_t number, uint32_t bits);
    std::span<char> edit_lds() { return {const_cast<char*>(lds().data()), lds().size()}; }

private:
    const Wave& wave_at(uint32_t wave) const;

    std::shared_ptr<const Kernel> kernel_;
    Memory& memory_;
    std::unique_ptr<Runner> runner_;
};

// The arguments must outlive it and its copies. Throws an InputError as simulate() does.
std::unique_ptr<Stepper> make_stepper(const Program& program, const Launch& launch, Memory& memory,
                                      const Options& options, Fidelity fidelity);

}
