// Gives each bundle the lowest registers that are free whenever it is live, for its whole life. Fewer registers mean
// more waves on a compute unit, so there is no gain in spreading out.
//
// Fixed bundles go first, then wide ones, which are the hardest to fit, then the rest in the order in which they start.
// When nothing is free, the cheaper of the bundle and its rivals is spilled.
#include "compiler/backend/bundles.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace lanewise::backend {
namespace {

constexpr float unspillable = std::numeric_limits<float>::infinity();

class Allocator {
public:
    explicit Allocator(const RegisterProblem& problem)
        : problem_(problem), bundles_(coalesce(problem, Liveness(problem))), facts_(bundles_.all.size()),
          files_(problem.file_sizes.size()) {
        for (size_t file = 0; file < files_.size(); ++file)
            files_[file].reserve(problem.file_sizes[file]);
        gather_facts();
    }

    Allocation run() {
        std::vector<std::pair<uint64_t, uint32_t>> order;
        for (uint32_t id = 0; id < facts_.size(); ++id)
            if (facts_[id].duration != 0)
                order.emplace_back(
                    uint64_t{shape(id).fixed ? 0U : UINT16_MAX + 1U - shape(id).size} << 32 | facts_[id].start, id);
        std::ranges::sort(order);

        allocation_.used.resize(files_.size());
        for (const auto& [rank, id] : order) {
            if (const auto base = find_free(id))
                occupy(id, *base);
            else
                make_room(id);
        }
        for (const auto [id, first_cell] : bundles_.of_temp)
            allocation_.bases.push_back(
                static_cast<uint16_t>(facts_[id].base.value_or(0) + first_cell * shape(id).stride));
        return std::move(allocation_);
    }

private:
    struct Facts {
        uint32_t start = ~0U;
        uint64_t duration = 0;
        float traffic = 0; // reads and writes, those in loops counting for more
        bool spillable = false;
        std::optional<uint32_t> preferred;
        CellPairs hints; // (ours, another's)
        std::optional<uint32_t> base;

        float spill_cost() const { return spillable ? traffic / float(duration) : unspillable; }
    };

    const TempShape& shape(uint32_t id) const { return problem_.temps[index(bundles_.all[id].temps.front())]; }
    Facts& facts_of(Cell cell) { return facts_[bundles_.of_temp[index(cell.temp)].bundle]; }

    // How far a cell is from its bundle's base.
    uint32_t offset_of(Cell cell) const {
        const auto [id, first_cell] = bundles_.of_temp[index(cell.temp)];
        return (first_cell + cell.part) * shape(id).stride;
    }

    void gather_facts() {
        for (size_t id = 0; id < facts_.size(); ++id)
            gather_facts(bundles_.all[id], facts_[id]);
        for (const FlowBlock& block : problem_.blocks)
            for (const Step& step : block.steps)
                gather_facts(step, float(1U << 3 * std::min(block.loop_depth, 4U)));
    }

    void gather_facts(const Bundle& bundle, Facts& facts) const {
        for (const Timeline& cell : bundle.cells) {
            for (const Timeline::Stay stay : cell.stays()) {
                facts.start = std::min(facts.start, stay.start);
                facts.duration += stay.end - stay.start;
            }
        }
        for (const Temp temp : bundle.temps) {
            const TempShape& member = problem_.temps[index(temp)];
            facts.spillable |= member.spillable && !member.fixed;
            if (member.preferred && member.size == bundle.cells.size())
                facts.preferred = member.preferred;
        }
    }

    void gather_facts(const Step& step, float weight) {
        for (const auto* cells : {&step.reads, &step.writes})
            for (const Cell cell : *cells)
                facts_of(cell).traffic += weight;
        for (const auto* pairs : {&step.copies, &step.hints}) {
            for (const auto& [a, b] : *pairs) {
                if (problem_.temps[index(a.temp)].file != problem_.temps[index(b.temp)].file)
                    continue;
                facts_of(a).hints.emplace_back(a, b);
                facts_of(b).hints.emplace_back(b, a);
            }
        }
    }

    RegisterUse& timeline(uint32_t id, uint32_t base, size_t cell) {
        std::vector<RegisterUse>& file = files_[shape(id).file];
        const size_t number = base + cell * shape(id).stride;
        if (number >= file.size())
            file.resize(number + 1);
        return file[number];
    }

    uint32_t end_of(uint32_t id, uint32_t base) const { return base + (shape(id).size - 1) * shape(id).stride + 1; }

    bool is_legal(uint32_t id, uint32_t base) const {
        return base % shape(id).alignment == shape(id).phase && end_of(id, base) <= problem_.file_sizes[shape(id).file];
    }

    bool is_free(uint32_t id, uint32_t base) {
        for (size_t cell = 0; const Timeline& ours : bundles_.all[id].cells)
            if (timeline(id, base, cell++).overlaps(ours))
                return false;
        return true;
    }

    std::optional<uint32_t> find_free(uint32_t id) {
        if (shape(id).fixed)
            return shape(id).fixed;
        if (facts_[id].preferred && is_free(id, *facts_[id].preferred))
            return facts_[id].preferred;
        for (const auto& [ours, theirs] : facts_[id].hints) {
            if (!facts_of(theirs).base || *facts_of(theirs).base + offset_of(theirs) < offset_of(ours))
                continue;
            const uint32_t base = *facts_of(theirs).base + offset_of(theirs) - offset_of(ours);
            if (is_legal(id, base) && is_free(id, base))
                return base;
        }
        for (uint32_t base = shape(id).phase; is_legal(id, base); base += shape(id).alignment)
            if (is_free(id, base))
                return base;
        return std::nullopt;
    }

    void occupy(uint32_t id, uint32_t base) {
        facts_[id].base = base;
        for (size_t cell = 0; const Timeline& ours : bundles_.all[id].cells)
            timeline(id, base, cell++).add(ours, id);
        if (is_legal(id, base))
            allocation_.used[shape(id).file] = std::max(allocation_.used[shape(id).file], end_of(id, base));
    }

    void spill(uint32_t id) {
        if (const auto base = std::exchange(facts_[id].base, std::nullopt))
            for (size_t cell = 0; const Timeline& ours : bundles_.all[id].cells)
                timeline(id, *base, cell++).remove(ours);
        for (const Temp temp : bundles_.all[id].temps)
            if (problem_.temps[index(temp)].spillable)
                allocation_.must_spill.push_back(temp);
        allocation_.impossible |= !facts_[id].spillable;
    }

    std::vector<uint32_t> rivals_at(uint32_t id, uint32_t base) {
        std::vector<uint32_t> rivals;
        for (size_t cell = 0; const Timeline& ours : bundles_.all[id].cells)
            timeline(id, base, cell++).find_overlapping_bundles(ours, rivals);
        std::ranges::sort(rivals);
        rivals.erase(std::unique(rivals.begin(), rivals.end()), rivals.end());
        return rivals;
    }

    void make_room(uint32_t id) {
        float least = facts_[id].spill_cost();
        std::optional<uint32_t> best;
        for (uint32_t base = shape(id).phase; is_legal(id, base); base += shape(id).alignment) {
            float cost = 0;
            for (const uint32_t rival : rivals_at(id, base))
                cost += facts_[rival].spill_cost();
            if (cost < least)
                std::tie(least, best) = std::pair(cost, base);
        }
        if (!best)
            return spill(id);
        for (const uint32_t rival : rivals_at(id, *best))
            spill(rival);
        occupy(id, *best);
    }

    const RegisterProblem& problem_;
    const Bundles bundles_;
    std::vector<Facts> facts_; // by bundle
    std::vector<std::vector<RegisterUse>> files_;
    Allocation allocation_;
};

}

Allocation allocate_registers(const RegisterProblem& problem) { return Allocator(problem).run(); }

}
