// Shares the screen among host threads in tiles, much as the chip shares it among its shader engines. Each tile packs
// its own waves, so neither the picture nor any figure depends on the threads.

#include "simulator/dispatch.hpp"
#include "simulator/graphics/bins.hpp"
#include "simulator/graphics/pixel_inputs.hpp"
#include "simulator/graphics/stage_waves.hpp"
#include "simulator/stepper.hpp"
#include "simulator/timing/timer.hpp"
#include "simulator/translate.hpp"

#include <unordered_map>
#include <utility>

namespace lanewise::sim {
namespace {

Extent size_of_targets(const Pipeline& pipeline) {
    if (pipeline.colours.empty() && !pipeline.depth)
        return {uint32_t(std::max(pipeline.scissor.right, 0)), uint32_t(std::max(pipeline.scissor.end_row, 0)), 1};
    const Image& image = pipeline.colours.empty() ? *pipeline.depth : pipeline.colours[0].image;
    return image.level(image.first_level).size;
}

// Each round of tiles is a dispatch of its own. This makes their progress into that of the whole draw.
class DrawProgress {
public:
    DrawProgress(const Options& options, const Geometry& geometry)
        : options_(options), primitives_(std::max<uint64_t>(most_primitives(geometry), 1)) {}

    bool begin_round(uint64_t primitives_before, uint64_t primitives_end) {
        before_ = primitives_before;
        in_round_ = primitives_end - primitives_before;
        return report(0, 1);
    }

    bool report(uint64_t tiles_done, uint64_t tiles) const {
        constexpr uint64_t parts = 1000; // of a primitive
        return !options_.progress ||
               options_.progress(parts * before_ + parts * in_round_ * tiles_done / tiles, parts * primitives_);
    }

private:
    const Options& options_;
    const uint64_t primitives_;
    uint64_t before_ = 0;
    uint64_t in_round_ = 0;
};

class PixelStage {
public:
    PixelStage(const Kernel& kernel, const Vertices& vertices, const Pipeline& pipeline, Memory& memory)
        : kernel_(kernel), memory_(memory), launcher_(kernel, vertices, pipeline),
          merger_(pipeline, memory, launcher_.path), rasterise_(rasteriser_for(launcher_.path)) {}

    bool draw(std::span<Tile* const> tiles) {
        if (std::exchange(has_drawn_, true) && tiles.empty()) // the first dispatch also gives the code's own findings
            return true;
        const Result drawn = dispatch(kernel_, memory_, tiles.size(), [&](uint64_t number, Host& host) {
            return tiles[number]->pack_waves(
                rasterise_, merger_, [&](const Extent& id, const WaveQuads& quads) { return shade(id, quads, host); });
        });
        result_.ending = drawn.ending;
        result_.vector_path = drawn.vector_path;
        result_.statistics += drawn.statistics;
        result_.coverage |= drawn.coverage;
        for (const Finding& finding : drawn.findings)
            findings_.note(finding);
        return drawn.ending == Ending::finished;
    }

    void cancel() { result_.ending = Ending::cancelled; }

    Result finish() {
        result_.findings = findings_.all();
        return std::move(result_);
    }

private:
    bool shade(const Extent& id, const WaveQuads& quads, Host& host) const {
        Workgroup& group = host.start(id);
        launcher_.start(group, quads);
        if (timing::Timer* timer = kernel_.options.timer)
            merger_.record(timer->recorder, quads);
        if (!host.finish())
            return false;
        merger_.merge(group.waves[0], quads);
        return true;
    }

    const Kernel& kernel_;
    Memory& memory_;
    const PixelLauncher launcher_;
    const OutputMerger merger_;
    const Rasteriser rasterise_;
    Result result_;
    Findings findings_;
    bool has_drawn_ = false;
};

}

Result draw_primitives(const Program& program, const Launch& launch, const Vertices& vertices, const Pipeline& pipeline,
                       Memory& memory, const Options& given) {
    DrawProgress progress(given, vertices.geometry);
    Options options = given;
    options.progress = [&](uint64_t tiles_done, uint64_t tiles) {
        return progress.report(tiles_done, std::max<uint64_t>(tiles, 1));
    };
    const Kernel kernel(program, launch, options, translate(program, launch, memory, options));
    PixelStage stage(kernel, vertices, pipeline, memory);
    if (options.timer) {
        const Extent size = size_of_targets(pipeline);
        options.timer->set_picture(size[0], size[1], pipeline.api == Api::opengl);
    }
    bin_triangles(vertices, pipeline, options.thread_count(),
                  [&](std::span<Tile* const> tiles, uint64_t before, uint64_t end) {
                      if (progress.begin_round(before, end))
                          return stage.draw(tiles);
                      stage.cancel();
                      return false;
                  });
    return stage.finish();
}

// An early test writes depths as it goes. Here that is undone, and finish() does it again for the pixels that passed.
PixelWaves::PixelWaves(const Vertices& vertices, const Pipeline& pipeline, Memory& memory)
    : vertices_(vertices), pipeline_(pipeline), path_(chosen_vector_path({})) {
    const OutputMerger merger(pipeline, memory, path_);
    const Region depths = pipeline.depth ? memory.region_at(pipeline.depth->address) : Region{};
    const std::vector<char> old_depths(depths.bytes, depths.bytes + depths.size);
    bin_triangles(vertices, pipeline, 1, [&](std::span<Tile* const> tiles, uint64_t, uint64_t) {
        std::unordered_map<const Triangle*, const Triangle*> kept;
        const auto keep = [&](const Extent& id, const WaveQuads& quads) {
            waves_.push_back({id, uint32_t(quads_.size()), quads.count});
            const Triangle* triangle = nullptr;
            for (unsigned n = 0; n < quads.count; ++n) {
                if ((quads.starts >> n & 1) != 0) {
                    const Triangle*& copy = kept[quads.triangles[n]];
                    triangle = copy = copy ? copy : &triangles_.emplace_back(*quads.triangles[n]);
                }
                quads_.emplace_back(quads[n]).triangle = triangle;
            }
            return quads_.size() * sizeof(Quad) + triangles_.size() * sizeof(Triangle) <= most_bytes;
        };
        for (Tile* tile : tiles) {
            if (!tile->pack_waves(rasteriser_for(path_), merger, keep))
                throw InputError(
                    {}, "this draw is too large to step through: its quads and triangles take more than {} MiB",
                    most_bytes >> 20);
        }
        return true;
    });
    std::ranges::copy(old_depths, depths.bytes);
}

void PixelWaves::start(Stepper& stepper, uint64_t number) const {
    stepper.start(id_of(number));
    PixelLauncher(stepper.kernel(), vertices_, pipeline_).start(stepper.group(), WaveQuads(quads_of(number)));
}

LaneMask PixelWaves::finish(const Stepper& stepper, uint64_t number, Memory& memory) const {
    const OutputMerger merger(pipeline_, memory, path_);
    for (const Quad& quad : quads_of(number)) {
        const unsigned x = quad.left % PixelBlock::side, row = quad.first_row % PixelBlock::side;
        PixelBlock block{place_of(quad.left - x, quad.first_row - row),
                         LaneMask{quad.covered} << (2 * x + PixelBlock::side * row)};
        merger.test_early(*quad.triangle, {&block, 1});
    }
    return merger.merge(stepper.group().waves[0], WaveQuads(quads_of(number)));
}

}
