// A Southern Islands compute unit has four SIMDs, which take turns: each gets every fourth cycle. In its cycle a SIMD
// issues at most one instruction of each category, each from a different wave, and the oldest wave goes first. An ALU
// result is ready by the wave's next turn, so nothing tracks registers: a wave only ever waits at s_waitcnt.

#include "simulator/engine/kernel.hpp"
#include "simulator/si/listing.hpp"
#include "simulator/timing/arbiter.hpp"
#include "simulator/timing/model.hpp"

#include <utility>

namespace lanewise::sim::timing {
namespace {

namespace isa = lanewise::si;
using isa::Counter;
using isa::Flag;
using isa::Opcode;
using isa::Slot;
using isa::Timing;

// Those of the last kind never leave the wave's instruction buffer, so any number can issue at once.
enum class Category : uint8_t { vector, scalar, memory, lds, exports, branch, internal, count };

constexpr std::array busy_activities{Activity::alu_busy,   Activity::scalar_busy, Activity::memory_busy,
                                     Activity::lds_busy,   Activity::export_busy, Activity::scalar_busy,
                                     Activity::scalar_busy};

enum class Effect : uint8_t { none, branch, barrier, scalar_load, lds, memory, exports };

// What the instruction before a branch may have written, for the branch to wait for.
enum Written : uint8_t { writes_mask = 1, writes_scc = 2 };

constexpr uint32_t block_bytes = 32; // what a wave fetches at a time
constexpr uint64_t first_code_line = (Memory::gds_address - (uint64_t{1} << 32)) / line_bytes;
constexpr unsigned cycles_asleep = 64;

// All that timing needs of an instruction.
struct Timed {
    uint32_t address = 0;
    uint32_t fall_through = 0; // a position
    uint16_t cycles = cadence; // for which the wave, and its SIMD's issue slot, are taken
    uint16_t unit_cycles = 0;  // of the LDS, the scalar cache or the export bus
    Category category = Category::internal;
    Effect effect = Effect::none;
    TextureUnit::Kind kind = TextureUnit::Kind::load;
    isa::WaitCounts limits; // what it waits for: its operand, or else room in the counters that it raises
    uint8_t amount = 1;     // that it adds to lgkmcnt
    uint8_t writes = 0;     // these two are Written bits
    uint8_t minds = 0;
    bool waits = false;
    bool is_misaligned = false;
    bool delays_scalars = false;
    bool is_scalar_alu = false;
    bool is_conditional = false;
    bool is_colour = false;

    // Between it and the next in line, in whole turns. These two are only for an instruction that is no branch.
    uint16_t hazard_cycles = 0;
    uint16_t fetch_cycles = 0;
};

unsigned alu_cycles(const Chip& chip, Timing timing) {
    switch (timing) {
    case Timing::scalar_slow: return chip.slow_scalar_cycles;
    case Timing::convert: return chip.convert_cycles;
    case Timing::fused: return chip.fma_cycles;
    case Timing::quarter_rate: return chip.quarter_rate_cycles;
    case Timing::double_add: return chip.double_add_cycles;
    case Timing::double_multiply: return chip.double_multiply_cycles;
    default: return cadence;
    }
}

void time_alu(Timed& timed, const Chip& chip, const si::Site& site) {
    const Opcode opcode = site.instruction.opcode;
    timed.category = is_vector(site.row().format) ? Category::vector : Category::scalar;
    timed.is_scalar_alu = timed.category == Category::scalar;
    timed.cycles = uint16_t(alu_cycles(chip, site.row().timing));
    timed.delays_scalars = (site.row().timing == Timing::full_rate && site.row().profile[Slot::carry]) ||
                           opcode == Opcode::v_readlane_b32 || opcode == Opcode::v_readfirstlane_b32;
}

void time_control(Timed& timed, const isa::Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::s_nop: timed.cycles = uint16_t(cadence * ((instruction.immediate & 7) + 1)); break;
    case Opcode::s_sleep: timed.cycles += cycles_asleep * (instruction.immediate & 7); break;
    case Opcode::s_barrier: timed.effect = Effect::barrier; break;
    case Opcode::s_waitcnt: timed.limits = isa::WaitCounts::decode(instruction.immediate); break;
    case Opcode::s_endpgm: timed.limits = isa::WaitCounts::decode(0); break;
    default: break;
    }
}

void time_branch(Timed& timed, const si::Site& site) {
    const Opcode opcode = site.instruction.opcode;
    timed.category = Category::branch;
    timed.effect = Effect::branch;
    timed.is_conditional = site.row().has(Flag::branches) && site.goes_on();
    if (timed.is_conditional)
        timed.minds =
            writes_mask | (opcode == Opcode::s_cbranch_scc0 || opcode == Opcode::s_cbranch_scc1 ? writes_scc : 0);
}

// The bus between a SIMD and the LDS carries a dword of each lane in two cycles, each way.
void time_lds(Timed& timed, const Chip& chip, const isa::Instruction& instruction) {
    const auto dwords = [&](Slot slot) { return operand_dwords(instruction, slot); };
    const unsigned moved =
        std::max({dwords(Slot::address) + dwords(Slot::data) + dwords(Slot::data1), dwords(Slot::dst), 1U});
    timed.category = Category::lds;
    timed.effect = Effect::lds;
    timed.cycles = uint16_t(cadence * moved);
    timed.unit_cycles = uint16_t(instruction.opcode == Opcode::ds_write_b64 ? chip.lds_write_b64_cycles : 2 * moved);
}

void time_memory(Timed& timed, const Chip& chip, const si::Site& site) {
    using enum TextureUnit::Kind;
    const isa::OpcodeInfo& row = site.row();
    timed.category = Category::memory;
    timed.effect = Effect::memory;
    timed.cycles = uint16_t(chip.memory_issue_cycles);
    timed.kind = row.has(Flag::atomic)   ? atomic
                 : row.has(Flag::stores) ? store
                 : site.instruction.glc  ? uncached_load
                                         : load;
    if (row.has(Flag::stores))
        timed.unit_cycles = uint16_t(row.has(Flag::compares) ? 2 * chip.store_cycles : chip.store_cycles);
}

void time_scalar_load(Timed& timed, const Chip& chip, const si::Site& site) {
    const unsigned dwords = operand_dwords(site.instruction, Slot::dst);
    timed.category = Category::scalar;
    timed.effect = Effect::scalar_load;
    timed.cycles = uint16_t(std::max(cadence, dwords));
    timed.unit_cycles = uint16_t(std::max(4 * dwords / chip.scalar_cache_bytes_per_cycle, 1U));
    timed.amount = site.events[0].amount;
}

void time_export(Timed& timed, const Chip& chip, const si::Site& site) {
    timed.category = Category::exports;
    timed.effect = Effect::exports;
    timed.unit_cycles = uint16_t(site.instruction.compressed ? chip.export_cycles / 2 : chip.export_cycles);
    timed.is_colour = site.events[0].event == isa::Event::colour_export;
}

Timed time_instruction(const Chip& chip, const si::Listing& listing, const si::Site& site) {
    Timed timed{.address = site.address, .fall_through = site.goes_on() ? listing.position_of(site.next) : UINT32_MAX};
    if (!site.is_legal())
        return timed;
    switch (site.row().timing) {
    case Timing::control: time_control(timed, site.instruction); break;
    case Timing::branch: time_branch(timed, site); break;
    case Timing::scalar_memory: time_scalar_load(timed, chip, site); break;
    case Timing::data_share: time_lds(timed, chip, site.instruction); break;
    case Timing::vector_memory: time_memory(timed, chip, site); break;
    case Timing::export_data: time_export(timed, chip, site); break;
    default: time_alu(timed, chip, site);
    }
    for (const isa::RaisedEvent& raised : site.events)
        timed.limits[counter_of(raised.event)] = uint8_t(info(counter_of(raised.event)).max - 1);
    timed.waits = timed.limits != isa::WaitCounts{};
    timed.is_misaligned = site.next - site.address == 8 && site.address % block_bytes >= 12;
    timed.writes = (overlaps(site.writes, isa::RegisterList{{isa::vcc, 2}, {isa::exec, 2}}) ? writes_mask : 0) |
                   (overlaps(site.writes, isa::RegisterRange{isa::scc, 1}) ? writes_scc : 0);
    return timed;
}

const si::Listing& listing_of(const Kernel& kernel) {
    return static_cast<const si::Listing&>(*kernel.translation.code);
}

// Code with no header is taken to ask for the registers that it names.
si::Allocation allocation_of(const Kernel& kernel) {
    unsigned vgprs = 1, sgprs = 0;
    for (const si::Site& site : listing_of(kernel).sites()) {
        for (const isa::RegisterList* registers : {&site.reads, &site.writes}) {
            for (const isa::RegisterRange range : *registers) {
                if (range.first.is_vgpr())
                    vgprs = std::max(vgprs, range.first.index() + range.count);
                else if (range.first.is_sgpr())
                    sgprs = std::max(sgprs, range.first.index() + range.count);
            }
        }
    }
    const ProgramHeader& header = kernel.program.header;
    const si::Allocation& given = listing_of(kernel).allocation();
    return {.sgprs = header.sgprs ? given.sgprs : (sgprs + 2 + 7) / 8 * 8,
            .vgprs = header.vgprs ? given.vgprs : (vgprs + 3) / 4 * 4};
}

// A wave's wait counters, each as the cycles in which its last sixteen operations finish.
class WaitCounters {
public:
    void reset() { raised_ = {}; }

    void raise(Counter counter, Cycle done) {
        uint32_t at = raised_[size_t(counter)]++;
        for (unsigned moved = 1; at != 0 && moved < size && entry(counter, at - 1) > done; ++moved, --at)
            entry(counter, at) = entry(counter, at - 1);
        entry(counter, at) = done;
    }

    Cycle falls_to(Counter counter, unsigned limit) {
        const uint32_t raised = raised_[size_t(counter)];
        return raised <= limit ? 0 : entry(counter, raised - 1 - limit);
    }

private:
    static constexpr unsigned size = 16;

    Cycle& entry(Counter counter, uint32_t number) { return done_[number % size][size_t(counter)]; }

    std::array<uint32_t, 3> raised_{};
    std::array<std::array<Cycle, 3>, size> done_{}; // rings, in rising order. A short wave uses only their starts
};

class SiModel final : public Model {
public:
    SiModel(const Chip& chip, const Kernel& kernel, Surroundings surroundings, const si::Allocation& allocation)
        : Model(chip, kernel, std::move(surroundings),
                {{Occupancy::Limit::vgprs, allocation.vgprs, chip.vgprs},
                 {Occupancy::Limit::sgprs, allocation.sgprs, chip.sgprs}}),
          simds_(size_t{chip.compute_units} * cadence), compute_units_(chip.compute_units, {TextureUnit(chip)}),
          states_(waves_.size()) {
        for (const si::Site& site : listing_of(kernel).sites())
            code_.push_back(time_instruction(chip, listing_of(kernel), site));
        for (Timed& timed : code_) {
            if (timed.fall_through != UINT32_MAX && timed.effect != Effect::branch && timed.effect != Effect::barrier)
                time_gap(timed, code_[timed.fall_through]);
        }
        set_up_shared_caches(kernel.program.code.size() * 4);
    }

private:
    using Simd = Arbiter<Category, TimedWave>; // the oldest wave has the first seat
    using Seat = Simd::Seat;

    struct ComputeUnit {
        TextureUnit texture;
        Port lds;
        Port exports;
    };

    // What several compute units have between them.
    struct SharedCaches {
        Cache instructions;
        Cache scalars;
        Port scalar_port;
    };

    struct alignas(64) WaveState {
        Cycle scalars_free = 0; // from when a scalar instruction no longer meets a carry on its way to the SGPRs
        Cycle scalars_loaded = 0;
        uint32_t line = 0; // of code, that it fetched last
        WaitCounters counters;
    };

    // Published figures are of kernels that have run before, and so find their code in the caches if it fits.
    void set_up_shared_caches(size_t code_bytes) {
        SharedCaches caches{Cache(chip_.instruction_cache_bytes, chip_.instruction_cache_ways),
                            Cache(chip_.scalar_cache_bytes, chip_.scalar_cache_ways)};
        for (uint64_t line = 0; chip_.code_starts_cached && line * line_bytes < code_bytes; ++line) {
            caches.instructions.look_up(first_code_line + line);
            around.memory.preload(first_code_line + line);
        }
        code_is_cached_ = chip_.code_starts_cached;
        for (uint64_t line = 0; code_is_cached_ && line * line_bytes < code_bytes; ++line)
            code_is_cached_ = caches.instructions.holds(first_code_line + line);
        shared_.assign((chip_.compute_units - 1) / chip_.units_per_shared_cache + 1, caches);
    }

    SharedCaches& shared_caches(const TimedWave& wave) { return shared_[wave.unit / chip_.units_per_shared_cache]; }

    // How long after the issue of one instruction the fetch has the next.
    Cycle fetch_time(const Timed& next) const { return next.is_misaligned ? cadence + chip_.alignment_cycles : 0; }

    void time_gap(Timed& timed, const Timed& next) const {
        timed.hazard_cycles = uint16_t((next.minds & timed.writes) != 0 ? rounded(chip_.branch_delay_cycles) : 0);
        const Cycle taken = rounded(timed.cycles) + timed.hazard_cycles;
        timed.fetch_cycles = uint16_t(rounded(std::max(fetch_time(next), taken) - taken));
    }

    Cycle step(uint32_t number, Cycle now) override {
        Simd& simd = simds_[number];
        unsigned room = chip_.issue_width;
        const Cycle next = simd.serve(now, [&](Seat& seat) __attribute__((always_inline)) {
            if (seat.category == Category::internal || room != 0) {
                room -= seat.category != Category::internal;
                issue(simd, seat, now);
            }
        });
        for (; !retired_.empty(); retired_.pop_back())
            simd.remove(simd.seat_of(*retired_.back()));
        return next;
    }

    // What an instruction always takes is left for count_executions() to add up.
    [[gnu::always_inline]] void issue(Simd& simd, Seat& seat, Cycle now) {
        TimedWave& wave = *seat.wave;
        const uint32_t position = wave.position;
        const Timed& timed = code_[position];
        charge(wave, busy_activities[size_t(timed.category)], now - wave.ready, position);
        pass(wave, Activity::issue, rounded(timed.cycles));
        if (timed.category != Category::internal)
            simd.free[timed.category] = now + timed.cycles;
        wave.work += timed.category == Category::vector ? timed.cycles : 0;
        if (timed.delays_scalars)
            states_[wave.index].scalars_free = wave.ready + chip_.carry_delay_cycles;
        if (timed.effect >= Effect::scalar_load)
            start_access(wave, timed, now);

        if (!move_on(wave, timed.fall_through) || timed.effect == Effect::barrier) [[unlikely]]
            return leave(simd, seat, position);
        if (timed.effect == Effect::branch)
            finish_branch(wave, timed, position, now);
        pass(wave, Activity::hazard, timed.hazard_cycles);
        pass(wave, Activity::instruction_fetch, timed.fetch_cycles);
        prepare(simd, seat, now);
    }

    void pass(TimedWave& wave, Activity activity, Cycle cycles) {
        if (is_observed_) [[unlikely]]
            tell_observers(wave, activity, cycles, wave.position);
        wave.ready += cycles;
    }

    void count_executions() override {
        for (size_t position = 0; position < code_.size(); ++position) {
            const Timed& timed = code_[position];
            const uint64_t executions = instructions[position].executions;
            instructions[position].cycles[Activity::issue] += executions * rounded(timed.cycles);
            if (timed.fall_through != UINT32_MAX) {
                instructions[timed.fall_through].cycles[Activity::hazard] += executions * timed.hazard_cycles;
                instructions[timed.fall_through].cycles[Activity::instruction_fetch] += executions * timed.fetch_cycles;
            }
            if (timed.category == Category::vector || timed.category == Category::scalar)
                counters.busy[timed.category == Category::vector ? Resource::alu : Resource::scalar] +=
                    double(executions * timed.cycles);
        }
    }

    // The wave has issued its last instruction, or a barrier.
    [[gnu::noinline]] void leave(Simd& simd, Seat& seat, uint32_t position) {
        TimedWave& wave = *seat.wave;
        simd.suspend(seat);
        if (wave.left_in_run != 0)
            return wait_at_barrier(wave, position);
        retire(wave);
        retired_.push_back(&wave);
    }

    // Both costs grow with how late in its block the instruction that comes next lies.
    void finish_branch(TimedWave& wave, const Timed& branch, uint32_t position, Cycle now) {
        const auto dwords_past = [](uint32_t address, uint32_t free) {
            return std::max(address % block_bytes / 4, free) - free;
        };
        const uint32_t target = code_[wave.position].address;
        if (wave.position == branch.fall_through) {
            const uint32_t late = branch.is_conditional ? dwords_past(branch.address, 3) : 0;
            spend(wave, Activity::branch, wave.ready + Cycle{late} * chip_.alignment_cycles, position);
        } else {
            const uint32_t late = target > branch.address ? dwords_past(target, 4) : 0;
            spend(wave, Activity::branch, now + chip_.taken_branch_cycles + Cycle{late} * chip_.alignment_cycles,
                  position);
        }
        spend(wave, Activity::instruction_fetch, now + fetch_time(code_[wave.position]));
    }

    // Works out when the wave's next instruction can first issue.
    [[gnu::always_inline]] void prepare(Simd& simd, Seat& seat, Cycle now) {
        TimedWave& wave = *seat.wave;
        const Timed& timed = code_[wave.position];
        WaveState& state = states_[wave.index];
        const uint32_t line = timed.address / line_bytes;
        const bool is_new_line = std::exchange(state.line, line) != line;
        if (code_is_cached_)
            counters.events[Event::instruction_lookups] += is_new_line;
        else if (is_new_line)
            spend(wave, Activity::instruction_fetch,
                  read_through(shared_caches(wave).instructions, first_code_line + line, wave.ready,
                               Event::instruction_lookups, Event::instruction_misses));
        if (timed.is_scalar_alu)
            spend(wave, Activity::hazard, state.scalars_free);
        if (timed.waits)
            wait_for_counters(wave, timed.limits, state);
        simd.schedule(seat, timed.category, wave.ready, now);
    }

    void wait_for_counters(TimedWave& wave, const isa::WaitCounts& limits, WaveState& state) {
        const auto counts = [&](Counter counter) { return limits[counter] != info(counter).max; };
        const auto fall = [&](Counter counter) { return state.counters.falls_to(counter, limits[counter]); };
        if (counts(Counter::vm))
            spend(wave, Activity::memory_wait, fall(Counter::vm));
        if (counts(Counter::lgkm)) {
            spend(wave, Activity::constant_wait, std::min(fall(Counter::lgkm), state.scalars_loaded));
            spend(wave, Activity::lds_wait, fall(Counter::lgkm));
        }
        if (counts(Counter::exp))
            spend(wave, Activity::export_wait, fall(Counter::exp));
    }

    // Returns when the line is in one of the shared caches.
    Cycle read_through(Cache& cache, uint64_t line, Cycle arrival, Event lookups, Event misses) {
        const auto [cached, is_hit] = cache.look_up(line);
        ++counters.events[lookups];
        if (!is_hit) {
            ++counters.events[misses];
            cached.ready = around.memory.read(line, around.now, arrival);
        }
        return cached.ready;
    }

    void raise(const TimedWave& wave, WaveState& state, Counter which, Cycle done, uint8_t amount = 1) {
        done = which == Counter::lgkm ? done
                                      : std::max(done, state.counters.falls_to(which, 0)); // the others fall in order
        note_in_flight(wave, uint8_t(which), done, amount);
        for (unsigned i = 0; i < amount; ++i)
            state.counters.raise(which, done);
    }

    [[gnu::noinline]] void start_access(TimedWave& wave, const Timed& timed, Cycle now) {
        WaveState& state = states_[wave.index];
        ComputeUnit& unit = compute_units_[wave.unit];
        switch (timed.effect) {
        case Effect::scalar_load: return load_scalars(wave, timed, state, now);
        case Effect::memory: return access_memory(wave, timed, state, now);
        case Effect::exports:
            return raise(wave, state, Counter::exp, export_rows(unit.exports, now, timed.unit_cycles, timed.is_colour));
        default: {
            const Footprint footprint = reach_of(wave).footprint;
            const unsigned cycles = std::max(timed.unit_cycles, footprint.bank_cycles);
            count_lds(wave, cycles, std::min<unsigned>(footprint.conflict_cycles, cycles - timed.unit_cycles));
            raise(wave, state, Counter::lgkm, unit.lds.book(now, cycles) + cycles + chip_.lds_latency);
        }
        }
    }

    // Hits overtake misses here, which is why only lgkmcnt(0) covers a scalar load.
    void load_scalars(TimedWave& wave, const Timed& timed, WaveState& state, Cycle now) {
        SharedCaches& caches = shared_caches(wave);
        const Cycle start = caches.scalar_port.book(now, timed.unit_cycles);
        counters.busy[Resource::scalar_cache] += timed.unit_cycles;
        Cycle done = start + timed.unit_cycles;
        reach_of(wave).lines.each([&](uint64_t line) {
            done = std::max(done,
                            read_through(caches.scalars, line, start, Event::constant_lookups, Event::constant_misses));
        });
        done += chip_.scalar_cache_latency;
        state.scalars_loaded = std::max(state.scalars_loaded, done);
        raise(wave, state, Counter::lgkm, done, timed.amount);
    }

    void access_memory(TimedWave& wave, const Timed& timed, WaveState& state, Cycle now) {
        TextureUnit& texture = compute_units_[wave.unit].texture;
        const auto [footprint, lines] = reach_of(wave);
        const bool stores = timed.unit_cycles != 0;
        const unsigned cycles = stores ? timed.unit_cycles : load_cycles(chip_, footprint);
        wave.work += cycles;
        raise(wave, state, Counter::vm,
              texture.access({timed.kind, lines, cycles, footprint.repeats}, now, around.memory, counters));
        if (stores)
            raise(wave, state, Counter::exp, texture.free());
        const Cycle has_room = std::max<Cycle>(texture.free(), chip_.memory_queue_cycles) - chip_.memory_queue_cycles;
        for (Simd& simd : std::span(simds_).subspan(size_t{wave.unit} * cadence, cadence))
            simd.free[Category::memory] = std::max(simd.free[Category::memory], has_room);
    }

    void admit(TimedWave& wave, bool is_new) override {
        Simd& simd = simds_[simd_of(wave)];
        if (WaveState& state = states_[wave.index]; is_new) {
            state.scalars_free = state.scalars_loaded = 0;
            state.line = UINT32_MAX;
            state.counters.reset();
        }
        prepare(simd, is_new ? simd.add(wave) : simd.seat_of(wave), around.now);
    }

    std::vector<Timed> code_;     // by position
    bool code_is_cached_ = false; // all of it, for good
    std::vector<Simd> simds_;
    std::vector<ComputeUnit> compute_units_;
    std::vector<SharedCaches> shared_;
    std::vector<WaveState> states_;         // by wave
    std::vector<const TimedWave*> retired_; // in this step
};

}

std::unique_ptr<Model> make_si_model(const Chip& chip, const Kernel& kernel, Surroundings around) {
    return std::make_unique<SiModel>(chip, kernel, std::move(around), allocation_of(kernel));
}

}
