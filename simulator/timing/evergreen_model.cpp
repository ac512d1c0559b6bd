// An Evergreen SIMD engine changes waves only between clauses. Two waves at a time run ALU clauses, and alternate: a
// group takes four cycles to issue and eight to finish. Meanwhile other waves can run a fetch clause and write to
// memory. Between two of its clauses a wave spends about 40 cycles in the sequencer, which the others can fill.

#include "isa/r600/syntax.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/r600/listing.hpp"
#include "simulator/timing/arbiter.hpp"
#include "simulator/timing/model.hpp"

namespace lanewise::sim::timing {
namespace {

namespace isa = lanewise::r600;
using isa::CfFormat;
using isa::CfInstruction;
using isa::CfOp;
using r600::Site;

constexpr unsigned group_latency = 2 * cadence;
constexpr unsigned kcache_line_bytes = isa::kcache_line * isa::channels * 4;

// What a wave needs to go on. The sequencer can take any number at once.
enum class Category : uint8_t { alu, fetch, exports, sequencer, count };

constexpr std::array busy_activities{Activity::alu_busy, Activity::memory_busy, Activity::export_busy,
                                     Activity::clause_switch};

enum class Effect : uint8_t { none, wait_for_writes, write, complete_write, read, exports, colour_export };

// All that timing needs of a control-flow instruction, a group or a fetch.
struct Timed {
    Category category = Category::sequencer;
    Effect effect = Effect::none;
    bool is_member = false;     // of a clause
    bool waits = false;         // for earlier fetch clauses
    bool reaches_out = false;   // a group that may have a footprint
    bool is_inner = false;      // a group that does not, after which its wave keeps the ALU
    bool is_barrier = false;    // a group with GROUP_BARRIER
    bool is_uncached = false;   // a fetch
    uint8_t slots = 0;          // of a group
    uint8_t registers = 1;      // of an export or a write
    uint8_t constant_lines = 0; // those that an ALU clause locks, from `first_constant_line` in Code::constant_lines
    uint32_t first_constant_line = 0;
};

struct Code {
    std::vector<Timed> timed; // by position
    std::vector<uint64_t> constant_lines;
};

Timed time_group(const isa::Group& group) {
    Timed timed{.category = Category::alu, .is_member = true};
    for (const isa::AluInstruction& alu : group.instructions) {
        timed.slots += alu.op != isa::AluOp::nop;
        timed.is_barrier |= alu.op == isa::AluOp::group_barrier;
        timed.reaches_out |= info(alu.op).form == isa::AluForm::lds || alu.is_relative();
    }
    return timed;
}

Timed time_control_flow(const CfInstruction& cf) {
    Timed timed{.waits = cf.barrier, .registers = uint8_t(cf.burst_count + 1)};
    const CfFormat format = info(cf.op).format;
    timed.category = format == CfFormat::alu       ? Category::alu
                     : format == CfFormat::fetch   ? Category::fetch
                     : format >= CfFormat::export_ ? Category::exports
                                                   : Category::sequencer;
    if (format == CfFormat::export_)
        timed.effect = cf.type == 0 ? Effect::colour_export : Effect::exports;
    else if (cf.op == CfOp::mem_scratch_read)
        timed.effect = Effect::read;
    else if (format > CfFormat::export_)
        timed.effect = cf.op == CfOp::mem_rat ? Effect::complete_write : Effect::write;
    else if (cf.op == CfOp::wait_ack)
        timed.effect = Effect::wait_for_writes;
    return timed;
}

void add_constant_lines(Code& code, const isa::Code& program, uint32_t cf, const Launch& launch) {
    Timed& timed = code.timed.back();
    timed.first_constant_line = uint32_t(code.constant_lines.size());
    for (const isa::KcacheLock lock : kcache_locks(program, cf)) {
        const auto bank = std::ranges::find(launch.constant_banks, lock.bank, &BoundBuffer::slot);
        const uint64_t address = bank == launch.constant_banks.end() ? 0 : bank->address;
        for (unsigned i = 0; i < isa::locked_constants(lock) / isa::kcache_line; ++i, ++timed.constant_lines)
            code.constant_lines.push_back((address + uint64_t{lock.line + i} * kcache_line_bytes) / line_bytes);
    }
}

const r600::Listing& listing_of(const Kernel& kernel) {
    return static_cast<const r600::Listing&>(*kernel.translation.code);
}

Code time_code(const Kernel& kernel) {
    const r600::Listing& listing = listing_of(kernel);
    Code code;
    for (const Site& site : listing.sites()) {
        if (site.kind >= Site::Kind::end) {
            code.timed.emplace_back();
            continue;
        }
        const CfInstruction& cf = listing.code()[site.cf];
        if (site.kind == Site::Kind::group) {
            Timed& timed = code.timed.emplace_back(time_group(cf.groups[site.member]));
            timed.is_inner = !timed.reaches_out && !timed.is_barrier && !listing.is_last_of_its_instruction(site);
        } else if (site.kind == Site::Kind::fetch) {
            code.timed.push_back(
                {.category = Category::fetch, .is_member = true, .is_uncached = cf.fetches[site.member].uncached});
        } else {
            code.timed.push_back(time_control_flow(cf));
            if (info(cf.op).format == CfFormat::alu)
                add_constant_lines(code, listing.code(), site.cf, kernel.launch);
        }
    }
    return code;
}

// Code with no header is taken to ask for the registers that it names.
uint32_t gprs_of(const Kernel& kernel) {
    if (const std::optional<uint32_t> given = kernel.program.header.gprs)
        return *given;
    uint32_t gprs = 1;
    for (const Site& site : listing_of(kernel).sites()) {
        for (const r600::ChannelUse use : listing_of(kernel).channels_used(site))
            gprs = std::max(gprs, use.gpr < isa::first_clause_temporary ? use.gpr + 1 : 0);
    }
    return gprs;
}

class EvergreenModel final : public Model {
public:
    EvergreenModel(const Chip& chip, const Kernel& kernel, Surroundings surroundings)
        : Model(chip, kernel, std::move(surroundings),
                {{Occupancy::Limit::gprs, gprs_of(kernel), chip.gprs},
                 {Occupancy::Limit::stack, kernel.program.header.stack_entries.value_or(0), chip.stack_entries}}),
          owned_code_(time_code(kernel)), code_(owned_code_.timed.data()),
          engines_(chip.compute_units, {TextureUnit(chip)}), states_(waves_.size()),
          constants_(chip.constant_cache_bytes, chip.constant_cache_ways) {}

private:
    // Its seats are in the order of the waves' launch, or of their last ALU clause.
    using Sequencer = Arbiter<Category, TimedWave>;
    using Seat = Sequencer::Seat;

    // The even or the odd place in the ALU's pipeline.
    struct AluPlace {
        Cycle free = 0;
        TimedWave* wave = nullptr;
    };

    struct Engine {
        TextureUnit texture;
        Port exports;
        std::array<AluPlace, 2> places;
        Cycle alu_free = 0;
        Cycle next_choice = never; // no seat can go on before it
        Sequencer sequencer;
    };

    struct WaveState {
        Cycle clause_ended = 0; // 0 before the first
        Cycle fetched = 0;
        Cycle written = 0;
        uint32_t last_fetch = 0; // its position
        bool has_ended = false;
    };

    Cycle step(uint32_t number, Cycle now) override {
        Engine& engine = engines_[number];
        if (engine.next_choice <= now)
            choose_clauses(engine, now);
        const auto turn_of = [](const AluPlace& place) { return place.wave ? place.free : never; };
        AluPlace& place = engine.places[turn_of(engine.places[1]) < turn_of(engine.places[0])];
        if (turn_of(place) <= now && engine.alu_free < now + cadence)
            issue_group(engine, place, now);
        if (engine.places[0].wave && engine.places[1].wave && engine.alu_free >= now + cadence)
            run_ahead(engine, now);
        const Cycle first_turn = std::min(turn_of(engine.places[0]), turn_of(engine.places[1]));
        return std::min(engine.next_choice,
                        std::max(first_turn, engine.alu_free + 1 - std::min<Cycle>(engine.alu_free, cadence)));
    }

    // While two waves hold the ALU, nothing else on the chip can affect their groups, or be affected by them.
    void run_ahead(Engine& engine, Cycle now) {
        for (;;) {
            AluPlace& place = engine.places[engine.places[1].free < engine.places[0].free];
            TimedWave& wave = *place.wave;
            if (!code_[wave.position].is_inner || (wave.left_in_run == 1 && wave.next_run == wave.end_of_runs))
                return;
            now += rounded(std::max(place.free, engine.alu_free + 1 - cadence) - now);
            take_alu(engine, wave, now);
            place.free = wave.ready;
            move_on(wave);
        }
    }

    void take_alu(Engine& engine, TimedWave& wave, Cycle now) {
        spend(wave, Activity::alu_busy, now);
        charge(wave, Activity::issue, group_latency, wave.position);
        engine.alu_free = std::max(engine.alu_free, now) + cadence;
        wave.work += cadence;
    }

    void count_executions() override {
        for (size_t position = 0; position < instructions.size(); ++position) {
            const Timed& timed = code_[position];
            const uint64_t groups =
                timed.is_member && timed.category == Category::alu ? instructions[position].executions : 0;
            counters.busy[Resource::alu] += double(groups * cadence);
            counters.events[Event::groups] += groups;
            counters.events[Event::slots] += groups * timed.slots;
        }
    }

    void choose_clauses(Engine& engine, Cycle now) {
        engine.next_choice = never;
        const Cycle next = engine.sequencer.serve(now, [&](Seat& seat) { start(engine, seat, now); });
        engine.next_choice = std::min(engine.next_choice, next);
        for (; !retired_.empty(); retired_.pop_back())
            engine.sequencer.remove(engine.sequencer.seat_of(*retired_.back()));
    }

    void start(Engine& engine, Seat& seat, Cycle now) {
        TimedWave& wave = *seat.wave;
        WaveState& state = states_[wave.index];
        if (state.has_ended) {
            engine.sequencer.suspend(seat);
            retired_.push_back(&wave);
            return retire(wave);
        }
        spend(wave, busy_activities[size_t(seat.category)], now);
        switch (seat.category) {
        case Category::alu: return enter_alu(engine, seat, now);
        case Category::fetch: run_fetch_clause(engine, wave, state, now); break;
        case Category::exports:
            if (code_[wave.position].effect == Effect::read)
                run_scratch_read(engine, wave, state, now);
            else
                run_export(engine, wave, state, now);
            break;
        default: spend_issuing(wave, cadence); state.has_ended = !move_on(wave);
        }
        prepare(engine, seat);
    }

    static void update_alu_room(Engine& engine) {
        const auto room_in = [](const AluPlace& place) { return place.wave ? never : place.free; };
        engine.sequencer.free[Category::alu] = std::min(room_in(engine.places[0]), room_in(engine.places[1]));
    }

    // A wave that has been at a barrier may be in the middle of its clause.
    void enter_alu(Engine& engine, Seat& seat, Cycle now) {
        if (TimedWave& wave = *seat.wave; !code_[wave.position].is_member)
            move_on(wave);
        const bool is_first_free = !engine.places[0].wave && engine.places[0].free <= now;
        engine.places[is_first_free ? 0 : 1] = {now, seat.wave};
        engine.sequencer.suspend(seat);
        update_alu_room(engine);
    }

    void issue_group(Engine& engine, AluPlace& place, Cycle now) {
        TimedWave& wave = *place.wave;
        const uint32_t position = wave.position;
        const Timed& group = code_[position];
        take_alu(engine, wave, now);
        if (group.reaches_out)
            stall_engine(engine, wave);
        place.free = wave.ready;

        const bool goes_on = move_on(wave);
        if (goes_on && code_[wave.position].is_member && !group.is_barrier)
            return;
        WaveState& state = states_[wave.index];
        state.has_ended = !goes_on;
        state.clause_ended = wave.ready;
        engine.sequencer.move_to_back(engine.sequencer.seat_of(wave));
        place.wave = nullptr;
        update_alu_room(engine);
        engine.next_choice = std::min(engine.next_choice, place.free);
        if (group.is_barrier && goes_on)
            wait_at_barrier(wave, position);
        else
            admit(wave, false);
    }

    // No wave can leave in mid-clause, so bank conflicts and indexed constants hold up the whole engine.
    void stall_engine(Engine& engine, TimedWave& wave) {
        const auto [footprint, lines] = reach_of(wave);
        const unsigned lds_stall = std::max<unsigned>(footprint.bank_cycles, cadence) - cadence;
        count_lds(wave, footprint.bank_cycles, footprint.conflict_cycles);
        spend(wave, Activity::lds_wait, wave.ready + lds_stall);
        Cycle loaded = around.now;
        lines.each([&](uint64_t line) { loaded = std::max(loaded, read_constants(line)) + cadence; });
        const Cycle constant_stall = std::max<Cycle>(loaded - around.now, cadence) - cadence;
        spend(wave, Activity::constant_wait, wave.ready + constant_stall);
        engine.alu_free += lds_stall + constant_stall;
        wave.work += lds_stall;
    }

    Cycle read_constants(uint64_t line) {
        const auto [cached, is_hit] = constants_.look_up(line);
        ++counters.events[Event::constant_lookups];
        if (!is_hit) {
            ++counters.events[Event::constant_misses];
            cached.ready = around.memory.read(line, around.now, around.now);
        }
        return cached.ready;
    }

    void run_fetch_clause(Engine& engine, TimedWave& wave, WaveState& state, Cycle now) {
        bool goes_on = move_on(wave);
        for (; goes_on && code_[wave.position].is_member; goes_on = move_on(wave)) {
            const auto [footprint, lines] = reach_of(wave);
            const unsigned cycles = std::max<unsigned>(load_cycles(chip_, footprint), footprint.bank_cycles);
            const auto kind =
                code_[wave.position].is_uncached ? TextureUnit::Kind::uncached_load : TextureUnit::Kind::load;
            state.fetched = engine.texture.access({kind, lines, cycles}, now, around.memory, counters);
            state.last_fetch = wave.position;
            note_in_flight(wave, 0, state.fetched);
            spend_issuing(wave, cycles);
            wave.work += cycles;
        }
        state.has_ended = !goes_on;
        state.clause_ended = wave.ready;
        engine.sequencer.free[Category::fetch] = with_room(engine.texture.free());
    }

    // R600 asks for it as for an export, and is taken to answer as for a fetch.
    void run_scratch_read(Engine& engine, TimedWave& wave, WaveState& state, Cycle now) {
        const auto [footprint, lines] = reach_of(wave);
        const unsigned cycles = load_cycles(chip_, footprint);
        state.fetched =
            engine.texture.access({TextureUnit::Kind::uncached_load, lines, cycles}, now, around.memory, counters);
        state.last_fetch = wave.position;
        spend_issuing(wave, cycles);
        state.has_ended = !move_on(wave);
        state.clause_ended = wave.ready;
    }

    Cycle with_room(Cycle drained) const { return drained - std::min<Cycle>(drained, chip_.memory_queue_cycles); }

    void run_export(Engine& engine, TimedWave& wave, WaveState& state, Cycle now) {
        const Timed& timed = code_[wave.position];
        const bool is_write = timed.effect == Effect::write || timed.effect == Effect::complete_write;
        const auto [footprint, lines] = is_write ? reach_of(wave) : Reach{};
        const bool is_coalesced = footprint.pattern == Footprint::Pattern::coalesced;
        const unsigned cycles =
            !is_write ? chip_.export_cycles * timed.registers
                      : std::max<unsigned>(is_coalesced ? chip_.coalesced_store_cycles : chip_.store_cycles,
                                           footprint.dwords * 4 / line_bytes);
        const Cycle read = export_rows(engine.exports, now, cycles, timed.effect == Effect::colour_export);
        spend_issuing(wave, cycles);
        spend(wave, Activity::export_wait, read);

        // The complete path, which can do atomics, takes each dword on its own. The fast path takes whole lines.
        const bool is_complete = timed.effect == Effect::complete_write && !footprint.is_image && !lines.spans.empty();
        const double line_cycles = is_complete ? chip_.complete_path_cycles * footprint.dwords / lines.count() : 1;
        Cycle accepted = read;
        lines.each([&](uint64_t line) {
            accepted = std::max(accepted, around.memory.write(line, now, read, line_cycles) - chip_.l2_latency);
        });
        if (is_write)
            state.written = std::max(state.written, accepted + chip_.l2_latency + chip_.l1_latency);
        engine.sequencer.free[Category::exports] = std::max(read, with_room(accepted));
        state.has_ended = !move_on(wave);
        state.clause_ended = wave.ready;
    }

    // Works out when the wave's next clause can first start. Branches run while the sequencer switches clauses.
    void prepare(Engine& engine, Seat& seat) {
        TimedWave& wave = *seat.wave;
        WaveState& state = states_[wave.index];
        const Timed& timed = code_[wave.position];
        if ((timed.waits || state.has_ended) && state.fetched > wave.ready) {
            spend(wave, Activity::memory_wait, state.fetched, state.last_fetch);
            state.clause_ended = wave.ready;
        }
        const Category category = state.has_ended ? Category::sequencer : timed.category;
        if (timed.effect == Effect::wait_for_writes)
            spend(wave, Activity::memory_wait, state.written);
        if (category != Category::sequencer) {
            if (state.clause_ended != 0)
                spend(wave, Activity::clause_switch, state.clause_ended + chip_.clause_switch_cycles);
            for (unsigned i = 0; i < timed.constant_lines; ++i)
                spend(wave, Activity::constant_wait,
                      read_constants(owned_code_.constant_lines[timed.first_constant_line + i]));
        }
        engine.sequencer.schedule(seat, category, wave.ready, around.now);
        engine.next_choice = std::min(engine.next_choice, std::max(seat.ready, engine.sequencer.free[seat.category]));
    }

    void admit(TimedWave& wave, bool is_new) override {
        Engine& engine = engines_[wave.unit];
        if (is_new)
            states_[wave.index] = {};
        prepare(engine, is_new ? engine.sequencer.add(wave) : engine.sequencer.seat_of(wave));
    }

    const Code owned_code_;
    const Timed* code_; // by position
    std::vector<Engine> engines_;
    std::vector<WaveState> states_; // by wave
    Cache constants_;
    std::vector<const TimedWave*> retired_; // in this step
};

}

std::unique_ptr<Model> make_evergreen_model(const Chip& chip, const Kernel& kernel, Surroundings around) {
    return std::make_unique<EvergreenModel>(chip, kernel, std::move(around));
}

}
