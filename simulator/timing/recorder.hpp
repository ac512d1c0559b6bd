#pragma once

#include "simulator/access_watcher.hpp"
#include "simulator/engine/workgroup.hpp"
#include "simulator/timing/chip.hpp"
#include "simulator/timing/spread.hpp"

#include <memory>

// Watches the executor run a workgroup, and keeps what time depends on: the path that each wave took, and the cache
// lines and banks that it reached. The models play that back, and so need to know nothing of what instructions mean.
namespace lanewise::sim {
class Runner;
class Kernel;
}

namespace lanewise::sim::timing {

// Instructions that follow one another from a position.
struct Run {
    uint32_t position : 24;
    uint32_t count : 8;
};

// Consecutive cache lines. A line's number is its address over line_bytes.
struct Lines {
    uint64_t first : 48;
    uint64_t count : 16;
};

// What one execution of an instruction reached.
struct Footprint {
    enum class Pattern : uint8_t {
        coalesced,   // one component, and in each quad of lanes the addresses are consecutive or the same
        scattered,   // one component, otherwise
        whole_lines, // each quad reads three or four components from consecutive addresses
        split,       // several components, otherwise
    };

    uint32_t step = 0;  // the low bits of how many instructions the wave had executed
    uint16_t spans = 0; // how many Lines are its own
    uint16_t bank_cycles = 0;
    uint16_t conflict_cycles = 0; // among those
    uint16_t dwords = 0;          // that the lanes moved, or the filter read
    uint8_t repeats = 0;          // an atomic's lanes that have another's address, and so wait for it
    Pattern pattern = Pattern::coalesced;
    bool is_image = false;
};

struct WaveRecording {
    std::vector<Run> runs;
    std::vector<Footprint> footprints;
    std::vector<Lines> lines;

    size_t bytes() const { return size_of(runs) + size_of(footprints) + size_of(lines); }

private:
    static size_t size_of(const auto& items) { return items.size() * sizeof items[0]; }
};

// What the fixed-function stages do for one pixel wave.
struct PixelWork {
    struct Quad {
        uint16_t left;
        uint16_t first_row;
        uint8_t covered;
    };

    std::vector<Quad> quads;
    uint32_t triangles = 0;     // that had to be set up for it
    uint32_t target_pixels = 0; // over all colour targets. One of more than 64 bits counts twice
    std::vector<Lines> read;    // of the targets
    std::vector<Lines> written;
};

struct GroupRecording {
    Extent id{};
    std::vector<WaveRecording> waves;
    PixelWork pixels;
    size_t bytes = 0;
};

// For all the workgroups that are on the chip at once.
inline constexpr size_t most_recorded_bytes = size_t{2} << 30;

class Recorder final : public AccessWatcher {
public:
    explicit Recorder(const Chip& chip) : banks_(chip.lds_banks) {}

    void begin(const Kernel& kernel);

    // Does what Runner::advance does. Past `room` bytes it only runs, and take() then throws an InputError.
    GroupStatus advance(Runner& runner, const Kernel& kernel, uint64_t budget, size_t room);

    // `spent` is one whose storage may be used again, or null.
    std::unique_ptr<GroupRecording> take(const Workgroup& finished, std::unique_ptr<GroupRecording> spent);

    void note_buffer(const Context& context, const Op& op, uint64_t base, const Row& offsets, LaneMask lanes,
                     unsigned bytes, bool is_atomic) override;
    void note_shared(const Context& context, const Op& op, const Row& addresses, uint32_t offset, LaneMask lanes,
                     unsigned dwords, bool is_atomic) override;
    void note_scalars(const Context& context, const Op& op, uint64_t address, unsigned bytes) override;
    void note_texels(const Context& context, const Op& op, const Texture& texture, const Sampler& sampler,
                     const TextureRequest& request) override;

    // The pixel stage calls this before the wave runs, and fills in the rest of `pixels`.
    void note_target(uint64_t base, const Row& offsets, LaneMask lanes, bool reads, bool writes);
    PixelWork pixels;

    // By position, summed over all executions. It is only kept up if it has been given its size.
    std::vector<uint64_t> active_lanes;

private:
    // Tells whether a number has been seen since the last clear(). One that collides with another may seem new twice.
    template <size_t Size>
    class Seen {
    public:
        void clear() {
            round_ += one_round;
            if (round_ == 0) [[unlikely]] {
                marks_.assign(Size, 0);
                round_ = one_round;
            }
        }

        bool is_new(uint64_t number, size_t hash) {
            const bool was_new = marks_[hash % Size] != round_ + number;
            marks_[hash % Size] = round_ + number;
            return was_new;
        }

    private:
        static constexpr uint64_t one_round = uint64_t{1} << 46; // above the number of any dword

        uint64_t round_ = 0;
        std::vector<uint64_t> marks_ = std::vector<uint64_t>(Size);
    };

    // Banks are as busy wherever a pattern of addresses lies, and an instruction mostly keeps to one.
    struct BankUse {
        Row distances{};
        LaneMask lanes = 0;
        unsigned dwords = 0;
        bool is_atomic = false;
        std::array<unsigned, 2> cycles{}; // for each half of the wave
    };

    class LineCollector;
    class Path;

    Footprint& footprint_for(const Context& context, const Op& op);
    unsigned busiest_bank(const uint32_t* addresses, uint32_t offset, uint32_t lanes, unsigned dwords, bool is_atomic);
    bool is_repeated(uint64_t address) {
        return !seen_dwords_.is_new(address % Memory::address_limit / 4, address / 4);
    }

    const uint32_t banks_;
    Spreads spreads_{};
    std::vector<BankUse> bank_uses_ = std::vector<BankUse>(64); // by position
    std::vector<WaveRecording> waves_;
    WaveRecording* wave_ = nullptr; // the one that is running
    bool has_overflowed_ = false;
    Seen<512> seen_lines_;
    Seen<max_lds_bytes / 4> seen_dwords_;
};

}
