#pragma once

#include "isa/si/counters.hpp"
#include "isa/si/hazards.hpp"
#include "simulator/engine/translation.hpp"

namespace lanewise::sim::si {

using namespace lanewise::si;

// An instruction at its place in the code.
struct Site {
    uint32_t address = 0;
    uint32_t next = 0; // the address after it
    Instruction instruction;
    RegisterList reads;
    RegisterList writes;
    FixedList<RaisedEvent, 2> events;
    VcczEffect vccz = VcczEffect::none;
    std::string problem; // why it is illegal. A wave that gets here stops

    const OpcodeInfo& row() const { return info(instruction); }
    bool is_legal() const { return problem.empty(); }
    bool goes_on() const { return is_legal() && !row().has(Flag::stops); }
    bool uses_lanes() const { return is_vector(row().format) && row().profile.reads.exec; }
    bool is_relative() const { return row().has(Flag::relative_source) || row().has(Flag::relative_destination); }
};

// The registers that a wave is given: the header's counts, rounded up as the hardware does.
struct Allocation {
    unsigned sgprs = max_sgprs;
    unsigned vgprs = max_vgprs;

    // VCC is the top two SGPRs under another name. This gives the name that the simulator keeps a register under.
    unsigned storage_of(Operand scalar) const {
        return scalar == vcc_lo || scalar == vcc_hi ? sgprs - 2 + (scalar == vcc_hi) : scalar.code();
    }
};

// Every instruction that a wave could reach, decoded. A last, illegal one stands for running off the end.
class Listing final : public DecodedCode {
public:
    // A wave starts at the program's entry, or at one of the addresses in `other_starts`.
    explicit Listing(const Program& program, std::span<const uint32_t> other_starts = {});

    const Allocation& allocation() const { return allocation_; }
    const std::vector<Site>& sites() const { return sites_; } // by position, which follows their addresses
    const Site& operator[](uint32_t position) const { return sites_[position]; }
    uint32_t position_of(uint32_t address) const { return position_of_word_[address / 4]; }
    uint32_t first_position() const { return position_of(program_.header.entry); }
    const std::vector<uint32_t>& start_positions() const { return start_positions_; }
    const ProgramHeader& header() const { return program_.header; }
    Stage stage() const { return program_.header.stage; }
    uint64_t code_address() const { return program_.code_address; }
    bool holds(int64_t address) const { return address >= 0 && address % 4 == 0 && address <= end_; }

    // If it has, any word may be an instruction, and `successors` does not know them all.
    bool has_computed_jumps() const { return has_computed_jumps_; }
    FixedList<uint32_t, 2> successors(const Site& site) const; // their positions

    std::string name(uint32_t position) const override;
    std::string vector_name(uint32_t number) const override { return std::format("v{}", number); }
    std::string scalar_name(ScalarSlot slot) const override;
    std::vector<uint32_t> instruction_positions() const override;
    WaveDetails details(const Wave& wave) const override;

private:
    FixedList<uint32_t, 2> addresses_after(const Site& site) const;
    Site decode_site(uint32_t address) const;
    void decode_from(uint32_t address);

    const Program& program_;
    Allocation allocation_;
    uint32_t end_;
    std::vector<Site> sites_;
    std::vector<uint32_t> position_of_word_;
    std::vector<uint32_t> start_positions_;
    bool has_computed_jumps_ = false;
};

// What stops a wave that gets there, or that takes the branch there.
std::optional<Finding> illegal_at(const Listing& listing, uint32_t position);

// For each site, whether it writes a carry mask that nothing can read. Most vector additions do, since gfx6 has none
// without a carry. With `read_at_end`, all registers count as read when the wave ends.
std::vector<bool> find_unread_carries(const Listing& listing, bool read_at_end);

}
