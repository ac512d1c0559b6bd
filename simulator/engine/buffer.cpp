// Loads, stores and atomics through a buffer descriptor (Sea Islands ISA manual, section 8.1.5). R600's fetch
// resources, random-access targets and scratch are described in the same way when its code is translated.

#include "simulator/access_watcher.hpp"
#include "simulator/check/memory_watch.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/engine/buffer.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

void access_any_buffer(Context& context, const Op& op, Files files);

namespace {

// Runs `transfer` for the lanes whose address `base + offsets[lane]` lies in `region`, and returns them. `anchor` is
// the offset of one of them.
HWY_INLINE LaneMask access_region(const Region& region, uint64_t base, const Row& offsets, uint32_t anchor,
                                  const Access& access, Transfer transfer) {
    const uint32_t low_bits = std::min(access.bytes, 4U) - 1;
    const auto lowest = uint32_t(anchor - std::min<uint64_t>(anchor, base + anchor - region.address));
    const uint64_t start = base + lowest;
    const auto span = uint32_t(std::min<uint64_t>(((region.size - 1) | low_bits) - (start - region.address), ~lowest));
    const uint32_t skew = start & low_bits;
    Row aligned;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        aligned[lane] = (offsets[lane] - lowest + skew) & ~low_bits;
    transfer.bytes = region.host(start - skew);
    transfer.offsets = &aligned;
    transfer.highest_offset = span + skew;
    transfer.lanes &= lanes_where([&](unsigned lane) HWY_ATTR { return offsets[lane] - lowest <= span; });
    access.run(transfer);
    return transfer.lanes;
}

// One execution of any buffer instruction. It goes part by part: a dword at a time, or an atomic's whole value.
class BufferAccess {
public:
    BufferAccess(Context& context, const Op& op, const BufferOperands& operands, Files files, const Access& access)
        : context_(context), op_(op), operands_(operands), files_(files), access_(access),
          buffer_(read_unaligned<BufferDescriptor>(&files[operands_.descriptor])),
          scalar_offset_(files[operands_.scalar_offset]) {}

    // Results wait in spare rows, since they may replace the address.
    void run() {
        const unsigned result_rows = operands_.returns ? operands_.rows : 0;
        Row results[4];
        for (unsigned i = 0; i < result_rows; ++i)
            fill_row(results[i], 0);
        if (access_.kind == Access::Kind::atomic && files_.exec() != 0)
            access_.run = take_turn(context_, operands_);
        tail_ = access_.bytes == 8 ? 4 : 0;
        for (unsigned part = 0; part < (access_.kind == Access::Kind::atomic ? 1 : operands_.rows); ++part) {
            transfer_part(operands_.immediate + 4 * part, {.lanes = files_.exec(),
                                                           .result = results + part,
                                                           .data = files_[operands_.data[0]] + part,
                                                           .data1 = files_[operands_.data[1]]});
        }
        for (unsigned i = 0; i < result_rows; ++i)
            write_row(files_[operands_.result][i], results[i], files_.exec());
        report();
    }

    // Moves one element in each lane, to or from four rows.
    void run_typed(const ElementFormat& format, Row* rows) {
        tail_ = format.bytes() - access_.bytes;
        transfer_part(operands_.immediate, {.lanes = files_.exec(), .result = rows, .data = rows, .format = format});
        report();
    }

    // Moves nothing, but tells the timer where each lane has its `bytes`. A swizzled buffer keeps their dwords apart.
    void record(unsigned bytes) {
        recorded_bytes_ = buffer_.swizzled() ? std::min(bytes, buffer_.element_bytes()) : bytes;
        for (unsigned done = 0; done < bytes; done += recorded_bytes_)
            transfer_part(operands_.immediate + done, {.lanes = files_.exec()});
    }

    // Works out each lane's offset from the buffer's start, and returns the lanes that fail the range check.
    LaneMask locate(uint32_t immediate, Row& offsets) const {
        const Row& given_index = *files_[operands_.index];
        const Row& given_offset = *files_[operands_.offset];
        const uint32_t stride = buffer_.stride();
        const uint32_t records = buffer_.records();
        const uint32_t lane_mask = flag_of(buffer_.adds_lane());
        // A swizzled buffer interleaves the elements of several records. Otherwise it is as if that were one record.
        const uint32_t index_bits = buffer_.swizzled() ? std::countr_zero(buffer_.index_stride()) : 0;
        const uint32_t element_bits = std::countr_zero(buffer_.element_bytes());
        const uint32_t in_element = buffer_.element_bytes() - 1;
        const auto index_of = [&](unsigned lane) HWY_ATTR { return given_index[lane] + (lane & lane_mask); };
        for (unsigned lane = 0; lane < wave_size; ++lane) {
            const uint32_t offset = given_offset[lane] + immediate;
            const uint32_t block = (index_of(lane) >> index_bits) * stride + (offset & ~in_element);
            const uint32_t in_block = index_of(lane) & ((1U << index_bits) - 1);
            offsets[lane] = (block << index_bits) + (in_block << element_bits) + (offset & in_element);
        }
        if (stride == 0) {
            const uint32_t size = uint32_t(records - std::min<uint64_t>(records, uint64_t{scalar_offset_} + tail_));
            return lanes_where([&](unsigned lane) HWY_ATTR { return offsets[lane] >= size; });
        }
        const uint32_t highest = operands_.has_index || buffer_.adds_lane() ? stride - 1 : UINT32_MAX;
        return lanes_where([&](unsigned lane) HWY_ATTR {
            return (index_of(lane) >= records) | (given_offset[lane] + immediate > highest);
        });
    }

private:
    void report() const {
        if (unbound_ != 0)
            report_unbound();
        else if (past_end_ != 0 && buffer_.stride() != 0)
            report_past_records();
        else if (past_end_ != 0 && is_past_end_only_by_scalar_offset())
            report_scalar_offset_erratum();
        else if (past_end_ != 0)
            context_.report_past_buffer(op_, past_end_, first_past_end_, buffer_.records(),
                                        access_.kind != Access::Kind::load);
        if (missed_ != 0)
            context_.report_no_buffer(op_, missed_, first_missed_);
    }

    Finding* report_range_warning(LaneMask lanes) const {
        return context_.is_checking() ? context_.report(op_, Rule::out_of_range, lanes, Severity::warning) : nullptr;
    }

    const char* describe_dropped_access() const {
        return access_.kind == Access::Kind::load ? "reads zero" : "writes nothing";
    }

    void report_unbound() const {
        if (Finding* finding = report_range_warning(unbound_)) {
            finding->message =
                std::format("{} has a descriptor with DATA_FORMAT 0, which marks an unbound buffer, so the hardware {}",
                            context_.name(op_), describe_dropped_access());
            finding->fix = "give bits 18:15 of the descriptor's last dword a valid format, as 0x27fac has";
        }
    }

    bool is_past_end_only_by_scalar_offset() const {
        return scalar_offset_ != 0 && first_past_end_ - scalar_offset_ < buffer_.records() &&
               buffer_.base() < Memory::scratch_address;
    }

    // The simulator follows the manual. LLVM and Mesa found that gfx6 does not, but neither says what it does instead.
    void report_scalar_offset_erratum() const {
        if (Finding* finding = report_range_warning(past_end_)) {
            finding->message =
                std::format("{} accesses offset {}, past the end of a buffer of size {}. It {} here, but "
                            "gfx6's range check is unreliable with an SGPR offset",
                            context_.name(op_), first_past_end_, buffer_.records(), describe_dropped_access());
            finding->fix = "check the index, and add the offset to the address VGPR or the immediate instead";
        }
    }

    // The only records in scratch are those that R600's atomics return.
    void report_past_records() const {
        Finding* finding = report_range_warning(past_end_);
        if (!finding)
            return;
        const unsigned lane = first_lane(past_end_);
        const bool is_return_buffer = buffer_.base() >= Memory::scratch_address && !buffer_.swizzled();
        finding->message =
            std::format("{} accesses byte {} of record {}, but {} has {} records of {} bytes, so the hardware {}",
                        context_.name(op_), (*files_[operands_.offset])[lane] + operands_.immediate,
                        (*files_[operands_.index])[lane] + (buffer_.adds_lane() ? lane : 0),
                        is_return_buffer ? "the buffer for atomics' results" : "the buffer", buffer_.records(),
                        buffer_.stride(), describe_dropped_access());
        finding->fix = is_return_buffer ? "give each lane its own place there, such as its number in the workgroup"
                                        : "check the index and the offset, or make the buffer larger";
    }

    void transfer_part(uint32_t immediate, Transfer transfer) {
        if (const char* field = buffer_.get_unsupported_field(); field && transfer.lanes != 0)
            context_.refuse(op_, field);
        if (!buffer_.is_bound()) {
            unbound_ |= transfer.lanes;
            return;
        }
        if (operands_.has_address)
            return transfer_by_address(buffer_.base() + scalar_offset_ + immediate, transfer);
        Row offsets;
        const LaneMask outside = transfer.lanes & locate(immediate, offsets);
        if (outside != 0 && past_end_ == 0)
            first_past_end_ = offsets[first_lane(outside)] + scalar_offset_;
        past_end_ |= outside;
        transfer.lanes &= ~outside;
        transfer_at(buffer_.base() + scalar_offset_, offsets, transfer);
    }

    // Each lane has a 64-bit address and there is no range check. Lanes that share its high half go together.
    void transfer_by_address(uint64_t base, Transfer transfer) {
        const Row* address = files_[operands_.offset];
        for (LaneMask left = transfer.lanes; left != 0; left &= ~transfer.lanes) {
            const uint32_t high = address[1][first_lane(left)];
            transfer.lanes = left & lanes_where([&](unsigned lane) HWY_ATTR { return address[1][lane] == high; });
            transfer_at(base + (uint64_t{high} << 32), address[0], transfer);
        }
    }

    // Goes region by region, since lanes may reach different buffers.
    HWY_NOINLINE void transfer_at(uint64_t base, const Row& offsets, Transfer transfer) {
        if (recorded_bytes_ != 0)
            return watcher_of(context_).note_buffer(context_, op_, base, offsets, transfer.lanes, recorded_bytes_,
                                                    access_.kind == Access::Kind::atomic);
        while (transfer.lanes != 0) {
            const unsigned lane = first_lane(transfer.lanes);
            const uint64_t address = (base + offsets[lane]) & ~uint64_t{std::min(access_.bytes, 4U) - 1};
            if (const Region& region = context_.space.region_at(address); region.size != 0) {
                transfer.lanes &= ~access_region(region, base, offsets, offsets[lane], access_, transfer);
                continue;
            }
            first_missed_ = missed_ == 0 ? address : first_missed_;
            missed_ |= lane_bit(lane);
            transfer.lanes &= ~lane_bit(lane);
        }
    }

    Context& context_;
    const Op& op_;
    const BufferOperands& operands_;
    const Files files_;
    Access access_;
    const BufferDescriptor buffer_;
    const uint32_t scalar_offset_;
    uint32_t tail_ = 0; // the bytes after its first unit of a value that is in or out of range as a whole
    uint32_t recorded_bytes_ = 0;

    LaneMask unbound_ = 0;
    LaneMask past_end_ = 0;
    LaneMask missed_ = 0;
    uint32_t first_past_end_ = 0;
    uint64_t first_missed_ = 0;
};

void record_access(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<BufferOperands>();
    const Access& access = *operands.access;
    BufferAccess(context, op, operands, files, access).record(access.bytes == 4 ? 4 * operands.rows : access.bytes);
}

HWY_FLATTEN LaneMask locate_lanes(Context& context, const Op& op, const BufferOperands& operands, Files files,
                                  uint32_t immediate, Row& offsets) {
    return BufferAccess(context, op, operands, files, *operands.access).locate(immediate, offsets);
}

// What each register of a load or store gets or gives, by the descriptor's DST_SEL.
ComponentSelects select_components(const Context& context, const Op& op, const BufferDescriptor& buffer,
                                   unsigned component_count) {
    const TypedOperands& operands = *op.as<const TypedOperands*>();
    const bool loads = operands.buffer.returns;
    const std::optional<ComponentSelects> selects = decode_dst_sel(buffer.words[3], component_count);
    if (!selects || (!loads && !is_storable(*selects, component_count)))
        context.refuse(op, selects ? unstorable_dst_sel : reserved_dst_sel);
    ComponentSelects components = operands.components;
    for (unsigned i = 0; i < components.size(); ++i)
        components[i] = components[i] != component::none && (loads || i < component_count) ? (*selects)[i]
                                                                                           : uint8_t{component::none};
    return components;
}

// With no valid format, the hardware takes the resource to be unbound: it reads zeros and writes nothing.
void access_elements(Context& context, const Op& op, Files files) {
    const TypedOperands& operands = *op.as<const TypedOperands*>();
    const auto buffer = read_unaligned<BufferDescriptor>(&files[operands.buffer.descriptor]);
    const bool loads = operands.buffer.returns;
    if (files.exec() == 0)
        return;
    ElementFormat format = operands.format ? read_unaligned<ElementFormat>(&files[*operands.format])
                                           : buffer.format().value_or(ElementFormat{{0}});
    ComponentSelects components = operands.components;
    if (!operands.format) {
        format = loads ? apply_alpha_erratum(format) : format;
        components = select_components(context, op, buffer, format.components());
    }
    Row values[component::one + 1]{};
    fill_row(values[component::one], format.one());
    for (unsigned i = 0; !loads && i < components.size(); ++i) {
        if (components[i] < component::zero)
            copy_row(values[components[i]], *files[operands.rows[i]]);
    }
    if (context.kernel.options.watches_accesses() && format.components() != 0)
        BufferAccess(context, op, operands.buffer, files, typed_access(format, loads)).record(format.bytes());
    if (format.components() != 0)
        BufferAccess(context, op, operands.buffer, files, typed_access(format, loads)).run_typed(format, values);
    else
        context.report_no_format(op, files.exec());
    for (unsigned i = 0; loads && i < components.size(); ++i) {
        if (components[i] <= component::one)
            write_row(*files[operands.rows[i]], values[components[i]], files.exec());
    }
}

void access_typed(Context& context, const Op* op, Files files) { then_next<access_elements>(context, op, files); }

void emit_access(Builder& builder, BufferOperands operands) {
    const Handler shortcut = buffer_shortcut(builder, operands);
    operands.access = &vectorised(*operands.access);
    if (builder.is_watched)
        builder.emit(then_next<record_access>, operands);
    builder.emit(shortcut ? shortcut : then_next<access_any_buffer>, operands);
}

}

void access_any_buffer(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<BufferOperands>();
    BufferAccess(context, op, operands, files, *operands.access).run();
}

}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {

TransferFunction take_turn(Context& context, const BufferOperands& atomic) {
    if (atomic.order == AtomicOrder::by_workgroup)
        context.wait_for_earlier_groups();
    else if (context.turn && context.turn->is_shared())
        return atomic.access->run_unordered;
    return atomic.access->run;
}

void AtomicOrderChooser::add(const Access& access, bool returns) {
    first_ = first_ ? first_ : &access;
    if (returns || !access.run_unordered || access.run_unordered != first_->run_unordered)
        order_ = AtomicOrder::by_workgroup;
}

ScalarSlot format_constant(Builder& builder, const ElementFormat& format) {
    uint64_t bits = 0;
    std::memcpy(&bits, &format, sizeof format);
    return builder.constant(bits);
}

BufferLocator buffer_locator(VectorPath path) { return LANEWISE_ON_PATH(path, locate_lanes); }

void ops::access_typed(Builder& builder, const TypedOperands& operands) {
    watch_typed(builder, operands);
    builder.emit(LANEWISE_ON_PATH(builder.path, access_typed), builder.keep(operands));
}

void ops::access_buffer(Builder& builder, const BufferOperands& operands) {
    watch_buffer(builder, operands);
    LANEWISE_ON_PATH(builder.path, emit_access)(builder, operands);
}

}
#endif
