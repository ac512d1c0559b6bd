#include "simulator/r600/listing.hpp"

#include "isa/r600/printer.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>
#include <numeric>

namespace lanewise::sim::r600 {
namespace {

using Uses = std::vector<ChannelUse>;

void add_uses(const Group& group, Uses& uses) {
    for (const AluInstruction& alu : group.instructions) {
        for (const Source source : alu.sources()) {
            if (source.is_gpr())
                uses.push_back({source.selector, source.channel, source.relative});
        }
        if (alu.write && info(alu.op).has_result())
            uses.push_back({alu.dst_gpr, alu.dst_channel, alu.dst_relative});
    }
}

void add_uses(const FetchInstruction& fetch, Uses& uses) {
    const bool is_memory_read = info(fetch.op).format == FetchFormat::memory;
    const unsigned sources = is_memory_read ? unsigned{fetch.indexed} : source_channels(fetch.op);
    for (const uint8_t picked : std::span(fetch.src_swizzle).first(sources)) {
        if (picked < channels)
            uses.push_back({fetch.src_gpr, picked, fetch.src_relative != 0});
    }
    for (unsigned i = 0; i < channels * (fetch.burst_count + 1U); ++i) {
        if (fetch.dst_swizzle[i % channels] <= pick::one)
            uses.push_back({fetch.dst_gpr + i / channels, i % channels, fetch.dst_relative != 0});
    }
}

void add_uses(const CfInstruction& cf, Uses& uses) {
    if (info(cf.op).format < CfFormat::export_)
        return;
    const bool stores_masked = cf.op == CfOp::mem_scratch || cf.op == CfOp::mem_scratch_read ||
                               cf.rat_op == RatOp::store_raw || cf.rat_op == RatOp::store_dword;
    for (unsigned i = 0; i < channels * (cf.burst_count + 1U); ++i) {
        if (!stores_masked || (cf.channel_mask >> i % channels & 1) != 0)
            uses.push_back({cf.gpr + i / channels, i % channels, cf.gpr_relative});
    }
    const bool is_indexed = info(cf.op).format != CfFormat::export_ && (cf.type & CfInstruction::indexed) != 0;
    for (unsigned axis = 0; is_indexed && axis < (stores_masked ? 1 : 3); ++axis) // an image takes up to three
        uses.push_back({cf.index_gpr, axis});
}

}

Listing::Listing(const Program& program)
    : program_(program), gprs_(program.header.gprs.value_or(max_gprs)), decoded_(decode(program.code, generation())),
      violations_(check_code(decoded_, generation())) {
    if (gprs_ > max_gprs)
        throw InputError({}, "the program asks for {} GPRs, but a wave can have at most {}", gprs_, max_gprs);
    if (const auto entries = program.header.stack_entries) {
        if (std::optional<Violation> overflow = check_stack(code(), *entries, generation()))
            violations_.push_back(*std::move(overflow));
    }
    for (uint32_t cf = 0; cf < code().size(); ++cf)
        add_sites(cf);
    const Violation ran_off{Violation::Kind::clause, "program-end", sites_.empty() ? 0 : 8 * sites_.back().cf,
                            "the wave ran past the last control-flow instruction",
                            info(CfOp::cf_end).exists_on(generation()) ? "end every path with CF_END"
                                                                       : "end every path with `end_of_program`"};
    position_of_cf_.push_back(add_dead_end(decoded_.problem ? violations_[0] : ran_off));
    end_position_ = uint32_t(sites_.size());
    sites_.push_back({.kind = Site::Kind::end, .address = ran_off.address});
    find_targets();
}

void Listing::add_sites(uint32_t cf) {
    const CfInstruction& instruction = code()[cf];
    position_of_cf_.push_back(uint32_t(sites_.size()));
    sites_.push_back({Site::Kind::control_flow, cf, 0, 8 * cf});
    const Site::Kind kind = instruction.groups.empty() ? Site::Kind::fetch : Site::Kind::group;
    for (uint32_t member = 0; member < instruction.groups.size() + instruction.fetches.size(); ++member)
        sites_.push_back({kind, cf, member, instruction.address_of(member)});
}

uint32_t Listing::add_dead_end(const Violation& violation) {
    sites_.push_back({Site::Kind::dead_end, 0, uint32_t(dead_ends_.size()), violation.address});
    dead_ends_.push_back(violation);
    return uint32_t(sites_.size() - 1);
}

void Listing::find_targets() {
    for (uint32_t cf = 0; cf < code().size(); ++cf)
        sites_[position_of(cf)].target = position_of(code()[cf].address);
    for (const Violation& violation : violations_) {
        if (violation.rule == "branch-target") {
            const uint32_t dead_end = add_dead_end(violation);
            sites_[position_of(violation.address / 8)].target = dead_end;
        }
    }
}

uint32_t Listing::position_after(const Site& site) const {
    return code()[site.cf].ends_program(generation()) ? end_position_ : position_of(site.cf + 1);
}

bool Listing::is_last_of_its_instruction(const Site& site) const {
    const CfInstruction& cf = code()[site.cf];
    return site.kind == Site::Kind::control_flow ? !cf.has_clause()
                                                 : site.member + 1 == cf.groups.size() + cf.fetches.size();
}

std::vector<ChannelUse> Listing::channels_used(const Site& site) const {
    Uses uses;
    if (site.kind == Site::Kind::group)
        add_uses(code()[site.cf].groups[site.member], uses);
    else if (site.kind == Site::Kind::fetch)
        add_uses(code()[site.cf].fetches[site.member], uses);
    else if (site.kind == Site::Kind::control_flow)
        add_uses(code()[site.cf], uses);
    return uses;
}

std::string Listing::name(uint32_t position) const {
    const Site& site = sites_[position];
    if (site.kind >= Site::Kind::end)
        return "the end of the code";
    const CfInstruction& cf = code()[site.cf];
    if (site.kind != Site::Kind::group)
        return name_instruction(site.kind == Site::Kind::fetch ? print(cf.fetches[site.member]) : print(cf), program_,
                                site.address);
    const Group& group = cf.groups[site.member];
    std::string text;
    for (const AluInstruction& alu : group.instructions)
        text += (text.empty() ? "" : " || ") + print(alu, group.literals, kcache_locks(code(), site.cf));
    return name_instruction(text, program_, site.address);
}

std::string Listing::vector_name(uint32_t number) const {
    if (number < rows::pv)
        return print(Source::gpr(number / channels, number % channels));
    return std::array{"PV.x", "PV.y", "PV.z", "PV.w", "PS", "AR"}[number - rows::pv];
}

// In control-flow instructions. LLVM puts a spare end and a NOP after the program's last, where no wave can get to.
uint32_t Listing::length_without_padding() const {
    uint32_t last_target = 0;
    for (const CfInstruction& cf : code())
        last_target = std::max<uint32_t>(last_target, info(cf.op).flag == CfInfo::has_target ? cf.address : 0);
    const auto is_idle = [&](uint32_t cf) { return code()[cf].op == CfOp::nop || code()[cf].op == CfOp::cf_end; };
    auto length = uint32_t(code().size());
    for (uint32_t cf = length; cf-- > last_target + 1 && is_idle(cf);) {
        if (code()[cf - 1].ends_program(generation()))
            length = cf;
    }
    return length;
}

std::vector<uint32_t> Listing::instruction_positions() const {
    std::vector<uint32_t> positions(position_of(length_without_padding()));
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

WaveDetails Listing::details(const Wave& wave) const {
    WaveDetails details;
    for (const ControlStack::Level& level : wave.stack.levels)
        details.stack.push_back({level.kind == ControlStack::Level::Kind::loop, level.lanes});
    for (const RowSlot row : sites_[wave.position].queued)
        details.lds_queue.push_back(wave.vectors[row.bytes / sizeof(Row)]);
    return details;
}

std::optional<Finding> beyond_allocation(const Listing& listing, uint32_t position) {
    for (const ChannelUse use : listing.channels_used(listing[position])) {
        if (use.is_relative ? listing.gprs() == 0 : !listing.has_gpr(use.gpr))
            return Finding{.rule = Rule::illegal_instruction,
                           .address = listing[position].address,
                           .message = std::format("{} cannot run: R{} lies beyond the {} that the wave has",
                                                  listing.name(position), use.gpr, listing.gprs()),
                           .fix = "raise the program's register count, or use a lower register"};
    }
    return std::nullopt;
}

Finding finding_for(const Violation& violation) {
    constexpr Rule rules[] = {Rule::illegal_group, Rule::illegal_clause, Rule::stack_overflow};
    return {.rule = rules[size_t(violation.kind)],
            .severity = violation.is_disputed ? Severity::warning : Severity::error,
            .address = violation.address,
            .message = std::format("{} (the {} rule)", violation.message, violation.rule),
            .fix = violation.fix};
}

}
