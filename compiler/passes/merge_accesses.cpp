// Joins loads, and stores, of neighbouring dwords into one access with several values. The back end cuts each into the
// widest instructions that it has. A joined load stands where the first of its parts stood, and a store where the last.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>
#include <map>

namespace lanewise::ir {
namespace {

constexpr uint32_t dword = 4;
constexpr size_t widest_access = 16;

struct Part {
    Builder::Position access;
    size_t order;

    uint32_t offset() const { return access->offset; }
};

// Accesses of one kind to one base address, between which nothing stands that they may not move past.
using Families = std::map<std::tuple<Op, uint32_t, Value>, std::vector<Part>>;

bool is_single_load(const Instruction& each) {
    return (each.op == Op::load_buffer || each.op == Op::load_shared) && each.results.size() == 1 && !each.coherent;
}

bool is_single_store(const Instruction& each) {
    return (each.op == Op::store_buffer || each.op == Op::store_shared) && each.operands.size() == 2 && !each.coherent;
}

class Merger {
public:
    Merger(Shader& shader, Block& block) : shader_(shader), block_(block) {}

    bool run() {
        size_t order = 0;
        for (auto place = block_.instructions.begin(); place != block_.instructions.end(); ++place) {
            for (Block& inner : place->blocks)
                changed_ |= Merger(shader_, inner).run();
            add({place, order++});
        }
        merge(constant_loads_);
        merge(moving_);
        return changed_;
    }

private:
    void add(Part part) {
        const Instruction& each = *part.access;
        if (is_single_load(each) || is_single_store(each)) {
            const Families::key_type key{each.op, each.slot, each.operands[0]};
            if (is_constant_load(shader_, each))
                return constant_loads_[key].push_back(part);
            // Loads move past one another. A store moves only past others of its family, which cannot overlap it.
            const bool mixes =
                !moving_.empty() &&
                (is_single_store(each) ? !takes_store(key, part) : is_single_store(*moving_.begin()->second[0].access));
            if (mixes)
                merge(moving_);
            moving_[key].push_back(part);
        } else if (!is_pure(shader_, each)) {
            merge(moving_);
            // Moving a load above a break or a discard would run it in lanes that have left, perhaps out of range.
            if (!each.blocks.empty() || each.op == Op::demote)
                merge(constant_loads_);
        }
    }

    bool takes_store(const Families::key_type& key, Part store) const {
        const auto family = moving_.find(key);
        return family != moving_.end() && family->second.size() < widest_access &&
               std::ranges::find(family->second, store.offset(), &Part::offset) == family->second.end();
    }

    void merge(Families& families) {
        for (auto& [key, parts] : families) {
            std::ranges::stable_sort(parts, {}, &Part::offset);
            for (size_t first = 0, end = 1; first < parts.size(); first = end++) {
                while (end < parts.size() && extends(parts[first], parts[end - 1], parts[end]))
                    ++end;
                if (end - first > 1)
                    join(std::span(parts).subspan(first, end - first));
            }
        }
        families.clear();
    }

    // Loading one constant dword that nobody wants, such as the padding of a vec3, is cheaper than a second load.
    bool extends(Part first, Part last, Part next) const {
        const uint32_t step = next.offset() - last.offset();
        return (step == dword || (step == 2 * dword && is_constant_load(shader_, *next.access))) &&
               next.offset() - first.offset() < widest_access * dword;
    }

    void join(std::span<const Part> parts) {
        const bool is_load = is_single_load(*parts[0].access);
        const uint32_t start = parts[0].offset();
        Values values;
        for (const Part& part : parts) {
            while (start + values.size() * dword < part.offset())
                values.push_back(shader_.values.make(Type::word));
            values.push_back(is_load ? part.access->result() : part.access->operands[1]);
        }
        const auto [first, last] = std::ranges::minmax(parts, {}, &Part::order);
        const Builder::Position kept = (is_load ? first : last).access;
        kept->offset = start;
        kept->operands.resize(1);
        kept->results.clear();
        std::ranges::copy(values, std::back_inserter(is_load ? kept->results : kept->operands));
        for (const Part& part : parts)
            if (part.access != kept)
                block_.instructions.erase(part.access);
        changed_ = true;
    }

    Shader& shader_;
    Block& block_;
    Families constant_loads_;
    Families moving_; // loads of memory that can change, or else one family of stores
    bool changed_ = false;
};

}

bool merge_accesses(Shader& shader) { return Merger(shader, shader.body).run(); }

}
