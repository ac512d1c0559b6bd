// Coalescing. Every temp starts as a bundle of its own, and a copy joins two bundles if the narrower fits inside the
// wider one and no cell of theirs is live in both at once.
#include "compiler/backend/bundles.hpp"

#include <algorithm>

namespace lanewise::backend {
namespace {

class Coalescer {
public:
    Coalescer(const RegisterProblem& problem, const Liveness& liveness) : problem_(problem) {
        bundles_.all.resize(problem.temps.size());
        bundles_.of_temp.reserve(problem.temps.size());
        for (uint32_t id = 0; id < problem.temps.size(); ++id) {
            Bundle& bundle = bundles_.all[id];
            bundle.temps = {Temp(id)};
            bundle.cells.resize(problem.temps[id].size);
            for (uint32_t part = 0; part < bundle.cells.size(); ++part)
                for (const Interval interval : liveness[{Temp(id), part}])
                    bundle.cells[part].add({interval, id});

            bundles_.of_temp.push_back({id, 0});
        }
    }

    Bundles run() {
        std::vector<const FlowBlock*> blocks;
        for (const FlowBlock& block : problem_.blocks)
            blocks.push_back(&block);
        std::ranges::stable_sort(blocks, std::greater(), &FlowBlock::loop_depth);
        for (const FlowBlock* block : blocks)
            for (const Step& step : block->steps)
                for (const auto& [to, from] : step.copies)
                    try_join(place_of(to), place_of(from));
        return std::move(bundles_);
    }

private:
    struct Place {
        uint32_t bundle;
        uint32_t cell;
    };

    Place place_of(Cell cell) const {
        const auto [bundle, first_cell] = bundles_.of_temp[index(cell.temp)];
        return {bundle, first_cell + cell.part};
    }

    const TempShape& shape_of(Place place) const { return problem_.temps[index(bundles_.all[place.bundle].temps[0])]; }

    // The guest has to lie within the host. Letting bundles grow would chain tuples into ever longer ones.
    bool shapes_allow(Place host, Place guest) const {
        const TempShape &outer = shape_of(host), &inner = shape_of(guest);
        if (outer.file != inner.file || outer.linear != inner.linear || outer.fixed || inner.fixed)
            return false;
        if (guest.cell > host.cell || host.cell - guest.cell + inner.size > outer.size)
            return false;
        return (inner.size == 1 || inner.stride == outer.stride) && outer.alignment % inner.alignment == 0 &&
               (outer.phase + (host.cell - guest.cell) * outer.stride) % inner.alignment == inner.phase;
    }

    void try_join(Place host, Place guest) {
        const auto bulk = [&](Place place) {
            return std::tuple(shape_of(place).size, shape_of(place).alignment, bundles_.all[place.bundle].temps.size());
        };
        if (bulk(host) < bulk(guest))
            std::swap(host, guest);
        if (host.bundle == guest.bundle || !shapes_allow(host, guest))
            return;
        Bundle &outer = bundles_.all[host.bundle], &inner = bundles_.all[guest.bundle];
        const uint32_t shift = host.cell - guest.cell;
        for (size_t i = 0; i < inner.cells.size(); ++i)
            if (outer.cells[shift + i].overlaps(inner.cells[i]))
                return;
        for (size_t i = 0; i < inner.cells.size(); ++i)
            for (const Interval stay : inner.cells[i].stays())
                outer.cells[shift + i].add({stay, host.bundle});
        for (const Temp temp : inner.temps) {
            auto& membership = bundles_.of_temp[index(temp)];
            membership = {host.bundle, membership.first_cell + shift};
            outer.temps.push_back(temp);
        }
        inner = {};
    }

    const RegisterProblem& problem_;
    Bundles bundles_;
};

}

Bundles coalesce(const RegisterProblem& problem, const Liveness& liveness) {
    return Coalescer(problem, liveness).run();
}

}
