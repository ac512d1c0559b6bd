#include "simulator/graphics/bins.hpp"

#include <atomic>
#include <future>

namespace lanewise::sim {
namespace {

constexpr size_t primitives_in_round = 1 << 15;
constexpr size_t primitives_in_share = 1 << 10; // that a thread sets up at a time
constexpr size_t most_binned = 1 << 17;

void in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    const auto take_turns = [&] {
        for (size_t index = next++; index < count; index = next++)
            work(index);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<size_t>(threads, count))
        helpers.push_back(std::async(std::launch::async, take_turns));
    take_turns();
    for (std::future<void>& helper : helpers)
        helper.get();
}

class Bins {
public:
    Bins(const Vertices& vertices, const Pipeline& pipeline, unsigned threads, const TakeTiles& take)
        : vertices_(vertices), pipeline_(pipeline), threads_(threads), take_(take),
          tiles_across_((pipeline.scissor.right + tile_side - 1) / tile_side),
          tiles_(size_t(tiles_across_) * ((pipeline.scissor.end_row + tile_side - 1) / tile_side)) {}

    bool draw_round(std::span<const Primitive> primitives) {
        shares_.resize((primitives.size() + primitives_in_share - 1) / primitives_in_share);
        in_parallel(shares_.size(), threads_, [&](size_t index) {
            const std::span<const Primitive> rest = primitives.subspan(index * primitives_in_share);
            set_up(shares_[index], rest.first(std::min(rest.size(), primitives_in_share)));
        });
        for (const Share& share : shares_) {
            for (size_t n = 0; n < share.bounds.size(); ++n) {
                add(share.triangles[n], share.bounds[n]);
                if (binned_ >= most_binned && !empty_tiles(primitives_ + share.primitives * n / share.bounds.size()))
                    return false;
            }
            primitives_ += share.primitives;
        }
        return empty_tiles(primitives_);
    }

private:
    struct alignas(64) Share {
        size_t primitives = 0;
        std::vector<Triangle> triangles;
        std::vector<Rectangle> bounds; // again, since only one thread bins and should read as little as it can
    };

    void set_up(Share& share, std::span<const Primitive> primitives) const {
        share.primitives = primitives.size();
        share.triangles.clear();
        share.triangles.reserve(primitives.size());
        set_up_triangles(primitives, vertices_, pipeline_, share.triangles);
        share.bounds.resize(share.triangles.size());
        std::ranges::transform(share.triangles, share.bounds.begin(), &Triangle::bounds);
    }

    void add(const Triangle& triangle, const Rectangle& bounds) {
        for (int32_t row = bounds.first_row & -tile_side; row < bounds.end_row; row += tile_side) {
            for (int32_t x = bounds.left & -tile_side; x < bounds.right; x += tile_side, ++binned_) {
                Tile& tile = tiles_[uint32_t(row) / tile_side * tiles_across_ + uint32_t(x) / tile_side];
                if (tile.triangles.empty()) {
                    tile.area = {x, row, x + tile_side, row + tile_side};
                    busy_.push_back(&tile);
                }
                tile.triangles.push_back(&triangle);
            }
        }
    }

    bool empty_tiles(uint64_t primitives_end) {
        std::ranges::sort(busy_);
        const bool goes_on = take_(busy_, std::exchange(primitives_drawn_, primitives_end), primitives_end);
        for (Tile* tile : busy_)
            tile->triangles.clear();
        busy_.clear();
        binned_ = 0;
        return goes_on;
    }

    const Vertices& vertices_;
    const Pipeline& pipeline_;
    const unsigned threads_;
    const TakeTiles& take_;
    const int32_t tiles_across_;
    std::vector<Tile> tiles_;
    std::vector<Tile*> busy_;
    std::vector<Share> shares_;
    size_t binned_ = 0;
    uint64_t primitives_ = 0; // in the shares that have been binned
    uint64_t primitives_drawn_ = 0;
};

}

uint32_t Tile::begin_again(size_t quad) {
    begun_again_.resize(has_begun_.size());
    return ++begun_again_[quad];
}

void bin_triangles(const Vertices& vertices, const Pipeline& pipeline, unsigned threads, const TakeTiles& take) {
    Bins bins(vertices, pipeline, threads, take);
    assemble_primitives(vertices, pipeline, primitives_in_round,
                        [&](std::span<const Primitive> primitives) { return bins.draw_round(primitives); });
}

}
