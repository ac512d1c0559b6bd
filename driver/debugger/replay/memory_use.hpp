// What one execution of an instruction reaches in LDS, buffers or an image.

#pragma once

#include "driver/debugger/replay/time.hpp"
#include "driver/debugger/values.hpp"
#include "simulator/access_watcher.hpp"

namespace lanewise::debugger {

// The texture unit's work for a wave.
struct Lookup {
    struct Texel {
        unsigned level = 0;
        Extent place{};
        uint64_t address = 0;
        sim::Element value{};
    };
    struct Lane {
        std::array<double, 3> coordinates{};
        double layer = 0;
        std::array<std::array<float, 3>, 2> derivatives{}; // along x and along y
        float wanted_level = 0;                            // before it is held to those that there are
        float level = 0;
        std::vector<Texel> texels;
        sim::Element result{};
    };
    enum class Level : uint8_t { unfiltered, given, from_gradients, from_quad };

    sim::Image image;
    sim::Sampler sampler;
    Level level = Level::unfiltered;
    bool counts_texels = false; // in its coordinates
    LaneMask lanes = 0;
    std::array<Lane, wave_size> each;
};

struct MemoryUse {
    // Some lanes, and what they have in common: an LDS dword, or a cache line.
    struct Share {
        uint64_t address = 0;
        LaneMask lanes = 0;
        uint64_t bytes = 0; // a bit for each that is used
    };
    // LDS serves half a wave at a time, and each bank one dword in a cycle.
    struct HalfWave {
        unsigned first_lane = 0;
        std::vector<std::vector<Share>> banks;
        unsigned cycles = 0;
        unsigned least_cycles = 0; // that so many dwords could take
    };
    struct Piece {
        uint64_t address = 0;
        uint8_t lane = 0;
        uint8_t bytes = 4;
        uint8_t round = 0; // a pair of LDS values takes two
    };

    std::vector<Share> lines() const; // by address
    std::vector<HalfWave> half_waves(unsigned banks) const;
    LaneMask lanes_at(Place place) const;

    Moment moment;
    uint32_t instruction = 0; // an index into Code::instructions
    bool is_lds = false;
    bool is_atomic = false;
    std::vector<Piece> pieces;
    std::optional<Lookup> lookup;
};

// Fills in a MemoryUse, while it has one.
class MemoryTap final : public sim::AccessWatcher {
public:
    MemoryUse* use = nullptr;

private:
    void note_buffer(const sim::Context& context, const sim::Op& op, uint64_t base, const sim::Row& offsets,
                     LaneMask lanes, unsigned bytes, bool is_atomic) override;
    void note_shared(const sim::Context& context, const sim::Op& op, const sim::Row& addresses, uint32_t offset,
                     LaneMask lanes, unsigned dwords, bool is_atomic) override;
    void note_scalars(const sim::Context& context, const sim::Op& op, uint64_t address, unsigned bytes) override;
    void note_texels(const sim::Context& context, const sim::Op& op, const sim::Texture& texture,
                     const sim::Sampler& sampler, const sim::TextureRequest& request) override;
};

}
