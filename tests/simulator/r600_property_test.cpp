// Seeded random R600 programs, which need not be legal. Rig::run holds each vector path against the portable one.

#include "isa/r600/encoding.hpp"
#include "isa/text.hpp"
#include "simulator/stepper.hpp"
#include "tests/simulator/rig.hpp"

#include <random>

namespace lanewise::test {
namespace {

using namespace r600;

constexpr unsigned gprs = 6;

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    Rig rig() {
        Code code(3 + below(6));
        for (CfInstruction& cf : code)
            cf = control_flow(unsigned(code.size()));
        code.push_back({.end_of_program = true});
        lay_out(code);
        Rig rig = r600_rig("");
        rig.program.code = encode(code, Generation::evergreen);
        for (unsigned flips = sometimes(3) ? 1 + below(3) : 0; flips > 0; --flips)
            rig.program.code[random_() % rig.program.code.size()] ^= 1U << below(32);
        rig.program.header = {.gprs = gprs, .lds_bytes = 256, .scratch_bytes = 64};
        rig.launch.group_size = {sometimes(2) ? wave_size : 1 + below(wave_size), 1, 1};
        rig.options.max_steps = 200;
        for (unsigned slot = 0; slot < 2; ++slot)
            rig.bind_slot(slot, tabulate(1 + below(100), [&](uint32_t) { return word(); }));
        for (unsigned index = channel_of(2, 'x'); index < gprs * channels; ++index)
            rig.set_vector(index, tabulate(sometimes(2) ? 1 : wave_size, [&](uint32_t) { return word(); }));
        return rig;
    }

private:
    uint8_t below(size_t limit) { return uint8_t(random_() % limit); }
    bool sometimes(unsigned one_in) { return below(one_in) == 0; }

    uint32_t word() {
        const uint32_t edges[] = {0, 1, 4, 0x400000, f(1), f(-2.5), 0x7f800000, 0x7fc00000, 0x80000000, UINT32_MAX};
        return sometimes(2) ? below(4) : sometimes(3) ? uint32_t(random_()) : edges[below(std::size(edges))];
    }

    Source source(bool has_abs) {
        const uint16_t others[] = {sel::pv,          sel::pv,      sel::ps, sel::literal, sel::one,
                                   sel::queue_a_pop, sel::queue_b, 128,     133};
        const uint16_t selector = sometimes(2) ? below(gprs) : others[below(std::size(others))];
        return {selector, below(channels), sometimes(20), sometimes(6), has_abs && sometimes(8)};
    }

    AluInstruction instruction() {
        const AluOp common[] = {AluOp::mov,      AluOp::add,         AluOp::add_int, AluOp::pred_setgt_int,
                                AluOp::mova_int, AluOp::lds_read_ret};
        AluInstruction alu{.op = sometimes(2) ? common[below(std::size(common))]
                                              : AluOp(random_() % std::size(table::alu))};
        alu.op = info(alu.op).exists_on(Generation::evergreen) ? alu.op : AluOp::mov;
        const AluForm form = info(alu.op).form;
        for (size_t i = 0; i < alu.sources().size(); ++i) {
            alu.src[i] = source(form == AluForm::op2);
            alu.src[i].negate &= form != AluForm::lds;
        }
        alu.predicate = sometimes(5) ? PredicateSelect(2 + below(2)) : PredicateSelect::off;
        if (form == AluForm::lds)
            return alu;
        alu.dst_gpr = below(gprs);
        alu.dst_relative = sometimes(20);
        alu.write = form == AluForm::op3 || !sometimes(4);
        alu.clamp = sometimes(10);
        alu.update_exec = form == AluForm::op2 && sometimes(3);
        alu.update_predicate = form == AluForm::op2 && sometimes(2);
        return alu;
    }

    Group group() {
        Group group;
        const AluInstruction repeated = instruction();
        const bool repeats = sometimes(5);
        for (uint8_t slot = 0; slot < slot_count; ++slot) {
            AluInstruction next = repeats && slot < channels ? repeated : instruction();
            next.dst_channel = slot < channels ? slot : below(channels);
            if (repeats || sometimes(2))
                group.instructions.push_back(next);
        }
        if (group.instructions.empty())
            group.instructions.push_back(repeated);
        unsigned literals = 0;
        for (const AluInstruction& each : group.instructions) {
            for (const Source used : each.sources())
                literals = std::max(literals, used.selector == sel::literal ? used.channel + 1U : 0);
        }
        while (group.literals.size() < literals)
            group.literals.push_back(word());
        return group;
    }

    FetchInstruction fetch() {
        const uint8_t formats[] = {1, 5, 26, data_format::r32, data_format::rg32, data_format::rgba32, below(48)};
        FetchInstruction fetch{.op = sometimes(4) ? FetchOp::read_scratch : FetchOp::vfetch,
                               .src_gpr = below(gprs),
                               .src_swizzle = {below(channels)},
                               .dst_gpr = below(gprs),
                               .data_format = formats[below(std::size(formats))],
                               .numbers = FetchInstruction::Numbers(below(3))};
        for (uint8_t channel = 0; channel < channels; ++channel)
            fetch.dst_swizzle[channel] = sometimes(2) ? channel : sometimes(2) ? uint8_t{pick::masked} : below(6);
        return fetch;
    }

    CfInstruction control_flow(unsigned count) {
        using enum CfOp;
        const CfOp ops[] = {alu,
                            alu,
                            alu,
                            alu,
                            alu,
                            alu_push_before,
                            alu_push_before,
                            alu_push_before,
                            tex,
                            tex,
                            mem_rat,
                            mem_rat,
                            mem_scratch,
                            jump,
                            loop_start_dx10,
                            CfOp(below(size_t(jumptable) + 1))};
        CfInstruction cf{.op = ops[below(std::size(ops))], .address = below(count + 1)};
        cf.op = info(cf.op).exists_on(Generation::evergreen) ? cf.op : nop;
        cf.kcache[0] = {KcacheLock::Mode::one_line, below(2)};
        for (unsigned members = 1 + below(4); members > 0; --members) {
            if (info(cf.op).format == CfFormat::alu)
                cf.groups.push_back(group());
            else if (info(cf.op).format == CfFormat::fetch)
                cf.fetches.push_back(fetch());
        }
        cf.type = below(2);
        cf.gpr = below(gprs);
        cf.index_gpr = below(gprs);
        cf.channel_mask = below(16);
        cf.rat_op = cf.op == mem_rat ? RatOp(below(std::size(table::rat))) : RatOp::nop;
        cf.rat_op = info(cf.rat_op).exists_on(Generation::evergreen) ? cf.rat_op : RatOp::store_raw;
        return cf;
    }

    std::mt19937 random_;
};

// A debugger's translation keeps every value in its own place, and the usual one takes every short cut.
void check_stepping_agrees(const Rig& rig, sim::Memory memory) {
    const auto stepper = sim::make_stepper(rig.program, rig.launch, memory, rig.options, sim::Fidelity::every_step);
    stepper->start({});
    while (stepper->advance(1) == sim::GroupStatus::running) {
    }
    CHECK(stepper->progress(0).steps > 0);
    CHECK((memory == rig.memory));
    for (unsigned index = 0; index < gprs * channels; ++index) {
        const sim::Row* row = stepper->vector(0, index);
        CHECK_MESSAGE((!row || *row == rig.result.registers->vectors[index]), "channel ", index, " of\n",
                      disassemble(rig.program));
    }
}

TEST_CASE("arbitrary R600 code ends in a result, a finding or a refusal, and the same when it is stepped") {
    uint64_t instructions = 0;
    for (unsigned seed = 0; seed < 2000; ++seed) {
        CAPTURE(seed);
        Rig rig = Generator(seed).rig();
        const sim::Memory before = rig.memory;
        try {
            rig.run();
        } catch (const InputError&) {
            continue;
        }
        check_stepping_agrees(rig, before);
        instructions += rig.result.statistics.instructions;
    }
    CHECK(instructions > 10'000);
}

}
}
