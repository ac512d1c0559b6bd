// Following each value through each instruction would cost half as much again as running it, yet most code never
// touches an undefined one. So the ops are copied, leaving out those that only follow values. One summary stands for
// each straight stretch of them: if all that the stretch reads from before is defined, then so is all that it writes.
// Where that fails, the wave goes on in the full ops until its next branch.

#include "simulator/check/plan.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Kind = CheckPlan::Use::Kind;

// The places are consecutive in one list: rows read, scalars read, rows written and scalars written.
struct Summary {
    const Op* in_full = nullptr;
    const uint32_t* places = nullptr;
    std::array<uint32_t, 5> bounds{};
    uint32_t number = 0;

    std::span<const uint32_t> part(size_t n) const { return {places + bounds[n], places + bounds[n + 1]}; }
};

[[gnu::noinline]] void prove_summary(Context& context, const Op* op, Files files) {
    const auto& summary = op->as<Summary>();
    WaveShadow& shadow = context.wave->shadow;
    const LaneMask exec = files.exec();
    LaneMask* const lanes = shadow.lanes.data();
    uint32_t* const scalars = shadow.scalars.data();
    uint64_t undefined = 0;
    for (const uint32_t row : summary.part(0))
        undefined |= lanes[row];
    undefined &= exec;
    for (const uint32_t slot : summary.part(1))
        undefined |= scalars[slot];
    if (undefined != 0) [[unlikely]]
        [[clang::musttail]] return summary.in_full->run(context, summary.in_full, files);
    for (const uint32_t row : summary.part(2))
        lanes[row] &= ~exec;
    for (const uint32_t slot : summary.part(3))
        scalars[slot] = 0;
    WaveShadow::Proofs::Proof& proof = shadow.proofs.each[summary.number];
    proof = {shadow.proofs.era, proof.era == shadow.proofs.era ? proof.lanes | exec : exec};
    [[clang::musttail]] return run_next(context, op, files);
}

// What has been defined stays so within an era, so a loop proves its summaries only on the first trip.
void use_summary(Context& context, const Op* op, Files files) {
    const WaveShadow::Proofs& proofs = context.wave->shadow.proofs;
    const WaveShadow::Proofs::Proof& proof = proofs.each[op->as<Summary>().number];
    if (proof.era != proofs.era || (files.exec() & ~proof.lanes) != 0) [[clang::musttail]]
        return prove_summary(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

class Summariser {
public:
    explicit Summariser(Translation& translation)
        : translation_(translation), quick_(translation.quick_ops), rows_(translation.rows.size()),
          scalars_(translation.scalars.size()) {}

    void run(std::span<const CheckPlan::Use> uses, const std::vector<bool>& is_entered) {
        const std::vector<Op>& ops = translation_.ops;
        std::vector<bool> is_start(ops.size() + 1);
        std::vector<uint32_t> copy_of(ops.size() + 1);
        for (const Entry& entry : translation_.entries) {
            if (is_entered[entry.position])
                is_start[size_t(entry.ops - ops.data())] = true;
        }
        quick_.reserve(ops.size());
        for (uint32_t index = 0; index < ops.size(); ++index) {
            size_t count = 0;
            while (count < uses.size() && uses[count].op == index)
                ++count;
            if (is_start[index])
                close();
            copy_of[index] = uint32_t(quick_.size());
            add(ops[index], uses.first(count));
            uses = uses.subspan(count);
        }
        close();
        keep_places();
        for (Entry& entry : translation_.entries) {
            if (is_entered[entry.position])
                entry.start = &quick_[copy_of[size_t(entry.ops - ops.data())]];
        }
    }

private:
    // The numbers of the summaries that last read and wrote a place, counting from 1.
    struct Seen {
        uint32_t read = 0;
        uint32_t written = 0;
    };

    void add(const Op& op, std::span<const CheckPlan::Use> uses) {
        const auto has = [&](Kind kind) { return std::ranges::contains(uses, kind, &CheckPlan::Use::kind); };
        if (has(Kind::fence) || (has_changed_exec_ && (has(Kind::reads_row) || has(Kind::writes_row))))
            close();
        if ((!has(Kind::summarised) && !has(Kind::guard)) || has(Kind::fence))
            return quick_.push_back(op);
        if (!is_open_) {
            is_open_ = true;
            summaries_.push_back({quick_.size(), Summary{.in_full = &op, .number = uint32_t(summaries_.size())}});
            quick_.push_back({use_summary, op.position});
        }
        for (const CheckPlan::Use& use : uses)
            add(use);
        if (has(Kind::guard))
            new (quick_.emplace_back(op).data) Guard{&op, op.as<Guard>().watch};
    }

    void add(const CheckPlan::Use& use) {
        const bool is_row = use.kind == Kind::reads_row || use.kind == Kind::writes_row;
        const bool reads = use.kind == Kind::reads_row || use.kind == Kind::reads_scalar;
        if (use.kind == Kind::summarised || use.kind == Kind::guard || (!is_row && use.place >= slots::reset_count))
            return;
        const auto now = uint32_t(summaries_.size());
        Seen& seen = (is_row ? rows_ : scalars_)[use.place];
        has_changed_exec_ |= !is_row && !reads && use.place / 2 == slots::exec / 2;
        // What the stretch has already read or written is defined.
        if (seen.read != now && seen.written != now)
            parts_[(reads ? 0 : 2) + (is_row ? 0 : 1)].push_back(use.place);
        (reads ? seen.read : seen.written) = now;
    }

    void close() {
        for (size_t n = 0; is_open_ && n < parts_.size(); ++n) {
            Summary& summary = summaries_.back().second;
            summary.bounds[n] = uint32_t(places_.size());
            places_.insert(places_.end(), parts_[n].begin(), parts_[n].end());
            summary.bounds[n + 1] = uint32_t(places_.size());
            parts_[n].clear();
        }
        is_open_ = has_changed_exec_ = false;
    }

    void keep_places() {
        const auto kept = std::make_shared<const std::vector<uint32_t>>(std::move(places_));
        translation_.kept.push_back(kept);
        translation_.checks.summaries = uint32_t(summaries_.size());
        for (auto& [index, summary] : summaries_) {
            summary.places = kept->data();
            new (quick_[index].data) Summary(summary);
        }
    }

    Translation& translation_;
    std::vector<Op>& quick_;
    std::vector<Seen> rows_;
    std::vector<Seen> scalars_;
    std::vector<std::pair<size_t, Summary>> summaries_; // with the index of each one's op
    std::array<std::vector<uint32_t>, 4> parts_;
    std::vector<uint32_t> places_;
    bool is_open_ = false;
    bool has_changed_exec_ = false;
};

}

void summarise(Translation& translation, std::span<const CheckPlan::Use> uses, const std::vector<bool>& is_entered) {
    static_assert(sizeof(Summary) <= sizeof(Op::data));
    Summariser(translation).run(uses, is_entered);
}

}
