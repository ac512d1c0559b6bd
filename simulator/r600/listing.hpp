#pragma once

#include "isa/r600/limits.hpp"
#include "isa/r600/rules.hpp"
#include "simulator/engine/translation.hpp"

namespace lanewise::sim::r600 {

using namespace lanewise::r600;

// What a wave executes in one step. A clause's members follow its control-flow instruction.
struct Site {
    enum class Kind : uint8_t {
        control_flow,
        group,
        fetch,
        end,      // follows a branch that has end_of_program
        dead_end, // stands for a place where there is no instruction
    };

    Kind kind = Kind::control_flow;
    uint32_t cf = 0;     // the number of its control-flow instruction
    uint32_t member = 0; // its number in the clause, or that of a dead end's violation
    uint32_t address = 0;
    uint32_t target = 0;         // the position that a branch goes to
    std::vector<RowSlot> queued; // what LDS queues A and then B hold before it; only kept for a debugger
};

// A channel of a GPR that an instruction names.
struct ChannelUse {
    unsigned gpr = 0;
    unsigned channel = 0;
    bool is_relative = false;
};

class Listing final : public sim::DecodedCode {
public:
    explicit Listing(const Program& program);

    const Code& code() const { return decoded_.code; }
    Generation generation() const { return program_.target.generation; }
    const ProgramHeader& header() const { return program_.header; }
    // Cayman changed the channels that GATHER4 and CMPXCHG use.
    bool has_cayman_channels() const { return generation() == Generation::cayman && !header().predates_errata; }
    unsigned gprs() const { return gprs_; }
    bool has_gpr(unsigned gpr) const { return gpr < gprs_ || (gpr >= first_clause_temporary && gpr < max_gprs); }

    const std::vector<Site>& sites() const { return sites_; }
    const Site& operator[](uint32_t position) const { return sites_[position]; }
    Site& operator[](uint32_t position) { return sites_[position]; }

    // Past the last instruction lies a dead end.
    uint32_t position_of(uint64_t cf) const { return position_of_cf_[std::min<uint64_t>(cf, code().size())]; }
    uint32_t position_after(const Site& site) const; // once its control-flow instruction is done
    bool is_last_of_its_instruction(const Site& site) const;

    std::vector<ChannelUse> channels_used(const Site& site) const;

    const std::vector<Violation>& violations() const { return violations_; }
    const Violation& violation_at(const Site& dead_end) const { return dead_ends_[dead_end.member]; }

    std::string name(uint32_t position) const override;
    std::string vector_name(uint32_t number) const override;
    std::string scalar_name(ScalarSlot /*slot*/) const override { return {}; }
    std::vector<uint32_t> instruction_positions() const override;
    WaveDetails details(const Wave& wave) const override;

private:
    void add_sites(uint32_t cf);
    uint32_t add_dead_end(const Violation& violation);
    void find_targets();
    uint32_t length_without_padding() const;

    const Program& program_;
    const unsigned gprs_;
    const lanewise::r600::DecodedCode decoded_;
    std::vector<Violation> violations_;
    std::vector<Violation> dead_ends_;
    std::vector<Site> sites_;
    std::vector<uint32_t> position_of_cf_;
    uint32_t end_position_ = 0;
};

// For a site that names a GPR which the wave does not have.
std::optional<Finding> beyond_allocation(const Listing& listing, uint32_t position);

// With the name of the rule in its message.
Finding finding_for(const Violation& violation);

}
