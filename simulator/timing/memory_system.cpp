#include "simulator/timing/memory_system.hpp"

#include <cmath>
#include <utility>

namespace lanewise::sim::timing {
namespace {

constexpr unsigned chunk_bits = 2; // channels take turns every 256 bytes, which is four lines

// The simulator's buffers lie whole multiples of 4 GiB apart. A driver would pack them, so that their starts would not
// all share a bank and a cache set.
uint64_t staggered(uint64_t line) {
    constexpr uint64_t lines_apart = 5 * 4096 / line_bytes;
    return line + (line >> 26 & 0xff) * lines_apart;
}

}

MemorySystem::MemorySystem(const Chip& chip)
    : stretch_reciprocal_(UINT64_MAX / (uint64_t{2} * chip.channels) + 1), l2_latency_(chip.l2_latency),
      dram_latency_(Cycle(chip.cycles_in(chip.dram_latency_ns))),
      read_cycles_(chip.cycles_in(line_bytes * chip.channels / chip.dram_gb_per_s / chip.dram_efficiency)),
      write_cycles_(read_cycles_ * chip.dram_write_cost), row_cycles_(chip.cycles_in(chip.dram_row_cycle_ns)),
      bank_bits_(std::countr_zero(chip.dram_banks)), row_bits_(std::countr_zero(chip.dram_row_bytes / line_bytes)) {
    Channel channel{Cache(chip.l2_channel_bytes, chip.l2_ways), std::nullopt, std::vector<Bank>(chip.dram_banks)};
    if (chip.write_cache_channel_bytes != 0)
        channel.write_cache.emplace(chip.write_cache_channel_bytes, chip.l2_ways);
    channels_.assign(chip.channels, channel);
    for (uint32_t chunk = 0; chunk < 2 * chip.channels; ++chunk)
        homes_.push_back(home_of(chunk, chip.channels));
    const uint32_t held_bytes = channel.write_cache ? chip.write_cache_channel_bytes : chip.l2_channel_bytes;
    write_backlog_ = Cycle(write_cycles_ * held_bytes / line_bytes);
}

// Tahiti's twelve channels are four quadrants of three. In a quadrant, every third pair of chunks goes to the middle
// channel, and the other pairs are split between the outer two (AMD's OpenCL optimisation guide, chapter 2).
MemorySystem::Home MemorySystem::home_of(uint32_t chunk, uint32_t channels) {
    if (channels % 3 != 0)
        return {uint8_t(chunk % channels), uint8_t(chunk / channels)};
    const uint32_t quadrant = chunk / 2 % (channels / 3), pair = chunk / 2 / (channels / 3);
    if (pair == 1)
        return {uint8_t(3 * quadrant + 1), uint8_t(chunk % 2)};
    return {uint8_t(3 * quadrant + chunk % 2 * 2), uint8_t(pair / 2)};
}

inline MemorySystem::Place MemorySystem::place_of(uint64_t line) {
    const uint64_t chunk = staggered(line) >> chunk_bits;
    const auto stretch = uint64_t(__uint128_t{chunk} * stretch_reciprocal_ >> 64);
    const Home home = homes_[chunk - stretch * homes_.size()];
    return {channels_[home.channel], (2 * stretch + home.chunk) << chunk_bits | (line & ((1 << chunk_bits) - 1))};
}

// A controller reorders its queue to serve each row's requests together. So a request needs no row of its own opened
// if that row is open now, or is still to be opened for another.
Cycle MemorySystem::reach_dram(Place place, Cycle now, double cycles) {
    Bank& bank = place.channel.banks[place.line >> chunk_bits & ((1 << bank_bits_) - 1)];
    const uint64_t number = place.line >> (bank_bits_ + row_bits_);
    const Cycle on_bus = place.channel.bus.book(now, cycles);
    for (const Bank::Row& row : bank.rows) {
        if (row.number == number && (&row == bank.rows.data() || row.opened >= now))
            return std::max(on_bus, row.opened);
    }
    bank.rows = {Bank::Row{number, bank.port.book(now, row_cycles_)}, bank.rows[0], bank.rows[1], bank.rows[2]};
    return std::max(on_bus, bank.rows[0].opened);
}

inline Cycle MemorySystem::fill(Place place, Cycle now, Cycle arrival) {
    const auto [cached, is_hit] = place.channel.l2.look_up(place.line);
    ++events_[Event::l2_lookups];
    if (!is_hit) {
        ++events_[Event::l2_misses];
        ++events_[Event::dram_reads];
        cached.ready = std::max(arrival, reach_dram(place, now, read_cycles_)) + dram_latency_;
    }
    return std::max(arrival, cached.ready);
}

// A line goes to DRAM once for each stay in the cache, and that is booked when it is first written. Writes carry byte
// masks, so nothing is read first. Returns when the cache had room.
inline Cycle MemorySystem::make_dirty(Place place, Cycle now) {
    Cache& cache = place.channel.write_cache ? *place.channel.write_cache : place.channel.l2;
    const auto [cached, is_hit] = cache.look_up(place.line);
    if (!is_hit)
        cached.ready = now;
    if (cached.is_dirty)
        return now;
    cached.is_dirty = 1;
    ++events_[Event::dram_writes];
    return std::max(reach_dram(place, now, write_cycles_), now + write_backlog_) - write_backlog_;
}

Cycle MemorySystem::read(uint64_t line, Cycle now, Cycle arrival) {
    const Place place = place_of(line);
    return fill(place, now, std::max(arrival, place.channel.port.book(now, 1))) + l2_latency_;
}

Cycle MemorySystem::write(uint64_t line, Cycle now, Cycle arrival, double cycles) {
    const Place place = place_of(line);
    return std::max({arrival, place.channel.port.book(now, cycles), make_dirty(place, now)}) + l2_latency_;
}

Cycle MemorySystem::update(uint64_t line, Cycle now, Cycle arrival, double cycles) {
    const Place place = place_of(line);
    const Cycle filled = fill(place, now, std::max(arrival, place.channel.port.book(now, cycles)));
    return std::max(filled, make_dirty(place, now)) + Cycle(cycles) + l2_latency_;
}

void MemorySystem::preload(uint64_t line) {
    const Place place = place_of(line);
    place.channel.l2.look_up(place.line);
}

Cycle MemorySystem::drained() const {
    double last = 0;
    for (const Channel& channel : channels_) {
        last = std::max({last, channel.port.free, channel.bus.free});
        for (const Bank& bank : channel.banks)
            last = std::max(last, bank.port.free);
    }
    return Cycle(std::ceil(last));
}

void MemorySystem::hand_over(Counters& counters) {
    double busiest = 0;
    const auto take = [&](Port& port) {
        busiest = std::max(busiest, port.busy);
        return std::exchange(port.busy, 0) / double(channels_.size());
    };
    for (Channel& channel : channels_) {
        counters.busy[Resource::l2] += take(channel.port);
        counters.busy[Resource::dram] += take(channel.bus);
        for (Bank& bank : channel.banks)
            take(bank.port);
    }
    counters.busy[Resource::busiest_channel] += busiest;
    counters.events += std::exchange(events_, {});
}

// One line a cycle goes on to L2. A miss needs a place in its set, and holds up the unit until the oldest is filled.
// L1 writes through, and keeps nothing that is written.
[[gnu::flatten]] Cycle TextureUnit::access(const Request& request, Cycle now, MemorySystem& memory,
                                           Counters& counters) {
    const Cycle start = std::max(now, free_);
    const double atomic_cycles = request.repeats == 0 ? 1 : 1 + double(request.repeats) / request.lines.count();
    Cycle at = start, done = start;
    unsigned sent = 0;
    request.lines.each([&](uint64_t line) {
        if (request.kind != Kind::load) {
            done = std::max(done, request.kind == Kind::store    ? memory.write(line, now, at)
                                  : request.kind == Kind::atomic ? memory.update(line, now, at, atomic_cycles)
                                                                 : memory.read(line, now, at));
            ++at, ++sent;
            return;
        }
        const auto [cached, is_hit] = l1_.look_up(line);
        ++counters.events[Event::l1_lookups];
        if (!is_hit) {
            ++counters.events[Event::l1_misses];
            at = std::max(at, cached.ready);
            cached.ready = memory.read(line, now, at);
            ++at, ++sent;
        }
        done = std::max(done, cached.ready);
    });
    free_ = std::max(start + request.cycles, at);
    counters.busy[Resource::texture] += std::max(request.cycles, sent);
    if (request.kind == Kind::store)
        return done + request.cycles + latency_;
    return last_answer_ = std::max(done + latency_, last_answer_) + request.cycles;
}

unsigned load_cycles(const Chip& chip, const Footprint& footprint) {
    if (footprint.is_image)
        return std::max(chip.load_cycles, footprint.dwords / chip.texel_dwords_per_cycle);
    return footprint.pattern == Footprint::Pattern::coalesced ? chip.coalesced_load_cycles
           : footprint.pattern == Footprint::Pattern::split   ? chip.split_load_cycles
                                                              : chip.load_cycles;
}

}
