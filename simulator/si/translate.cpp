// Turns SI code into ops, by the table's meaning column.

#include "simulator/translate.hpp"

#include "simulator/check/plan.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/si/behaviours.hpp"
#include "simulator/si/errata.hpp"

#include <algorithm>

namespace lanewise::sim::si {
namespace {

struct Meaning {
    void (*emit)(Emitter&) = nullptr;
    const Access* access = nullptr;
};

void arithmetic(Emitter& emitter) {
    if (is_vector(emitter.row().format))
        behaviours::vector_arithmetic(emitter);
    else
        behaviours::scalar_arithmetic(emitter);
}

// clang-format off
#define ARITH(...) {arithmetic}
#define LOAD(type) {nullptr, &load_access<type>}
#define STORE(type) {nullptr, &store_access<type>}
#define ATOMIC(...) {nullptr, &atomic_access<arith::__VA_ARGS__>}
#define DOES(behaviour) {behaviours::behaviour}
#define OP(mnemonic, format, gfx6, profile, timing, flags, meaning, help) meaning,
// clang-format on
constexpr Meaning meanings[] = {
#include "isa/si/table/all.inc"
};

const Meaning& meaning_of(const Site& site) { return meanings[size_t(site.instruction.opcode)]; }

void emit_illegal(Emitter& emitter) {
    const Finding finding = *illegal_at(emitter.listing, emitter.position());
    ops::stop(emitter, finding.rule, finding.message, finding.fix);
}

void emit_meaning(Emitter& emitter) {
    const Meaning& meaning = meaning_of(emitter.site());
    if (meaning.emit)
        meaning.emit(emitter);
    else if (emitter.row().format == Format::ds)
        behaviours::data_share_access(emitter, *meaning.access);
    else if (emitter.row().format == Format::mimg)
        behaviours::image_atomic(emitter, *meaning.access);
    else
        behaviours::buffer_access(emitter, *meaning.access);
}

void emit_instruction(Emitter& emitter, Watch watch, bool may_skip_vectors) {
    if (!emitter.site().is_legal())
        return emit_illegal(emitter);
    emit_watch(emitter, watch);
    if (may_skip_vectors && is_vector(emitter.row().format))
        emitter.unless_set(slots::mode, vskip_bit, [&] { emit_meaning(emitter); });
    else
        emit_meaning(emitter);
}

bool uses_lds(const Site& site) {
    return site.row().format == Format::vintrp || site.row().format == Format::ds || site.instruction.lds ||
           site.instruction.src[0] == lds_direct;
}

AtomicOrder atomic_order(const Listing& listing) {
    AtomicOrderChooser chooser;
    for (const Site& site : listing.sites()) {
        if (is_buffer(site.row().format) && site.row().has(Flag::atomic))
            chooser.add(*meaning_of(site).access, site.instruction.glc);
    }
    return chooser.order();
}

std::vector<bool> reachable_vgprs(const Listing& listing) {
    std::vector<bool> reached(listing.allocation().vgprs);
    for (const Site& site : listing.sites()) {
        if (site.is_relative() && is_vector(site.row().format))
            return std::vector(reached.size(), true);
        if (site.is_legal() && site.row().format == Format::mimg) {
            const RegisterRange address = image_address_reach(listing, site);
            std::fill_n(reached.begin() + address.first.index(), address.count, true);
        }
        for (const RegisterList* registers : {&site.reads, &site.writes}) {
            for (const RegisterRange range : *registers) {
                if (range.first.is_vgpr() && site.is_legal())
                    std::fill_n(reached.begin() + range.first.index(), range.count, true);
            }
        }
    }
    return reached;
}

void lay_out_state(Translation& translation, const Listing& listing, const ProgramHeader& header) {
    translation.first_position = listing.first_position();
    translation.place_vector_registers(reachable_vgprs(listing));
    for (unsigned code = 0; code < Operand::scalar_registers; ++code)
        translation.slot_of_register.push_back(listing.allocation().storage_of(Operand(code)));
    if (std::ranges::any_of(listing.sites(), uses_lds))
        translation.lds_bytes = lds_allocation(header);
}

std::vector<Outline> outline(const Listing& listing) {
    std::vector<Outline> outlines;
    outlines.reserve(listing.sites().size());
    for (const Site& site : listing.sites()) {
        const bool leaves = site.row().has(Flag::branches) || site.row().has(Flag::jumps) ||
                            site.instruction.opcode == Opcode::s_barrier;
        outlines.push_back({.address = site.address,
                            .next = site.goes_on() ? listing.position_of(site.next) : 0,
                            .ends_run = leaves || !site.goes_on(),
                            .changes_exec = overlaps(site.writes, RegisterRange{exec, 2}),
                            .uses_lanes = site.uses_lanes()});
    }
    return outlines;
}

std::vector<Watch> watches_for(const Listing& listing, const Options& options, Fidelity fidelity) {
    std::vector<Watch> plan =
        options.check == CheckLevel::none ? std::vector<Watch>(listing.sites().size()) : plan_watches(listing);
    for (Watch& watch : plan)
        watch.counters |= fidelity == Fidelity::every_step;
    return plan;
}

}

Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity) {
    Translation translation{.code = std::make_unique<Listing>(program)};
    const auto& listing = static_cast<const Listing&>(*translation.code);
    lay_out_state(translation, listing, program.header);
    const std::vector<Watch> watches = watches_for(listing, options, fidelity);
    const std::vector<bool> unread_carries = find_unread_carries(listing, launch.is_one_wave());
    const uint32_t possible_mode = program.header.mode | mode_bits_written(listing);
    if (std::ranges::any_of(listing.sites(), [](const Site& site) { return site.instruction.gds; }))
        memory.provide_gds();
    if (options.check != CheckLevel::none && options.reports(Rule::erratum))
        translation.findings = find_errata(listing);

    Emitter emitter(translation, chosen_vector_path(options), listing);
    emitter.has_scratch = program.header.scratch_bytes != 0;
    emitter.is_watched = options.watches_accesses();
    CheckPlan checks(emitter, translation, program, launch, options);
    for (const Site& site : listing.sites())
        checks.has_barriers |= site.instruction.opcode == Opcode::s_barrier;
    checks.setup.has_unwaited_stores = std::ranges::any_of(watches, &Watch::has_unwaited_store);
    emitter.may_round = (possible_mode & rounding_bits) != 0;
    emitter.atomic_order = atomic_order(listing);
    emitter.build(outline(listing), [&](uint32_t position) {
        emitter.carry_is_unread = fidelity == Fidelity::results && unread_carries[position];
        emit_instruction(emitter, watches[position], (possible_mode & vskip_bit) != 0);
    });
    return translation;
}

}
