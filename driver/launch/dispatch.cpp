#include "driver/launch/dispatch.hpp"

#include "compiler/compiler.hpp"
#include "driver/launch/machine.hpp"
#include "driver/launch/si_registers.hpp"
#include "driver/opencl/kernel_call.hpp"
#include "isa/features.hpp"
#include "isa/object/code_object.hpp"

#include <cctype>

namespace lanewise::driver {
namespace {

// For each lane of a kernel that recurses or calls through pointers, unless the job says. LLVM once assumed as much.
constexpr uint32_t dynamic_stack_bytes = 16 << 10;

// Even a shader that does nothing takes minutes on so many.
constexpr double max_invocations = 0x1p32;

void check_grid(const sim::Launch& launch, const Location& where) {
    const auto [x, y, z] = launch.groups;
    if (const double count = 1.0 * x * y * z * launch.invocations_per_group(); count > max_invocations)
        throw InputError(where, "this grid has {:.3g} invocations, and the limit is 2^32", count);
}

Extent group_size_of(const DispatchSpec& spec, const ProgramHeader& header, const Location& where) {
    const bool given = !spec.group_size.is_null();
    const Extent size =
        given ? read_extent(spec.group_size, sim::max_group_size) : header.group_size.value_or(Extent{wave_size, 1, 1});
    if (const auto stated = header.group_size; stated && size != *stated)
        throw InputError(spec.group_size.where(), "the shader says that its group size is [{}, {}, {}]", (*stated)[0],
                         (*stated)[1], (*stated)[2]);
    if (const double count = 1.0 * size[0] * size[1] * size[2]; count < 1 || count > sim::max_group_size)
        throw InputError(given ? spec.group_size.where() : where, "a workgroup has 1 to {} invocations, not {}",
                         sim::max_group_size, format_real(count));
    return size;
}

std::shared_ptr<const Program> with_resources(std::shared_ptr<const Program> program, const Node& resources) {
    if (resources.is_null())
        return program;
    Program limited = *program;
    apply_resources(limited, resources);
    return std::make_shared<const Program>(std::move(limited));
}

// Sets up a dispatch of anything but our own compiler's code.
class MachineCodeStart {
public:
    MachineCodeStart(const DispatchSpec& spec, Preparation& preparation, size_t step)
        : spec_(spec), preparation_(preparation), step_(preparation.job().steps[step]),
          entry_(step_.shaders[0].frontend.entry), loaded_(preparation.loaded_program(step, spec.code_address)),
          kernel_(choose_kernel(*loaded_, entry_, step_.shaders[0].where)),
          program_(kernel_ ? kernel_program(*loaded_, *kernel_) : *loaded_) {}

    void run(Dispatch& dispatch) {
        require_feature(program_.target, Feature::compute, step_.shaders[0].where);
        if (kernel_) {
            size_stack();
            add_dynamic_lds();
        }
        apply_resources(program_, spec_.resources);
        sim::Launch& launch = dispatch.launch;
        launch = {.groups = spec_.groups, .group_size = group_size_of(spec_, program_.header, step_.where)};
        check_grid(launch, step_.where);
        if (kernel_)
            call_kernel(launch);
        else
            start_bare_code(launch);
        for (const Node::Entry& entry : spec_.registers.entries("start values by register"))
            machine_of(program_.target).start_register(launch, entry, preparation_.result());
        if (!spec_.lds.is_null())
            start_lds(launch);
        dispatch.program = std::make_shared<const Program>(std::move(program_));
    }

private:
    // A runtime may give a kernel more scratch than its header asks for.
    void size_stack() {
        uint32_t& bytes = program_.header.scratch_bytes;
        if (const Node* given = spec_.resources.find("scratch"))
            bytes = static_cast<uint32_t>(read_count(*given, bytes, sim::max_scratch_bytes));
        else if (kernel_->has_dynamic_stack)
            bytes += dynamic_stack_bytes;
    }

    // HIP's `extern __shared__` arrays start where the kernel's own LDS ends, and only the launch gives their size.
    void add_dynamic_lds() {
        const uint32_t static_bytes = program_.header.lds_bytes.value_or(0);
        if (const Node* total = spec_.resources.find("lds"))
            program_.header.lds_bytes = static_cast<uint32_t>(read_count(*total, static_bytes, sim::max_lds_bytes));
    }

    void call_kernel(sim::Launch& launch) {
        const std::vector<Argument> arguments =
            preparation_.job().is_bare ? invent_arguments(*kernel_, launch.invocations_per_group(), preparation_)
                                       : spec_.arguments;
        start_kernel({*kernel_, arguments, step_.where, spec_.global_offset, spec_.dimensions}, program_, launch,
                     preparation_);
    }

    void start_bare_code(sim::Launch& launch) {
        if (!entry_.empty())
            program_.header.entry = entry_offset(program_, entry_, step_.where);
        if (const Node* rsrc2 = spec_.resources.find("pgm_rsrc2"))
            start_system_sgprs(launch, {static_cast<uint32_t>(read_count(*rsrc2, 0, UINT32_MAX))});
    }

    void start_lds(sim::Launch& launch) {
        const uint32_t size = program_.header.lds_bytes.value_or(sim::max_lds_bytes);
        spec_.lds.refuse_unknown_keys(contents_keys);
        Contents contents = read_contents(spec_.lds, {.name = "lds", .type = u32_type, .bytes = size});
        if (contents.bytes.size() > size)
            throw InputError(spec_.lds.where(), "this gives {} bytes, but a workgroup has only {} of LDS",
                             contents.bytes.size(), size);
        preparation_.result().inputs.push_back(contents.file);
        launch.lds = std::move(contents.bytes);
    }

    const DispatchSpec& spec_;
    Preparation& preparation_;
    const Step& step_;
    const std::string& entry_; // a kernel, a label or an offset, if any is given
    std::shared_ptr<const Program> loaded_;
    const object::Kernel* kernel_;
    Program program_;
};

// A step inherits keys from the top of the job, so one is in the way only if no step has a use for it.
void refuse_unused_keys(const DispatchSpec& spec, const Preparation& preparation, const Location& where) {
    if (!preparation.has_kernels() && (!spec.arguments.empty() || spec.global_offset != Extent{}))
        throw InputError(spec.arguments.empty() ? where : spec.arguments[0].where,
                         "'args' and 'global_offset' are for kernels, which come from OpenCL C or have a header for "
                         "mesa3d, amdhsa or r600");
    if (preparation.has_bare_code())
        return;
    if (!spec.registers.is_null())
        throw InputError(spec.registers.where(),
                         "'registers' is for assembly; a compiled shader gets 'buffers' and 'uniforms'");
    if (!spec.lds.is_null() || spec.code_address)
        throw InputError(where, "'lds' and 'code_address' are for machine code, not for a compiled shader");
}

}

std::shared_ptr<const Command> DispatchSpec::prepare(Preparation& preparation, size_t step) const {
    auto dispatch = std::make_shared<Dispatch>();
    const Location& where = preparation.job().steps[step].where;
    refuse_unused_keys(*this, preparation, where);
    if (const Stage stage = preparation.program(step, 0)->header.stage; stage != Stage::compute)
        throw InputError(where, "this is a {} shader, so its step needs a 'draw'", name_of(stage));
    if (!preparation.program(step, 0)->interface) {
        MachineCodeStart(*this, preparation, step).run(*dispatch);
        return dispatch;
    }
    dispatch->program = with_resources(preparation.program(step, 0), resources);
    dispatch->launch = {.groups = groups, .group_size = group_size_of(*this, dispatch->program->header, where)};
    for (size_t axis = 0; axis < groups.size(); ++axis)
        if (const uint32_t most = compiler::most_groups(axis, dispatch->launch.group_size); groups[axis] > most)
            throw InputError(where, "this shader can have at most {} workgroups along {}, not {}", most, "xyz"[axis],
                             groups[axis]);
    check_grid(dispatch->launch, where);
    const ShaderResources placed = preparation.place_resources(step, 0);
    for (const BlockPlace& block : placed.blocks)
        dispatch->blocks.push_back({block.address, block.size});
    machine_of(dispatch->program->target)
        .start_compiled_shader(*dispatch->program, dispatch->launch, placed, preparation.result().memory);
    return dispatch;
}

uint32_t entry_offset(const Program& program, const std::string& entry, const Location& where) {
    if (program.target.generation != Generation::gfx6)
        throw InputError(where, "R600 code starts at its first word, so it can have no 'entry'");
    std::vector<std::string_view> labels;
    for (const DebugInfo::Note& label : program.debug.labels) {
        if (label.text == entry && label.address < 4 * program.code.size())
            return label.address;
        labels.push_back(label.text);
    }
    if (std::isdigit(static_cast<unsigned char>(entry[0])) == 0)
        fail_unknown(where, "label", entry, labels);
    const uint64_t offset = blaming(where, [&] { return parse_count(entry, 0, 4 * program.code.size() - 4); });
    if (offset % 4 != 0)
        throw InputError(where, "the entry's offset counts bytes, and must be a multiple of 4");
    return static_cast<uint32_t>(offset);
}

Command::Outcome Dispatch::run(sim::Memory& memory, const sim::Options& options) const {
    return {{sim::simulate(*program, launch, memory, options)}};
}

const Dispatch* dispatch_of(const PreparedStep& step) { return dynamic_cast<const Dispatch*>(step.command.get()); }

std::optional<unsigned> lanes_of_only_wave(const PreparedStep& step) {
    const Dispatch* dispatch = dispatch_of(step);
    if (!dispatch || dispatch->launch.group_count() != 1 || dispatch->launch.waves_per_group() != 1)
        return std::nullopt;
    return dispatch->launch.invocations_per_group();
}

}
