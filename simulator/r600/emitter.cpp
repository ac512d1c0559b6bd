#include "simulator/r600/emitter.hpp"

#include "isa/r600/abi.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

using BufferWords = std::array<uint32_t, BufferSlots::count>;

BufferWords words_for(const BoundBuffer& bound, BufferKind kind) {
    BufferWords words{};
    std::ranges::copy(BufferDescriptor::raw(bound.address, bound.bytes).words, words.begin());
    words[4] = kind == BufferKind::rat ? bound.format.bytes() : bound.stride;
    words[5] = highest_index(words[4]);
    std::memcpy(&words[6], &bound.format, sizeof bound.format);
    return words;
}

struct BufferChoice {
    ScalarSlot table;
    uint32_t last; // the entry for a number with no buffer
    uint32_t number;
    ScalarSlot index;
};

void pick_buffer(Context& /*context*/, const Op& op, Files files) {
    const auto& choice = op.as<BufferChoice>();
    const uint32_t number = std::min(choice.number + files[choice.index], choice.last);
    std::memcpy(&files[picked_buffer_slot], &files[choice.table + number * BufferSlots::count], sizeof(BufferWords));
}

std::vector<uint32_t> table_for(const std::vector<BoundBuffer>& all, BufferKind kind, uint32_t last) {
    std::vector<uint32_t> table;
    for (uint32_t number = 0; number <= last; ++number) {
        const auto bound = std::ranges::find(all, number, &BoundBuffer::slot);
        std::ranges::copy(words_for(bound == all.end() ? BoundBuffer{} : *bound, kind), std::back_inserter(table));
    }
    return table;
}

}

const Listing& listing_of(const Context& context) {
    return static_cast<const Listing&>(*context.kernel.translation.code);
}

RowSlot RowPool::take(Builder& builder) {
    if (free_.empty())
        return builder.spare_rows(1);
    const RowSlot row = free_.back();
    free_.pop_back();
    return row;
}

Emitter::Emitter(Translation& translation, VectorPath vector_path, const Listing& decoded, const Launch& given_launch,
                 Memory& given_memory, Fidelity given_fidelity)
    : Builder(translation, vector_path), listing(decoded), launch(given_launch), memory(given_memory),
      fidelity(given_fidelity), lds_bytes(translation.lds_bytes) {}

RowSlot Emitter::temporary() { return temporaries_[0].emplace_back(pool.take(*this)); }

void Emitter::start_site() {
    for (const RowSlot row : temporaries_[1])
        pool.give_back(row);
    temporaries_[1] = std::exchange(temporaries_[0], {});
}

RowSlot Emitter::read_gpr(unsigned number, unsigned channel, std::optional<RowSlot> index, ScalarSlot lanes) {
    if (!index)
        return gpr(number, channel);
    const RowSlot row = temporary();
    emit_relative_move(*this, {row, *index, lanes, number, channel, listing.gprs()}, false);
    return row;
}

RowSlot Emitter::write_gpr_later(unsigned number, unsigned channel, std::optional<RowSlot> index, ScalarSlot lanes) {
    pending_writes_.push_back({number, channel, index, temporary(), lanes});
    return pending_writes_.back().from;
}

void Emitter::finish_writes() {
    for (const PendingWrite& write : pending_writes_) {
        if (write.index)
            emit_relative_move(*this, {write.from, *write.index, write.lanes, write.gpr, write.channel, listing.gprs()},
                               true);
        else
            ops::copy_row(*this, gpr(write.gpr, write.channel), write.from, write.lanes);
    }
    pending_writes_.clear();
}

RowSlot Emitter::address_row(unsigned channel) {
    if (channel == 0)
        return register_row(rows::ar);
    if (!more_address_rows_)
        more_address_rows_ = spare_rows(channels - 1);
    return *more_address_rows_ + (channel - 1);
}

RowSlot Emitter::row_of_scalar(ScalarSlot slot) {
    const RowSlot row = temporary();
    ops::stage_scalar(*this, row, slot);
    return row;
}

RowSlot Emitter::row_of_constant(uint32_t bits) {
    const std::optional<RowSlot> row = constant_row(bits);
    return row ? *row : row_of_scalar(constant(bits));
}

std::optional<RowSlot> Emitter::loop_index_if(bool is_relative) {
    return is_relative ? std::optional(row_of_scalar(loop_index_slot)) : std::nullopt;
}

BufferSlots Emitter::buffer(BufferKind kind, unsigned number, unsigned index_register) {
    const std::vector<BoundBuffer>& all =
        *std::array{&launch.fetch_resources, &launch.rats, &launch.constant_banks}[size_t(kind)];
    if (index_register != 0) {
        const uint32_t last = all.empty() ? 0 : std::ranges::max(all, {}, &BoundBuffer::slot).slot + 1;
        if (!buffer_tables_.contains(kind))
            buffer_tables_[kind] = table(table_for(all, kind, last));
        emit(then_next<pick_buffer>,
             BufferChoice{buffer_tables_[kind], last, number, cf_index_slot + (index_register - 1) % 2});
        return {picked_buffer_slot};
    }
    static constexpr BoundBuffer nothing;
    const auto found = std::ranges::find(all, number, &BoundBuffer::slot);
    if (found == all.end()) {
        const std::string name = kind == BufferKind::bank && number == abi::constant_file_bank
                                     ? "constants"
                                     : std::format("{}{}", std::array{"resource", "rat", "cb"}[size_t(kind)], number);
        ops::stop(*this, Rule::out_of_range,
                  std::format("{} uses {}, which has no buffer", listing.name(position()), name),
                  std::format("give it one, as with `registers: {{{}: data}}`", name));
    }
    const BoundBuffer& bound = found == all.end() ? nothing : *found;
    const auto [place, is_new] = described_.try_emplace({kind, number});
    if (is_new)
        place->second = table(words_for(bound, kind));
    return {place->second, &bound};
}

BufferOperands Emitter::access_at(BufferSlots buffer, RowSlot offsets, uint32_t immediate) {
    return {.offset = offsets,
            .index = zeros(),
            .descriptor = buffer.descriptor(),
            .scalar_offset = zero,
            .immediate = immediate,
            .order = atomic_order};
}

}
