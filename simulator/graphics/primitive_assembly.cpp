// Groups a draw's indices into triangles or points, instance by instance.

#include "simulator/graphics/primitives.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

class Assembler {
public:
    Assembler(const Vertices& vertices, const Pipeline& pipeline, size_t at_once,
              const std::function<bool(std::span<const Primitive>)>& take)
        : vertices_(vertices), pipeline_(pipeline), at_once_(at_once), take_(take) {}

    void run() {
        const std::vector<uint32_t>& indices = vertices_.geometry.indices;
        primitives_.reserve(std::min<uint64_t>(at_once_, most_primitives(vertices_.geometry)));
        for (uint32_t instance = 0; instance < vertices_.geometry.instances && goes_on_; ++instance) {
            first_vertex_ = instance * vertices_.per_instance;
            next_id_ = 0;
            for (auto first = indices.begin(); first != indices.end();) {
                const auto end = std::find(first, indices.end(), Geometry::restart);
                add_run({first, end});
                first = end == indices.end() ? end : end + 1;
            }
        }
        if (goes_on_)
            take_(primitives_);
    }

private:
    void add_run(std::span<const uint32_t> run) {
        const Topology topology = vertices_.geometry.topology;
        const size_t step = topology == Topology::triangles ? 3 : 1;
        for (size_t last = topology == Topology::points ? 0 : 2; last < run.size() && goes_on_; last += step) {
            const auto add = [&](size_t a, size_t b, size_t c, size_t first_provoking) {
                const auto vertex = [&](size_t place) { return first_vertex_ + run[place]; };
                next_place() = {{vertex(a), vertex(b), vertex(c)},
                                vertex(pipeline_.last_vertex_provokes ? last : first_provoking),
                                next_id_++};
            };
            if (topology == Topology::points)
                add(last, last, last, last);
            else if (topology == Topology::fan)
                add(0, last - 1, last, last - 1);
            else if (topology == Topology::strip) // every other one turns the other way
                add(last - 2 + last % 2, last - 1 - last % 2, last, last - 2);
            else
                add(last - 2, last - 1, last, last - 2);
        }
    }

    Primitive& next_place() {
        if (primitives_.size() == at_once_) [[unlikely]] {
            goes_on_ = take_(primitives_);
            primitives_.clear();
        }
        return primitives_.emplace_back();
    }

    const Vertices& vertices_;
    const Pipeline& pipeline_;
    const size_t at_once_;
    const std::function<bool(std::span<const Primitive>)>& take_;
    std::vector<Primitive> primitives_;
    bool goes_on_ = true;
    uint32_t first_vertex_ = 0;
    uint32_t next_id_ = 0;
};

}

uint64_t most_primitives(const Geometry& geometry) {
    const uint64_t count = geometry.indices.size();
    return geometry.instances * (geometry.topology == Topology::points      ? count
                                 : geometry.topology == Topology::triangles ? count / 3
                                                                            : std::max<uint64_t>(count, 2) - 2);
}

void assemble_primitives(const Vertices& vertices, const Pipeline& pipeline, size_t at_once,
                         const std::function<bool(std::span<const Primitive>)>& take) {
    Assembler(vertices, pipeline, at_once, take).run();
}

}
