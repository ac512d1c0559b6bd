#include "simulator/si/listing.hpp"

#include "isa/si/encoding.hpp"
#include "isa/si/printer.hpp"
#include "simulator/si/scoreboard.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>
#include <bitset>
#include <set>
#include <utility>

namespace lanewise::sim::si {
namespace {

constexpr uint32_t not_decoded = UINT32_MAX;

unsigned allocated(std::optional<uint32_t> wanted, unsigned granule, unsigned most, std::string_view what) {
    if (wanted > most)
        throw InputError({}, "the program asks for {} {}, but a wave can have at most {}", *wanted, what, most);
    return (std::max(wanted.value_or(most), 1U) + granule - 1) / granule * granule;
}

std::string beyond_allocation(const RegisterList& registers, const Allocation& allocation) {
    for (const RegisterRange range : registers) {
        const unsigned limit = range.first.is_vgpr() ? allocation.vgprs : allocation.sgprs;
        if ((range.first.is_vgpr() || range.first.is_sgpr()) && range.first.index() + range.count > limit)
            return std::format("{} lies beyond the {} that the wave has", print(range), limit);
    }
    return {};
}

using ScalarSet = std::bitset<Operand::scalar_registers>;

ScalarSet scalars_in(const RegisterList& registers, const Allocation& allocation) {
    ScalarSet set;
    for (const RegisterRange range : registers) {
        for (unsigned i = 0; range.first.is_scalar_register() && i < range.count; ++i)
            set.set(allocation.storage_of(range.first + i));
    }
    return set;
}

}

Listing::Listing(const Program& program, std::span<const uint32_t> other_starts)
    : program_(program), allocation_{allocated(program.header.sgprs, 8, max_sgprs, "SGPRs"),
                                     allocated(program.header.vgprs, 4, max_vgprs, "VGPRs")},
      end_(uint32_t(program.code.size() * 4)) {
    position_of_word_.assign(program.code.size() + 1, not_decoded);
    sites_.reserve(position_of_word_.size());
    std::set starts{program.header.entry};
    starts.insert(other_starts.begin(), other_starts.end());
    for (const uint32_t start : starts) {
        if (!holds(start))
            throw InputError({}, "the program starts at {:#x}, where there is no instruction", start);
        decode_from(start);
    }
    for (uint32_t address = 0; has_computed_jumps_ && address <= end_; address += 4)
        decode_from(address);
    if (!std::ranges::is_sorted(sites_, {}, &Site::address))
        std::ranges::sort(sites_, {}, &Site::address);
    for (uint32_t index = 0; index < sites_.size(); ++index)
        position_of_word_[sites_[index].address / 4] = index;
    for (const uint32_t start : starts)
        start_positions_.push_back(position_of(start));
}

FixedList<uint32_t, 2> Listing::successors(const Site& site) const {
    FixedList<uint32_t, 2> positions;
    for (const uint32_t address : addresses_after(site))
        positions.push_back(position_of(address));
    return positions;
}

FixedList<uint32_t, 2> Listing::addresses_after(const Site& site) const {
    FixedList<uint32_t, 2> addresses;
    if (site.is_legal() && site.row().has(Flag::branches) && holds(branch_target(site.instruction, site.address)))
        addresses.push_back(uint32_t(branch_target(site.instruction, site.address)));
    if (site.goes_on())
        addresses.push_back(site.next);
    return addresses;
}

std::string Listing::name(uint32_t position) const {
    const Site& site = sites_[position];
    if (site.address == end_)
        return "past the end of the code";
    const bool was_decoded = site.is_legal() || site.instruction != Instruction{};
    const uint32_t word = program_.code[site.address / 4];
    return name_instruction(was_decoded ? print(site.instruction) : std::format(".long {:#010x}", word), program_,
                            site.address);
}

std::string Listing::scalar_name(ScalarSlot slot) const {
    if (slot >= Operand::scalar_registers)
        return slot == slots::scc ? "scc" : "";
    const unsigned in_vcc = slot - allocation_.storage_of(vcc_lo);
    return print(RegisterRange{in_vcc < 2 ? vcc + in_vcc : Operand(slot), 1});
}

// With computed jumps, every word has been decoded, so this leaves out those that lie inside an instruction.
std::vector<uint32_t> Listing::instruction_positions() const {
    std::vector<uint32_t> positions;
    for (uint32_t position = 0, next = 0; position < sites_.size(); ++position) {
        const Site& site = sites_[position];
        if (!site.is_legal() || (has_computed_jumps_ && (site.address < next || program_.code[site.address / 4] == 0)))
            continue;
        positions.push_back(position);
        next = site.next;
    }
    return positions;
}

WaveDetails Listing::details(const Wave& wave) const {
    Scoreboard state = wave.scoreboard;
    const WaitCounters counters{*this, state};
    WaveDetails details;
    for (const Counter counter : all_counters)
        details.counters[size_t(counter)] = counters.count(counter);
    for (const PendingOperation& each : state.pending) {
        const RaisedEvent& raised = counters.raised_by(each);
        details.in_flight.push_back({sites_[each.position].address, raised.event, each.followers, raised.guarded});
    }
    return details;
}

Site Listing::decode_site(uint32_t address) const {
    if (address == end_)
        return {.address = address, .next = address, .problem = "the wave ran past the end of the code"};
    Decoded decoded = decode(std::span(program_.code).subspan(address / 4));
    Site site{.address = address, .next = address + decoded.words * 4, .problem = std::move(decoded.problem)};
    if (!site.is_legal())
        return site;
    site.instruction = decoded.instruction;
    site.reads = registers_read(site.instruction);
    site.writes = registers_written(site.instruction);
    site.events = events_raised(site.instruction);
    site.vccz = vccz_effect(site.instruction);
    site.problem = beyond_allocation(site.reads, allocation_);
    if (site.is_legal())
        site.problem = beyond_allocation(site.writes, allocation_);
    return site;
}

// Follows branches rather than sweeping the code, which may have data in it.
void Listing::decode_from(uint32_t address) {
    std::vector<uint32_t> waiting{address};
    while (!waiting.empty()) {
        const uint32_t next = waiting.back();
        waiting.pop_back();
        if (position_of_word_[next / 4] != not_decoded)
            continue;
        position_of_word_[next / 4] = uint32_t(sites_.size());
        const Site& site = sites_.emplace_back(decode_site(next));
        has_computed_jumps_ |= site.is_legal() && site.row().has(Flag::jumps);
        for (const uint32_t successor : addresses_after(site))
            waiting.push_back(successor);
    }
}

std::optional<Finding> illegal_at(const Listing& listing, uint32_t position) {
    const Site& site = listing[position];
    const auto finding = [&](std::string message, const char* fix) {
        return Finding{
            .rule = Rule::illegal_instruction, .address = site.address, .message = std::move(message), .fix = fix};
    };
    if (site.is_legal()) {
        const int64_t target = branch_target(site.instruction, site.address);
        if (!site.row().has(Flag::branches) || listing.holds(target))
            return std::nullopt;
        return finding(std::format("{} goes to {:#x}, where there is no instruction", listing.name(position), target),
                       "correct the target");
    }
    if (site.next == site.address)
        return finding(site.problem, "end every path with `s_endpgm`");
    if (site.instruction != Instruction{})
        return finding(std::format("{} cannot run: {}", listing.name(position), site.problem),
                       "raise the program's register count, or use a lower register");
    return finding(std::format("{} is not a legal instruction: {}", listing.name(position), site.problem),
                   "correct its encoding, or the branch that led here");
}

std::vector<bool> find_unread_carries(const Listing& listing, bool read_at_end) {
    struct Use {
        ScalarSet reads, writes, carry;
        FixedList<uint32_t, 2> successors;
    };
    const std::vector<Site>& sites = listing.sites();
    const auto scalars = [&](const RegisterList& registers) { return scalars_in(registers, listing.allocation()); };
    std::vector<Use> uses;
    uses.reserve(sites.size());
    for (const Site& site : sites) {
        Use& use = uses.emplace_back(Use{scalars(site.reads), scalars(site.writes), {}, listing.successors(site)});
        if (site.row().profile[Slot::carry])
            use.carry = scalars({registers_in(site.instruction, Slot::carry)});
        if (site.row().has(Flag::jumps) || (site.is_relative() && is_scalar_alu(site.row().format)) ||
            (read_at_end && use.successors.empty()))
            use.reads.set();
    }
    const ScalarSet always_live = scalars({{exec, 2}});
    std::vector<ScalarSet> live_before(sites.size());
    std::vector<bool> unread(sites.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t index = sites.size(); index-- > 0;) {
            const Use& use = uses[index];
            ScalarSet live = always_live;
            for (const uint32_t successor : use.successors)
                live |= live_before[successor];
            unread[index] = (live & use.carry).none();
            live = (live & ~use.writes) | use.reads;
            changed |= live != std::exchange(live_before[index], live);
        }
    }
    return unread;
}

}
