// The conventions are those of LLVM's AMDGPUUsage, and of what libclc's work-item functions read.
#include "driver/opencl/kernel_call.hpp"

#include "driver/launch/si_registers.hpp"
#include "driver/prepare/preparation.hpp"
#include "driver/wording.hpp"
#include "isa/object/code_object.hpp"
#include "isa/si/kernel_header.hpp"
#include "simulator/descriptor.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::driver {
namespace {

using object::aligned;
using object::Parameter;
using Kind = Argument::Kind;

constexpr uint32_t max_argument_bytes = 64 << 10;
constexpr uint32_t widest_alignment = 128;   // a long16's
constexpr uint32_t mesa_implicit_bytes = 16; // the number of dimensions, and the global offset
constexpr size_t scalar_load_padding = 64;   // a wide load may read this far past the last argument
constexpr size_t hsa_queue_bytes = 256;

// Where R600 kernels expect things to be bound.
namespace r600_slot {
constexpr uint32_t arguments_bank = 0, global_rat = 0, global = 1, constants = 2, arguments = 3;
}

void append(std::string& bytes, uint64_t number, size_t size) {
    bytes.append(reinterpret_cast<const char*>(&number), size);
}

void append(std::string& bytes, const Extent& extent, size_t size) {
    for (const uint32_t number : extent)
        append(bytes, number, size);
}

class Caller {
public:
    Caller(const KernelCall& call, Program& program, sim::Launch& launch, Preparation& preparation)
        : call_(call), kernel_(call.kernel), header_(program.header), launch_(launch), preparation_(preparation),
          is_si_(program.target.generation == Generation::gfx6) {}

    void start() {
        if (!kernel_.abi_error.empty())
            throw InputError(call_.where, "cannot launch '{}': {}", kernel_.name, kernel_.abi_error);
        check_sizes();
        if (kernel_.signature)
            pack_by_signature(*kernel_.signature);
        else
            pack_by_alignment();
        if (kernel_.os == object::Os::mesa)
            add_mesa_implicit_arguments();
        if (is_si_)
            start_si();
        else
            start_r600();
    }

private:
    void check_sizes() {
        const std::optional<uint32_t> most = kernel_.signature ? kernel_.signature->max_group_size : std::nullopt;
        if (most && launch_.invocations_per_group() > *most)
            throw InputError(call_.where,
                             "'{}' is compiled for workgroups of at most {} invocations, not {}; a larger size needs "
                             "reqd_work_group_size in the source",
                             kernel_.name, *most, launch_.invocations_per_group());
        for (size_t axis = 0; axis < global_size_.size(); ++axis) {
            const uint64_t size = uint64_t{launch_.groups[axis]} * launch_.group_size[axis];
            if (size + call_.global_offset[axis] > UINT32_MAX)
                throw InputError(call_.where, "a kernel's global ids must fit in 32 bits");
            global_size_[axis] = static_cast<uint32_t>(size);
        }
        if (kernel_.argument_bytes > max_argument_bytes)
            refuse_size();
    }

    [[noreturn]] void refuse_size() const {
        throw InputError(call_.where, "the kernel's arguments pass the limit of {} KiB", max_argument_bytes >> 10);
    }

    void put(uint64_t offset, std::string_view bytes) {
        if (offset + bytes.size() > max_argument_bytes)
            refuse_size();
        packed_.resize(std::max(packed_.size(), offset + bytes.size()));
        packed_.replace(offset, bytes.size(), bytes);
    }

    void pack_by_signature(const object::Signature& signature) {
        if (call_.arguments.size() != signature.parameters.size()) {
            std::vector<std::string> declarations;
            std::ranges::transform(signature.parameters, std::back_inserter(declarations), declaration_of);
            throw InputError(call_.where, "{}({}) takes {}, but is given {}", kernel_.name, join(declarations, ", "),
                             counted(declarations.size(), "argument"), call_.arguments.size());
        }
        for (size_t index = 0; index < call_.arguments.size(); ++index) {
            const Parameter& parameter = signature.parameters[index];
            put(parameter.offset, bytes_of(fitted_to(parameter, call_.arguments[index]), &parameter));
        }
        for (const Parameter& hidden : signature.hidden) {
            std::string bytes;
            append(bytes, hidden_value(hidden.name), std::min(hidden.size, 8U));
            put(hidden.offset, bytes);
        }
    }

    // All that can be checked is that the arguments end where the header says.
    void pack_by_alignment() {
        for (const Argument& argument : call_.arguments) {
            if (argument.kind == Kind::numbers)
                throw InputError(argument.where,
                                 "the object does not say what type this has; give one, as in {{u32: 5}}");
            const std::string bytes = bytes_of(argument, nullptr);
            put(aligned(packed_.size(), argument.kind == Kind::value ? argument.alignment : bytes.size()), bytes);
        }
        const uint64_t given = aligned(packed_.size(), 4), stated = kernel_.argument_bytes.value_or(0);
        const bool is_mesa = kernel_.os == object::Os::mesa;
        if (stated != 0 && (is_mesa ? given != stated && given + mesa_implicit_bytes != stated : given > stated))
            throw InputError(call_.where, "these arguments take {} bytes, but the header of '{}' says {}{}", given,
                             kernel_.name, stated, is_mesa ? ", of which the last 16 may be implicit" : "");
    }

    std::string bytes_of(const Argument& argument, const Parameter* parameter) {
        std::string bytes = argument.bytes;
        if (argument.kind == Kind::local)
            append(bytes, allocate_local(argument, parameter), 4);
        else if (argument.kind != Kind::value)
            append(bytes, argument.kind == Kind::null ? 0 : address_of(argument, parameter), is_si_ ? 8 : 4);
        return bytes;
    }

    // It follows the kernel's own. An element of unknown type is no larger than the whole.
    uint32_t allocate_local(const Argument& argument, const Parameter* parameter) {
        const uint32_t alignment = parameter && parameter->pointee_alignment != 0
                                       ? parameter->pointee_alignment
                                       : std::min(std::bit_floor(argument.local_bytes), widest_alignment);
        const uint64_t start = aligned(header_.lds_bytes.value_or(0), alignment), end = start + argument.local_bytes;
        if (end > sim::max_lds_bytes)
            throw InputError(argument.where, "this makes {} bytes of local memory, but a workgroup can have at most {}",
                             end, sim::max_lds_bytes);
        header_.lds_bytes = static_cast<uint32_t>(aligned(end, 4));
        return static_cast<uint32_t>(start);
    }

    uint64_t address_of(const Argument& argument, const Parameter* parameter) const {
        const Buffer& buffer = preparation_.result().buffer(argument.buffer, argument.where);
        if (!is_si_ && buffer.address + buffer.size > UINT32_MAX)
            throw InputError(argument.where, "R600's pointers have 32 bits, so they cannot reach '{}' at {:#x}",
                             buffer.name, buffer.address);
        // NumPy makes 64-bit arrays unless told otherwise.
        const std::optional<VectorType> pointee = parameter ? pointee_of(*parameter) : std::nullopt;
        if (buffer.type && buffer.type->bytes == 8 && pointee && pointee->number.bytes < 8 &&
            (pointee->number.is_real() || (buffer.is_from_file && pointee->bytes() == 4)))
            throw InputError(argument.where,
                             "'{}' holds {} values, but '{}' reads {}; convert them, as NumPy's "
                             "astype() does",
                             buffer.name, buffer.type->name(), declaration_of(*parameter), pointee->number.name());
        if (pointee && buffer.array)
            check_pointee(buffer, *pointee,
                          {argument.where, buffer.name, std::format("'{}' reads", declaration_of(*parameter))});
        return buffer.address;
    }

    // A vector of three has the size of four, so its array must include the padding.
    void check_pointee(const Buffer& buffer, VectorType pointee, const ArrayUse& use) const {
        const ArrayInfo& array = *buffer.array;
        check_element_type(array, preparation_.result().memory.view(buffer.address), pointee.number, use);
        if (array.type.bytes == pointee.number.bytes && (buffer.is_from_file || pointee.width == 3))
            check_row_length(array, pointee.bytes() / array.type.bytes, std::format("{}-byte", pointee.bytes()), use);
    }

    // The others are zero: remainders, since workgroups are whole, and the buffers of services that are not offered.
    uint64_t hidden_value(std::string_view name) const {
        if (name == "hidden_grid_dims")
            return call_.dimensions;
        if (name == "hidden_dynamic_lds_size")
            return header_.lds_bytes.value_or(0) - kernel_.header.lds_bytes.value_or(0);
        for (const auto& [start, extent] : {std::pair{"hidden_block_count_", launch_.groups},
                                            {"hidden_group_size_", launch_.group_size},
                                            {"hidden_global_offset_", call_.global_offset}}) {
            if (const auto axis = static_cast<size_t>(name.back() - 'x'); name.starts_with(start) && axis < 3)
                return extent[axis];
        }
        return 0;
    }

    void add_mesa_implicit_arguments() {
        packed_.resize(aligned(packed_.size(), 4));
        append(packed_, call_.dimensions, 4);
        append(packed_, call_.global_offset, 4);
    }

    uint64_t add_memory(const char* name, std::string bytes) const {
        return preparation_.add_memory(name, std::move(bytes.append(scalar_load_padding, '\0')), call_.where);
    }

    // HSA's hsa_kernel_dispatch_packet_t.
    std::string packet_for(uint64_t arguments) const {
        constexpr uint16_t kernel_dispatch = 2;
        std::string packet;
        append(packet, kernel_dispatch, 2);
        append(packet, call_.dimensions, 2);
        append(packet, launch_.group_size, 2);
        append(packet, 0, 2);
        append(packet, global_size_, 4);
        append(packet, header_.scratch_bytes, 4);
        append(packet, header_.lds_bytes.value_or(0), 4);
        append(packet, 0, 8);
        append(packet, arguments, 8);
        return packet.append(16, '\0');
    }

    uint64_t user_sgpr_value(si::UserSgpr kind, uint64_t argument_address) const {
        using enum si::UserSgpr;
        switch (kind) {
        case dispatch_packet: return add_memory("the dispatch packet", packet_for(argument_address));
        case queue: return add_memory("the queue", std::string(hsa_queue_bytes, '\0'));
        case arguments: return argument_address;
        case scratch_size: return header_.scratch_bytes;
        case group_count_x: return launch_.groups[0];
        case group_count_y: return launch_.groups[1];
        case group_count_z: return launch_.groups[2];
        default: return 0;
        }
    }

    void start_si() {
        packed_.resize(std::max<size_t>(packed_.size(), kernel_.argument_bytes.value_or(0)));
        const uint64_t arguments = add_memory("the kernel's arguments", packed_);
        uint32_t next = 0;
        for (unsigned bit = 0; bit < si::user_sgpr_kinds; ++bit) {
            const auto kind = static_cast<si::UserSgpr>(bit);
            if ((kernel_.user_sgprs >> bit & 1) == 0)
                continue;
            if (kind == si::UserSgpr::scratch_descriptor)
                set_words(launch_, next, sim::BufferDescriptor::scratch().words);
            else
                set_number(launch_, next, size_of(kind), user_sgpr_value(kind, arguments));
            next += size_of(kind);
        }
        start_system_sgprs(launch_, {kernel_.rsrc2});
    }

    // A pointer is an offset into one buffer that holds all of global memory. The sizes precede the arguments, and both
    // can be read as constants or fetched.
    void start_r600() {
        std::string constants;
        for (const Extent& extent : {launch_.groups, global_size_, launch_.group_size})
            append(constants, extent, 4);
        constants += packed_;
        const auto size = static_cast<uint32_t>(aligned(constants.size(), 16));
        const uint64_t address = add_memory("the kernel's arguments", constants);
        launch_.constant_banks.push_back({r600_slot::arguments_bank, address, size});
        launch_.rats.push_back({r600_slot::global_rat, 0, UINT32_MAX});
        launch_.fetch_resources = {{r600_slot::global, 0, UINT32_MAX},
                                   {r600_slot::constants, 0, UINT32_MAX},
                                   {r600_slot::arguments, address, size}};
    }

    const KernelCall& call_;
    const object::Kernel& kernel_;
    ProgramHeader& header_;
    sim::Launch& launch_;
    Preparation& preparation_;
    bool is_si_;
    Extent global_size_{};
    std::string packed_;
};

}

const object::Kernel* choose_kernel(const Program& program, const std::string& name, const Location& where) {
    if (!program.object || program.object->kernels.empty())
        return nullptr;
    std::vector<std::string_view> names;
    for (const object::Kernel& kernel : program.object->kernels) {
        if (kernel.name == name || (name.empty() && program.object->kernels.size() == 1))
            return &kernel;
        names.push_back(kernel.name);
    }
    if (name.empty())
        throw InputError(where, "there are several kernels, so 'entry' or --entry must name one of {}",
                         join(names, ", "));
    fail_unknown(where, "kernel", name, names);
}

void start_kernel(const KernelCall& call, Program& program, sim::Launch& launch, Preparation& preparation) {
    launch.stores_padding = true;
    Caller(call, program, launch, preparation).start();
}

VectorType invented_element(const Parameter& parameter) {
    return pointee_of(parameter).value_or(VectorType{u32_type, 16});
}

std::vector<Argument> invent_arguments(const object::Kernel& kernel, uint32_t invocations, Preparation& preparation) {
    const Location where{preparation.job().path};
    if (!kernel.signature)
        throw InputError(where, "the object does not say what arguments '{}' takes; give them as 'args' in a job",
                         kernel.name);
    std::vector<Argument> arguments;
    for (const Parameter& parameter : kernel.signature->parameters) {
        const VectorType element = invented_element(parameter);
        const uint32_t bytes = invocations * element.bytes();
        Argument& argument = arguments.emplace_back(Argument{.where = where});
        if (parameter.kind == Parameter::Kind::buffer) {
            const std::string name =
                parameter.name.empty() ? std::format("arg{}", arguments.size() - 1) : parameter.name;
            const uint64_t address = preparation.add_memory(name, std::string(bytes, '\0'), where);
            preparation.result().buffers.push_back({name, address, bytes, element.number});
            argument = {Kind::buffer, where, name};
        } else if (parameter.kind == Parameter::Kind::local) {
            argument.local_bytes = bytes;
        } else {
            argument.bytes.resize(std::min(parameter.size, max_argument_bytes));
        }
    }
    return arguments;
}

}
