// Turns R600 code into ops. The rules on groups and clauses do not depend on data, so they are checked once, here. Code
// that breaks one still runs, as far as it has a meaning.

#include "simulator/translate.hpp"

#include "isa/r600/abi.hpp"
#include "simulator/check/plan.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/r600/emitter.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

constexpr uint32_t most_stack_entries = 255;

bool has_instruction(const Group& group, auto test) { return std::ranges::any_of(group.instructions, test); }

bool has_instruction(const Code& code, auto test) {
    return std::ranges::any_of(code, [&](const CfInstruction& cf) {
        return std::ranges::any_of(cf.groups, [&](const Group& group) { return has_instruction(group, test); });
    });
}

bool is_barrier(const Listing& listing, const Site& site) {
    return site.kind == Site::Kind::group &&
           has_instruction(listing.code()[site.cf].groups[site.member],
                           [](const AluInstruction& alu) { return alu.op == AluOp::group_barrier; });
}

bool names_address_register(const AluInstruction& alu) {
    return alu.is_relative() || info(alu.op).has(flag::loads_address) || alu.op == AluOp::set_cf_idx0 ||
           alu.op == AluOp::set_cf_idx1;
}

std::vector<bool> reachable_rows(const Listing& listing, Fidelity fidelity) {
    std::vector<bool> reached(rows::ar + 1);
    bool is_indexed = false;
    for (const Site& site : listing.sites()) {
        for (const ChannelUse use : listing.channels_used(site)) {
            is_indexed |= use.is_relative;
            if (!use.is_relative && listing.has_gpr(use.gpr))
                reached[use.gpr * channels + use.channel] = true;
        }
    }
    std::fill_n(reached.begin(), is_indexed ? listing.gprs() * channels : 0, true);
    std::fill(reached.begin() + rows::pv, reached.end(), fidelity == Fidelity::every_step);
    reached[rows::ar] = reached[rows::ar] || has_instruction(listing.code(), names_address_register);
    return reached;
}

void lay_out_state(Translation& translation, const Listing& listing, const Program& program, const Launch& launch,
                   Fidelity fidelity) {
    for (const VectorStart& start : launch.vectors) {
        if (start.index / channels >= listing.gprs())
            throw InputError({}, "R{} has a start value, but the wave has only {} GPRs", start.index / channels,
                             listing.gprs());
    }
    translation.place_vector_registers(reachable_rows(listing, fidelity));
    if (program.header.stage == Stage::compute)
        translation.group_id_register = abi::group_id_gpr * channels;
    if (has_instruction(listing.code(), [](const AluInstruction& alu) { return info(alu.op).form == AluForm::lds; }))
        translation.lds_bytes = lds_allocation(program.header);
}

// A wave reads back only what its own atomics found, so each has return buffers of its own, after its scratch.
void plan_atomics(Emitter& emitter, Translation& translation, const ProgramHeader& header) {
    AtomicOrderChooser chooser;
    for (const CfInstruction& cf : emitter.listing.code()) {
        const Access* access = info(cf.op).format == CfFormat::rat ? access_of(cf.rat_op) : nullptr;
        if (!access)
            continue;
        chooser.add(*access, returns_old_value(cf.rat_op));
        const uint32_t place = scratch_allocation(header) + translation.extra_scratch_bytes;
        if (returns_old_value(cf.rat_op) && emitter.return_buffers.try_emplace(cf.rat, place).second)
            translation.extra_scratch_bytes += emitter.launch.waves_per_group() * uint32_t{sizeof(Row)};
    }
    emitter.atomic_order = chooser.order();
}

void report_violations(Emitter& emitter, Translation& translation, const Program& program, const Options& options) {
    const bool is_checking = options.check != CheckLevel::none;
    // A run finds the overflows that the code's nesting does not show.
    bool watches_stack = is_checking && options.reports(Rule::stack_overflow);
    for (const Violation& violation : emitter.listing.violations()) {
        const Finding finding = finding_for(violation);
        watches_stack &= finding.rule != Rule::stack_overflow || violation.is_disputed;
        if (is_checking && options.reports(finding.rule))
            translation.findings.push_back(finding);
    }
    const uint32_t declared = program.header.stack_entries.value_or(most_stack_entries);
    emitter.stack_entries = watches_stack ? std::min(declared, most_stack_entries) : most_stack_entries;
}

bool ends_wave(const Listing& listing, const Site& site) {
    const CfInstruction& cf = listing.code()[site.cf];
    return cf.ends_program(listing.generation()) && listing.is_last_of_its_instruction(site) && !may_branch(cf);
}

Outline outline_of(const Listing& listing, uint32_t position) {
    const Site& site = listing[position];
    if (site.kind >= Site::Kind::end)
        return {.address = site.address, .ends_run = true};
    const CfInstruction& cf = listing.code()[site.cf];
    const bool is_member = site.kind != Site::Kind::control_flow;
    return {.address = site.address,
            .next = position + 1,
            .ends_run = (!is_member && may_branch(cf)) || ends_wave(listing, site) || is_barrier(listing, site),
            .changes_exec = listing.is_last_of_its_instruction(site) && changes_exec(cf),
            .uses_lanes = is_member || info(cf.op).format >= CfFormat::export_};
}

void emit_site(Emitter& emitter) {
    const Listing& listing = emitter.listing;
    const Site& site = emitter.site();
    emitter.start_site();
    if (const std::optional<Finding> finding = beyond_allocation(listing, emitter.position()))
        return ops::stop(emitter, finding->rule, finding->message, finding->fix);
    switch (site.kind) {
    case Site::Kind::control_flow: emit_control_flow(emitter); break;
    case Site::Kind::group: in_pixel_mode(emitter, emit_group); break;
    case Site::Kind::fetch: in_pixel_mode(emitter, emit_fetch); break;
    case Site::Kind::end: return ops::end_wave(emitter);
    case Site::Kind::dead_end: {
        const Finding finding = finding_for(listing.violation_at(site));
        return ops::stop(emitter, finding.rule, finding.message, finding.fix);
    }
    }
    if (site.kind == Site::Kind::group && listing.is_last_of_its_instruction(site))
        finish_alu_clause(emitter);
    if (is_barrier(listing, site))
        ops::barrier(emitter, emitter.position() + 1);
    else if (ends_wave(listing, site))
        ops::end_wave(emitter);
}

}

Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity) {
    auto owned = std::make_unique<Listing>(program);
    Listing& listing = *owned;
    Translation translation{.code = std::move(owned)};
    lay_out_state(translation, listing, program, launch, fidelity);

    Emitter emitter(translation, chosen_vector_path(options), listing, launch, memory, fidelity);
    emitter.has_scratch = program.header.scratch_bytes != 0;
    emitter.is_watched = options.watches_accesses();
    CheckPlan checks(emitter, translation, program, launch, options);
    for (const Site& site : listing.sites())
        checks.has_barriers |= is_barrier(listing, site);
    emitter.may_round = !arith::FloatMode{program.header.mode}.rounds_to_nearest();
    emitter.stage = program.header.stage;
    plan_atomics(emitter, translation, program.header);
    report_violations(emitter, translation, program, options);
    std::vector<Outline> outlines;
    for (uint32_t position = 0; position < listing.sites().size(); ++position)
        outlines.push_back(outline_of(listing, position));
    emitter.build(outlines, [&](uint32_t position) {
        if (fidelity == Fidelity::every_step && listing[position].kind == Site::Kind::group) {
            for (const std::deque<RowSlot>& queue : emitter.clause.queues)
                std::ranges::copy(queue, std::back_inserter(listing[position].queued));
        }
        emit_site(emitter);
    });
    return translation;
}

}
