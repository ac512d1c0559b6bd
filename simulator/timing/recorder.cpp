#include "simulator/timing/recorder.hpp"

#include "simulator/engine/runner.hpp"
#include "simulator/graphics/texture_unit.hpp"

#include <utility>

namespace lanewise::sim::timing {
namespace {

using Pattern = Footprint::Pattern;

constexpr unsigned half_wave = wave_size / 2;
constexpr unsigned most_banks = 64;

Pattern pattern_of(bool is_compact, unsigned bytes) {
    if (bytes <= 4)
        return is_compact ? Pattern::coalesced : Pattern::scattered;
    return is_compact && bytes > 8 ? Pattern::whole_lines : Pattern::split;
}

// Whether half a wave's addresses lie in so few bytes from the first.
bool lie_within(const uint32_t* addresses, uint32_t bytes) {
    uint32_t distances = 0;
    for (unsigned lane = 0; lane < half_wave; ++lane)
        distances |= addresses[lane] - (addresses[0] & ~3U);
    return distances < bytes;
}

void add_saturating(uint16_t& total, size_t more) { total = uint16_t(std::min<size_t>(total + more, UINT16_MAX)); }

}

class Recorder::Path final : public PathWatcher {
public:
    Path(Recorder& recorder, const Kernel& kernel) : recorder_(recorder), entries_(kernel.translation.entries) {}

    void note_run(const Workgroup& group, const Entry& first, uint32_t count) override {
        recorder_.wave_ = &recorder_.waves_[group.current];
        recorder_.wave_->runs.push_back({first.position, count});
        for (uint32_t i = 0, at = first.position; !recorder_.active_lanes.empty() && i < count; ++i) {
            recorder_.active_lanes[at] +=
                std::popcount(read_unaligned<LaneMask>(&group.waves[group.current].scalars[slots::exec]));
            at = entries_[at].next;
        }
    }

private:
    Recorder& recorder_;
    const std::vector<Entry>& entries_;
};

// Adds the lines that an instruction has not reached yet to the end of a list, of which `spans` are its own.
class Recorder::LineCollector {
public:
    LineCollector(Recorder& recorder, std::vector<Lines>& lines, uint16_t& spans)
        : seen_(recorder.seen_lines_), lines_(lines), spans_(spans),
          end_(spans == 0 ? UINT64_MAX : lines.back().first + lines.back().count) {}

    [[gnu::always_inline]] void add(uint64_t address, uint64_t bytes) {
        address %= Memory::address_limit;
        for (uint64_t line = address / line_bytes; line <= (address + bytes - 1) / line_bytes; ++line) {
            if (!seen_.is_new(line, line ^ line >> 9 ^ line >> 18))
                continue;
            if (line == end_) {
                ++lines_.back().count;
            } else {
                lines_.push_back({line, 1});
                ++spans_;
            }
            end_ = line + 1;
        }
    }

private:
    decltype(seen_lines_)& seen_;
    std::vector<Lines>& lines_;
    uint16_t& spans_;
    uint64_t end_; // of the last span
};

void Recorder::begin(const Kernel& kernel) { spreads_ = spreads_on(chosen_vector_path(kernel.options)); }

GroupStatus Recorder::advance(Runner& runner, const Kernel& kernel, uint64_t budget, size_t room) {
    waves_.resize(runner.group.waves.size());
    Path path(*this, kernel);
    const GroupStatus status = runner.advance(budget, &path);
    size_t bytes = 0;
    for (const WaveRecording& wave : waves_)
        bytes += wave.bytes();
    // The workgroup may yet turn out to be a runaway, which is the more useful thing to report.
    has_overflowed_ |= bytes > room;
    if (has_overflowed_)
        waves_.clear();
    return status;
}

std::unique_ptr<GroupRecording> Recorder::take(const Workgroup& finished, std::unique_ptr<GroupRecording> spent) {
    if (std::exchange(has_overflowed_, false))
        throw InputError({},
                         "the waves are too long to time: the paths and addresses of those on the chip take more than "
                         "{} GiB; shorten their loops",
                         most_recorded_bytes >> 30);
    auto recording = spent ? std::move(spent) : std::make_unique<GroupRecording>();
    recording->id = finished.id;
    recording->waves = waves_;
    recording->pixels = std::exchange(pixels, {});
    recording->bytes = 0;
    for (WaveRecording& wave : waves_) {
        recording->bytes += wave.bytes();
        wave.runs.clear();
        wave.footprints.clear();
        wave.lines.clear();
    }
    return recording;
}

// An instruction may be several ops.
Footprint& Recorder::footprint_for(const Context& context, const Op& op) {
    const auto step = uint32_t(context.step_of(op));
    if (wave_->footprints.empty() || wave_->footprints.back().step != step) {
        wave_->footprints.push_back({step});
        seen_lines_.clear();
    }
    return wave_->footprints.back();
}

void Recorder::note_buffer(const Context& context, const Op& op, uint64_t base, const Row& offsets, LaneMask lanes,
                           unsigned bytes, bool is_atomic) {
    if (lanes == 0)
        return;
    Footprint& footprint = footprint_for(context, op);
    const LineSpread spread = spreads_.over_lines(offsets, base % line_bytes, lanes, bytes);
    footprint.pattern = std::max(footprint.pattern, pattern_of(spread.is_compact, bytes));
    add_saturating(footprint.dwords, size_t(std::popcount(lanes)) * ((bytes + 3) / 4));
    LineCollector collector(*this, wave_->lines, footprint.spans);
    for (const unsigned lane : EachLane{spread.leaders})
        collector.add(base + offsets[lane], spread.bytes);
    seen_dwords_.clear();
    for (const unsigned lane : EachLane{is_atomic ? lanes : 0})
        footprint.repeats += is_repeated(base + offsets[lane]);
}

// Lanes at one address share a cycle, unless each has to see what the one before it left.
unsigned Recorder::busiest_bank(const uint32_t* addresses, uint32_t offset, uint32_t lanes, unsigned dwords,
                                bool is_atomic) {
    if (lanes == 0)
        return 0;
    if (dwords == 1 && !is_atomic && offset % 4 == 0 && lie_within(addresses, 4 * banks_))
        return 1;
    std::array<uint8_t, most_banks> loads{};
    seen_dwords_.clear();
    // Values of two dwords are aligned, so the second's bank is as busy as the first's.
    const uint32_t alignment = ~(4 * dwords - 1);
    for (const unsigned lane : EachLane{lanes}) {
        const uint32_t address = (addresses[lane] + offset) & alignment;
        loads[address / 4 & (banks_ - 1)] += is_atomic || !is_repeated(address);
    }
    uint8_t most = 0;
    for (const uint8_t load : loads)
        most = std::max(most, load);
    return most;
}

void Recorder::note_shared(const Context& context, const Op& op, const Row& addresses, uint32_t offset, LaneMask lanes,
                           unsigned dwords, bool is_atomic) {
    Footprint& footprint = footprint_for(context, op);
    if (lanes == 0)
        return;
    BankUse& use = bank_uses_[op.position % bank_uses_.size()];
    const uint32_t origin = ((addresses[first_lane(lanes)] + offset) & ~(4 * dwords - 1)) - offset;
    if (!spreads_.keep_distances(use.distances, addresses, origin, lanes) ||
        std::tie(use.lanes, use.dwords, use.is_atomic) != std::tie(lanes, dwords, is_atomic)) {
        std::tie(use.lanes, use.dwords, use.is_atomic) = std::tie(lanes, dwords, is_atomic);
        for (unsigned first = 0; first < wave_size; first += half_wave)
            use.cycles[first / half_wave] =
                busiest_bank(&addresses[first], offset, uint32_t(lanes >> first), dwords, is_atomic);
    }
    const unsigned unavoidable = (dwords * half_wave + banks_ - 1) >> std::countr_zero(banks_);
    for (const unsigned cycles : use.cycles) {
        footprint.bank_cycles += cycles;
        footprint.conflict_cycles += cycles - std::min(cycles, unavoidable);
    }
}

void Recorder::note_scalars(const Context& context, const Op& op, uint64_t address, unsigned bytes) {
    LineCollector(*this, wave_->lines, footprint_for(context, op).spans).add(address, bytes);
}

void Recorder::note_texels(const Context& context, const Op& op, const Texture& texture, const Sampler& /*sampler*/,
                           const TextureRequest& request) {
    const std::vector<uint32_t>& offsets = *texture.reached;
    const uint64_t base = texture.image.address;
    const unsigned bytes = texture.image.format.bytes();
    const bool is_atomic = request.kind == TextureRequest::Kind::atomic;
    Footprint& footprint = footprint_for(context, op);
    footprint.is_image = true;
    footprint.pattern = Pattern::scattered;
    add_saturating(footprint.dwords, offsets.size() * ((bytes + 3) / 4));
    seen_dwords_.clear();
    LineCollector collector(*this, wave_->lines, footprint.spans);
    for (const uint32_t offset : offsets) {
        collector.add(base + offset, bytes);
        footprint.repeats += is_atomic && is_repeated(base + offset);
    }
}

void Recorder::note_target(uint64_t base, const Row& offsets, LaneMask lanes, bool reads, bool writes) {
    for (std::vector<Lines>* lines : {reads ? &pixels.read : nullptr, writes ? &pixels.written : nullptr}) {
        if (!lines)
            continue;
        uint16_t spans = 0;
        seen_lines_.clear();
        LineCollector collector(*this, *lines, spans);
        const LineSpread spread = spreads_.over_lines(offsets, base % line_bytes, lanes, 1);
        for (const unsigned lane : EachLane{spread.leaders})
            collector.add(base + offsets[lane], spread.bytes);
    }
}

}
