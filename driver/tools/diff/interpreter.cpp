// A whole workgroup runs in lockstep, so a barrier has nothing to do. Each instruction is carried out for one
// invocation after another, and control flow only chooses among them.

#include "driver/tools/diff/interpreter.hpp"

#include "compiler/ir/evaluate.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace lanewise::driver {
namespace {

using ir::Instruction;
using ir::Op;

struct Word {
    uint32_t bits = 0;
    bool is_defined = true;
};

constexpr Word undefined{0, false};

using Invocations = std::vector<uint32_t>; // in order

Invocations merged(const Invocations& a, const Invocations& b) {
    Invocations both(a.size() + b.size());
    std::merge(a.begin(), a.end(), b.begin(), b.end(), both.begin());
    return both;
}

uint32_t updated(ir::Atomic atomic, uint32_t old, uint32_t value, uint32_t compared) {
    constexpr Op operations[] = {Op::iadd, Op::imin, Op::imax, Op::umin, Op::umax, Op::iand, Op::ior, Op::ixor};
    if (atomic == ir::Atomic::exchange || atomic == ir::Atomic::compare_exchange)
        return atomic == ir::Atomic::exchange || old == compared ? value : old;
    return *ir::evaluate(operations[size_t(atomic)], {old, value});
}

// See compiler/ir/lane_swizzle.hpp.
uint32_t swizzled(uint32_t pattern, uint32_t lane) {
    if ((pattern & 0x8000) != 0)
        return (lane & ~3U) | (pattern >> lane % 4 * 2 & 3);
    return (lane & ~31U) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

constexpr uint64_t steps_between_polls = 1 << 12;

class Interpreter {
public:
    Interpreter(const ir::Shader& shader, const Dispatch& dispatch, sim::Memory& memory, const sim::Options& options)
        : shader_(shader), dispatch_(dispatch), memory_(memory), options_(options),
          everyone_(size_t{dispatch.launch.waves_per_group()} * wave_size), values_(shader.values.size()) {
        std::iota(everyone_.begin(), everyone_.end(), 0);
        ir::for_each_instruction(shader.body, [&](const Instruction& each) {
            uses_whole_waves_ |= each.op == Op::set_inactive;
            if (ir::has(each.op, ir::trait::fetches))
                refuse(each, "uses an image, which `lanewise diff` does not interpret");
        });
    }

    Stores run() {
        const Extent& groups = dispatch_.launch.groups;
        for (uint64_t number = 0; number < dispatch_.launch.group_count(); ++number) {
            group_ = {uint32_t(number % groups[0]), uint32_t(number / groups[0] % groups[1]),
                      uint32_t(number / groups[0] / groups[1])};
            shared_.assign((shader_.shared_bytes + 3) / 4, undefined);
            variables_.clear();
            for (const ir::Variable& variable : shader_.variables)
                variables_.emplace_back(variable.size * everyone_.size(), undefined);
            steps_ = 0;
            run_block(shader_.body, {everyone_.begin(), everyone_.begin() + dispatch_.launch.invocations_per_group()},
                      {}, nullptr);
        }
        return std::move(stores_);
    }

private:
    struct Loop {
        const Instruction& instruction;
        Invocations left; // those that have broken out
    };

    [[noreturn]] void refuse(const Instruction& instruction, std::string_view why) const {
        throw InputError({shader_.files.at(instruction.line.file), instruction.line.line}, "the shader {}", why);
    }

    Word* row(ir::Value value) {
        std::vector<Word>& words = values_[index(value)];
        if (words.empty()) {
            const std::optional<uint32_t> bits = shader_.values.constant_bits(value);
            words.assign(everyone_.size(), bits ? Word{*bits} : undefined);
        }
        return words.data();
    }

    uint32_t known(const Instruction& instruction, uint32_t n) {
        const Word word = row(instruction.operands[0])[n];
        if (!word.is_defined)
            refuse(instruction, "has no one meaning: here it branches on, or takes an address from, a value that is "
                                "undefined or depends on the order of atomics");
        return word.bits;
    }

    void pass(std::span<const ir::Value> to, std::span<const ir::Value> from, const Invocations& active) {
        std::vector<Word> words;
        words.reserve(from.size() * active.size());
        for (const ir::Value value : from)
            std::ranges::transform(active, std::back_inserter(words),
                                   [source = row(value)](uint32_t n) { return source[n]; });
        for (size_t i = 0, next = 0; i < to.size(); ++i) {
            for (Word* target = row(to[i]); const uint32_t n : active)
                target[n] = words[next++];
        }
    }

    // Returns those that reach its end and yield, or go on to the next trip.
    Invocations run_block(const ir::Block& block, Invocations active, std::span<const ir::Value> yielded, Loop* loop) {
        for (auto next = block.instructions.begin(); next != block.instructions.end() && !active.empty(); ++next) {
            const Instruction& instruction = *next;
            if (steps_ % steps_between_polls == 0 && options_.progress && !options_.progress(0, 1))
                throw InputError({}, "the comparison was cancelled");
            if (++steps_ > options_.max_steps)
                refuse(instruction,
                       std::format("has not ended after {} operations; see --max-steps", options_.max_steps));
            switch (instruction.op) {
            case Op::if_: active = run_if(instruction, active, loop); break;
            case Op::loop: active = run_loop(instruction, std::move(active)); break;
            case Op::yield: pass(yielded, instruction.operands, active); break;
            case Op::continue_: pass(block.parameters, instruction.operands, active); break;
            case Op::break_:
                pass(loop->instruction.results, instruction.operands, active);
                loop->left = merged(loop->left, active);
                return {};
            default: execute(instruction, active);
            }
        }
        return active;
    }

    Invocations run_if(const Instruction& branch, const Invocations& active, Loop* loop) {
        Invocations arms[2];
        for (const uint32_t n : active)
            arms[known(branch, n) != 0 ? 0 : 1].push_back(n);
        for (size_t arm = 0; arm < 2; ++arm)
            arms[arm] = run_block(branch.blocks[arm], std::move(arms[arm]), branch.results, loop);
        return merged(arms[0], arms[1]);
    }

    Invocations run_loop(const Instruction& instruction, Invocations active) {
        Loop loop{instruction};
        pass(instruction.blocks[0].parameters, instruction.operands, active);
        while (!active.empty())
            active = run_block(instruction.blocks[0], std::move(active), {}, &loop);
        return std::move(loop.left);
    }

    void execute(const Instruction& instruction, const Invocations& active) {
        if (ir::has(instruction.op, ir::trait::narrow)) {
            for (const uint32_t n : active)
                access_part(instruction, n);
        } else if (ir::has(instruction.op, ir::trait::wide)) {
            compute_wide(instruction, uses_whole_waves_ ? everyone_ : active);
        } else if (ir::is_access(instruction.op)) {
            for (const uint32_t n : active)
                access(instruction, n);
        } else if (ir::has(instruction.op, ir::trait::cross_lane)) {
            std::vector<LaneMask> masks(dispatch_.launch.waves_per_group());
            for (const uint32_t n : active)
                masks[n / wave_size] |= LaneMask{1} << n % wave_size;
            for (uint32_t wave = 0; wave < masks.size(); ++wave)
                cross_lanes(instruction, wave * wave_size, masks[wave]);
        } else if (!instruction.results.empty()) {
            compute(instruction, uses_whole_waves_ ? everyone_ : active);
        }
    }

    void compute(const Instruction& instruction, const Invocations& active) {
        static const std::vector<Word> nothing(sim::max_group_size);
        std::array<const Word*, 3> operands{nothing.data(), nothing.data(), nothing.data()};
        std::ranges::transform(instruction.operands, operands.begin(), [&](ir::Value value) { return row(value); });
        for (Word* result = row(instruction.result()); const uint32_t n : active)
            result[n] = value_of(instruction, n, operands[0][n], operands[1][n], operands[2][n]);
    }

    void compute_wide(const Instruction& instruction, const Invocations& active) {
        for (const uint32_t n : active) {
            ir::OperandBits operands{};
            bool is_defined = true;
            for (size_t i = 0; const ir::Value operand : instruction.operands) {
                operands.at(i++) = row(operand)[n].bits;
                is_defined &= row(operand)[n].is_defined;
            }
            const ir::ResultBits results = ir::evaluate_wide(instruction.op, operands);
            for (size_t i = 0; const ir::Value result : instruction.results)
                row(result)[n] = {results.at(i++), is_defined};
        }
    }

    Word value_of(const Instruction& instruction, uint32_t n, Word a, Word b, Word c) const {
        const Extent& size = dispatch_.launch.group_size;
        const auto is = [](Word word, uint32_t bits) { return word.is_defined && word.bits == bits; };
        switch (instruction.op) {
        case Op::assign: return a;
        case Op::local_id: return {Extent{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}[instruction.slot]};
        case Op::group_id: return {group_[instruction.slot]};
        case Op::group_count: return {dispatch_.launch.groups[instruction.slot]};
        case Op::lane_id: return {n % wave_size};
        case Op::buffer_size: return {uint32_t(dispatch_.blocks[instruction.slot].size)};
        case Op::in_mask: return {(n % wave_size < 32 ? a : b).bits >> n % 32 & 1, a.is_defined && b.is_defined};
        case Op::select: return !a.is_defined ? undefined : a.bits != 0 ? b : c;
        default: break;
        }
        const bool is_decided = instruction.op == Op::band || instruction.op == Op::iand
                                    ? is(a, 0) || is(b, 0)
                                    : instruction.op == Op::bor && (is(a, 1) || is(b, 1));
        const std::optional<uint32_t> bits = ir::evaluate(instruction.op, {a.bits, b.bits, c.bits});
        return {bits.value_or(0), bits && (is_decided || (a.is_defined && b.is_defined && c.is_defined))};
    }

    void cross_lanes(const Instruction& instruction, uint32_t first, LaneMask active) {
        if (active == 0)
            return;
        const Word* given = row(instruction.operands[0]) + first;
        const Word* second = row(instruction.operands.back()) + first;
        const auto is_active = [&](uint32_t lane) { return (active >> lane & 1) != 0; };
        const auto from = [&](uint32_t lane) { return is_active(lane) || uses_whole_waves_ ? given[lane] : undefined; };
        LaneMask votes = 0;
        bool is_defined = true;
        for (uint32_t lane = 0; lane < wave_size; ++lane) {
            votes |= LaneMask{is_active(lane) && given[lane].bits != 0} << lane;
            is_defined &= !is_active(lane) || given[lane].is_defined;
        }
        const auto lowest = uint32_t(std::countr_zero(active));
        for (uint32_t lane = 0; lane < wave_size; ++lane) {
            Word& result = row(instruction.result())[first + lane];
            switch (instruction.op) {
            case Op::read_first_lane: result = given[lowest]; break;
            case Op::read_lane: result = from(second[lowest].bits % wave_size); break;
            case Op::any: result = {votes != 0, is_defined}; break;
            case Op::ballot:
                result = {uint32_t(votes), is_defined};
                row(instruction.results[1])[first + lane] = {uint32_t(votes >> 32), is_defined};
                break;
            case Op::swizzle:
            case Op::quad_swizzle: result = from(swizzled(instruction.offset, lane)); break;
            case Op::set_inactive: result = is_active(lane) ? given[lane] : second[lane]; break;
            case Op::whole_wave: result = given[lane]; break;
            default: refuse(instruction, "takes a derivative, which `lanewise diff` does not interpret");
            }
        }
    }

    void access(const Instruction& instruction, uint32_t n) {
        const uint32_t address = known(instruction, n) + instruction.offset;
        const auto operand = [&](size_t i) { return row(instruction.operands[i])[n]; };
        if (!ir::has(instruction.op, ir::trait::writes_memory)) {
            for (uint32_t i = 0; i < instruction.results.size(); ++i)
                row(instruction.results[i])[n] = load(instruction, n, address, i);
        } else if (instruction.results.empty()) {
            for (uint32_t i = 1; i < instruction.operands.size(); ++i)
                store(instruction, n, address, i - 1, operand(i));
        } else {
            // Waves come in no fixed order, which shows in what an atomic finds and in what an exchange leaves.
            const bool is_ordered = dispatch_.launch.is_one_wave();
            const Word old = load(instruction, n, address, 0), compared = operand(instruction.operands.size() - 1);
            store(
                instruction, n, address, 0,
                {updated(instruction.atomic, old.bits, operand(1).bits, compared.bits),
                 old.is_defined && operand(1).is_defined && (is_ordered || instruction.atomic < ir::Atomic::exchange)});
            row(instruction.result())[n] = {old.bits, old.is_defined && is_ordered};
        }
    }

    // A dword is as defined as the part of it that was stored last.
    void access_part(const Instruction& instruction, uint32_t n) {
        const uint32_t address = known(instruction, n) + instruction.offset, shift = address % 4 * 8;
        const uint32_t mask = ((1U << 8 * row(instruction.operands.back())[n].bits) - 1) << shift;
        const Word whole = load(instruction, n, address, 0);
        if (!instruction.results.empty()) {
            row(instruction.result())[n] = {(whole.bits & mask) >> shift, whole.is_defined};
            return;
        }
        const Word part = row(instruction.operands[1])[n];
        store(instruction, n, address, 0, {(whole.bits & ~mask) | (part.bits << shift & mask), part.is_defined});
    }

    static bool is_in_buffer(Op op) { return ir::has(op, ir::trait::has_slot) && !is_in_variable(op); }
    static bool is_in_variable(Op op) { return op == Op::load_variable || op == Op::store_variable; }

    // In shared memory or a variable. Null if it is out of range.
    Word* place(const Instruction& instruction, uint32_t n, uint32_t address, uint32_t dword) {
        if (!is_in_variable(instruction.op))
            return address / 4 + dword < shared_.size() ? &shared_[address / 4 + dword] : nullptr;
        const bool is_inside = address < shader_.variables[instruction.slot].size;
        return is_inside ? &variables_[instruction.slot][address * everyone_.size() + n] : nullptr;
    }

    // As on both machines, a buffer reads as zeros past its end.
    Word load(const Instruction& instruction, uint32_t n, uint32_t address, uint32_t dword) {
        if (!is_in_buffer(instruction.op)) {
            const Word* word = place(instruction, n, address, dword);
            return word ? *word : undefined;
        }
        const sim::Region& block = dispatch_.blocks[instruction.slot];
        const uint64_t index = uint64_t{address} / 4 + dword;
        Word word;
        if (4 * index >= block.size)
            return word;
        const sim::Region buffer = memory_.region_at(block.address);
        std::memcpy(&word.bits, buffer.host(block.address + 4 * index), std::min<uint64_t>(4, block.size - 4 * index));
        const auto stored = stores_.find(buffer.address);
        word.is_defined =
            stored == stores_.end() || !stored->second[(block.address - buffer.address) / 4 + index].is_undefined;
        return word;
    }

    void store(const Instruction& instruction, uint32_t n, uint32_t address, uint32_t dword, Word word) {
        if (!is_in_buffer(instruction.op)) {
            if (Word* target = place(instruction, n, address, dword))
                *target = word;
            return;
        }
        const sim::Region& block = dispatch_.blocks[instruction.slot];
        const uint64_t index = uint64_t{address} / 4 + dword;
        if (4 * index >= block.size)
            return;
        const sim::Region buffer = memory_.region_at(block.address);
        std::memcpy(buffer.host(block.address + 4 * index), &word.bits, std::min<uint64_t>(4, block.size - 4 * index));
        std::vector<Store>& stores = stores_[buffer.address];
        stores.resize((buffer.size + 3) / 4);
        stores[(block.address - buffer.address) / 4 + index] = {++store_count_, group_, n, instruction.line,
                                                                !word.is_defined};
    }

    const ir::Shader& shader_;
    const Dispatch& dispatch_;
    sim::Memory& memory_;
    const sim::Options& options_;
    Invocations everyone_; // with the idle lanes of the last wave
    bool uses_whole_waves_ = false;

    std::vector<std::vector<Word>> values_;
    std::vector<std::vector<Word>> variables_;
    std::vector<Word> shared_;
    Extent group_{};
    uint64_t steps_ = 0;
    Stores stores_;
    uint64_t store_count_ = 0;
};

}

Stores interpret(const ir::Shader& shader, const Dispatch& dispatch, sim::Memory& memory, const sim::Options& options) {
    return Interpreter(shader, dispatch, memory, options).run();
}

}
