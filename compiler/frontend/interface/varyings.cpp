// Inputs are fetched or interpolated in the prologue. Outputs are gathered by their export target, and exported last.
#include "compiler/frontend/interface/varyings.hpp"

#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/interface/varying_layout.hpp"
#include "compiler/frontend/math/real.hpp"
#include "compiler/frontend/translate/variables.hpp"

#include <algorithm>
#include <set>

namespace lanewise::compiler::spirv {
namespace {

using Interpolation = Varying::Interpolation;
using Displacement = std::optional<std::array<Value, 2>>;

uint32_t slot_for(const Translation& t, std::vector<Varying>& list, const Varying& varying) {
    const auto known = std::ranges::find_if(list, [&](const Varying& each) {
        const bool is_fetched = t.shader.stage == Stage::vertex && &list == &t.shader.interface.inputs;
        return varying.location && !is_fetched ? each.location == varying.location : each == varying;
    });
    if (known != list.end())
        return static_cast<uint32_t>(known - list.begin());
    if (list.size() == max_parameters)
        t.refuse("'{}' brings the shader's inputs or outputs over the limit of {} locations", varying.name,
                 max_parameters);
    list.push_back(varying);
    return static_cast<uint32_t>(list.size() - 1);
}

// Barycentric coordinates are close enough to linear across a pixel for their differences to carry them.
Value barycentric(ir::Builder& b, Interpolation interpolation, uint32_t which, const Displacement& displacement) {
    const PixelInput pair =
        interpolation == Interpolation::linear ? PixelInput::linear_centre : PixelInput::perspective_centre;
    const Real centre(b, b.compute({.op = Op::pixel_input, .slot = uint32_t(pair), .offset = which}));
    Real moved = centre;
    for (uint32_t axis = 0; displacement && axis < 2; ++axis) {
        const Real slope(
            b,
            b.compute({.op = Op::derivative, .operands = {centre}, .slot = uint32_t(ir::Derivative::x_fine) + axis}));
        moved = moved + slope * Real(b, (*displacement)[axis]);
    }
    return moved;
}

Scalars fetch_vertex(Translation& t, Varying varying) {
    const std::string_view variable = std::string_view(varying.name).substr(0, varying.name.find('['));
    varying.per_instance = std::ranges::any_of(t.options.per_instance, [&](const std::string& given) {
        return given == varying.name || given == variable ||
               (varying.location && given == std::to_string(*varying.location));
    });
    return t.build.compute_all({.op = Op::load_vertex, .slot = slot_for(t, t.shader.interface.inputs, varying)});
}

Scalars interpolate(Translation& t, VaryingPart part, const Displacement& displacement) {
    if (part.built_in == spv::BuiltInPointCoord)
        part.varying = {.name = std::string(point_coordinate_name), .interpolation = Interpolation::linear};
    else if (part.built_in == spv::BuiltInPrimitiveId)
        part.varying.name = primitive_id_name;
    else if (part.built_in)
        t.refuse("the built-in {} is not supported as an input", spelling(*part.built_in));

    const uint32_t slot = slot_for(t, t.shader.interface.inputs, part.varying);
    if (part.varying.interpolation == Interpolation::flat)
        return t.build.compute_all({.op = Op::load_flat, .slot = slot});
    const Value i = barycentric(t.build, part.varying.interpolation, 0, displacement);
    const Value j = barycentric(t.build, part.varying.interpolation, 1, displacement);
    return t.build.compute_all({.op = Op::interpolate, .operands = {i, j}, .slot = slot});
}

// HLSL's stages often share one structure, so there a pixel shader takes the clip distances like any other input.
bool passes_clip_distances(const Translation& t, std::optional<uint32_t> built_in) {
    return built_in == spv::BuiltInClipDistance && t.module.is_from_hlsl;
}

std::vector<VaryingPart> as_parameters(const Translation& t, const VaryingPart& whole) {
    if (!passes_clip_distances(t, whole.built_in))
        return {whole};
    std::vector<VaryingPart> parts;
    for (uint32_t first = 0; first < whole.scalars; first += 4)
        parts.push_back({.varying = {.name = std::format("SV_ClipDistance{}", first / 4)},
                         .first_scalar = whole.first_scalar + first,
                         .scalars = std::min(whole.scalars - first, 4U)});
    return parts;
}

void fill_input(Translation& t, const Instruction& variable, const Pointer& holder, const Displacement& displacement) {
    std::vector<VaryingPart> parts;
    for (const VaryingPart& part : lay_out_varying(t, variable))
        std::ranges::copy(as_parameters(t, part), std::back_inserter(parts));
    for (const VaryingPart& part : parts) {
        const Scalars four =
            t.shader.stage == Stage::vertex ? fetch_vertex(t, part.varying) : interpolate(t, part, displacement);
        for (uint32_t i = 0; i < part.scalars; ++i)
            t.build.insert({.op = Op::store_variable,
                            .operands = {t.build.word(0), narrowed(t.build, four.at(part.component + i), part.held)},
                            .slot = holder.slot,
                            .offset = part.first_scalar + i});
    }
}

class Exporter {
public:
    explicit Exporter(Translation& t) : t_(t), b_(t.build) {
        for_each_instruction(t.shader.body, [&](const ir::Instruction& each) { note_store(each); });
        for_each_instruction(t.prologue, [&](const ir::Instruction& each) { note_store(each); });
    }

    void add(const Instruction& variable, const Pointer& holder) {
        for (const VaryingPart& part : lay_out_varying(t_, variable)) {
            if (!is_written(holder, part))
                continue;
            Scalars values;
            for (uint32_t i = 0; i < part.scalars; ++i)
                values.push_back(b_.compute({.op = Op::load_variable,
                                             .operands = {b_.word(0)},
                                             .slot = holder.slot,
                                             .offset = part.first_scalar + i}));
            for (Value& value : values)
                value = widened(b_, value, part.held,
                                is_signed_integer(part.held) ? Reading::signed_integers : Reading::unsigned_integers);
            if (passes_clip_distances(t_, part.built_in)) {
                for (auto next = values.begin(); const VaryingPart& each : as_parameters(t_, part)) {
                    add_parameter(each, {next, next + each.scalars});
                    next += each.scalars;
                }
            }
            if (part.built_in)
                add_built_in(*part.built_in, values);
            else if (t_.shader.stage == Stage::vertex)
                add_parameter(part, values);
            else
                add_colour(part, values);
        }
    }

    void finish() {
        // The hardware waits for a position from each vertex, with no gaps in what follows it, and for some export from
        // each pixel.
        if (t_.shader.stage == Stage::vertex)
            for (uint32_t target = last_position(); target >= export_target::position; --target)
                at(target);
        else if (exports_.empty())
            at(export_target::nothing);

        for (auto each = exports_.begin(); each != exports_.end(); ++each) {
            const bool is_last = std::next(each) == exports_.end() || each->first == last_position();
            b_.insert({.op = Op::export_, .operands = each->second, .slot = each->first, .offset = is_last});
        }
    }

private:
    void note_store(const ir::Instruction& each) {
        if (each.op != Op::store_variable)
            return;
        stored_.emplace(each.slot, each.offset);
        if (t_.shader.values.is_computed(each.operands[0]))
            indexed_.insert(each.slot);
    }

    // glslang declares built-ins that the shader never mentions. An index never leads from one built-in to another.
    bool is_written(const Pointer& holder, const VaryingPart& part) const {
        const auto store = stored_.lower_bound({holder.slot, part.first_scalar});
        return (store != stored_.end() && *store < std::pair(holder.slot, part.first_scalar + part.scalars)) ||
               (!part.built_in && indexed_.contains(holder.slot));
    }

    uint32_t last_position() const {
        const auto after = exports_.lower_bound(export_target::first_parameter);
        return std::max<uint32_t>(export_target::position, after == exports_.begin() ? 0 : std::prev(after)->first);
    }

    Scalars& at(uint32_t target) {
        return exports_.try_emplace(target, 4, t_.shader.values.undefined(ir::Type::word)).first->second;
    }

    // More than four go on to the next target.
    void place(uint32_t target, uint32_t component, const Scalars& values) {
        for (const Value value : values) {
            at(target + component / 4)[component % 4] = value;
            ++component;
        }
    }

    void add_built_in(spv::BuiltIn which, const Scalars& values) {
        const auto [target, most] = which == spv::BuiltInPosition    ? std::pair(export_target::position, 4U)
                                    : which == spv::BuiltInPointSize ? std::pair(export_target::point_size, 1U)
                                    : which == spv::BuiltInClipDistance
                                        ? std::pair(export_target::first_clip_distances, max_clip_distances)
                                    : which == spv::BuiltInFragDepth ? std::pair(export_target::depth, 1U)
                                                                     : std::pair(export_target::nothing, 0U);
        if (values.size() > most || (target == export_target::depth) != (t_.shader.stage == Stage::fragment))
            t_.refuse("the built-in {} is not supported as an output", spelling(which));
        place(target, 0, values);
    }

    // OpenGL's old colours change their names between the stages, and are clamped. Lighting is never two-sided.
    void add_parameter(VaryingPart part, Scalars values) {
        std::string& name = part.varying.name;
        if (name.starts_with("gl_Back") || name == "gl_ClipVertex")
            return;
        if (constexpr std::string_view front = "gl_Front"; name.starts_with(front)) {
            name = "gl_" + name.substr(front.size());
            for (Value& value : values)
                value = clamp(Real(b_, value), 0, 1);
        }
        place(export_target::first_parameter + slot_for(t_, t_.shader.interface.outputs, part.varying), part.component,
              values);
    }

    void add_colour(VaryingPart part, const Scalars& values) {
        std::vector<Varying>& outputs = t_.shader.interface.outputs;
        if (!part.varying.location) {
            const bool is_indexed = part.varying.name.starts_with("gl_FragData");
            uint32_t location = is_indexed ? part.first_scalar / 4 : 0;
            while (std::ranges::contains(outputs, location, &Varying::location))
                ++location;
            part.varying.location = location;
        }
        if (bytes_in(part.held) == 8)
            t_.refuse("'{}' holds 64-bit numbers, which no colour target takes", part.varying.name);
        if (*part.varying.location >= max_colour_targets)
            t_.refuse("'{}' is past the last of the {} colour targets", part.varying.name, max_colour_targets);
        slot_for(t_, outputs, part.varying);
        place(export_target::first_colour + *part.varying.location, part.component, values);
    }

    Translation& t_;
    ir::Builder& b_;
    std::set<std::pair<uint32_t, uint32_t>> stored_; // variable and offset
    std::set<uint32_t> indexed_;
    std::map<uint32_t, Scalars> exports_;
};

}

bool is_varying(const Translation& t, const Instruction& variable) {
    const auto built_in = t.module.decoration(variable.result, spv::DecorationBuiltIn);
    return variable[0] == spv::StorageClassOutput || built_in == spv::BuiltInPointCoord ||
           built_in == spv::BuiltInPrimitiveId || passes_clip_distances(t, built_in);
}

Pointer declare_varying(Translation& t, const Instruction& variable, const Pointer& holder) {
    if (t.shader.stage == Stage::compute)
        t.refuse("a compute shader cannot have the input or output '{}'", t.module.name(variable.result));
    t.varyings.emplace_back(&variable, holder);
    if (variable[0] == spv::StorageClassInput)
        t.build_in(t.prologue, [&] { fill_input(t, variable, holder, std::nullopt); });
    return holder;
}

void export_outputs(Translation& t) {
    if (t.shader.stage == Stage::compute)
        return;
    for (const Instruction& in : t.module.globals)
        if (in.op == spv::OpVariable && in[0] == spv::StorageClassInput && t.shader.stage == Stage::vertex &&
            !std::ranges::contains(t.varyings, &in, [](const auto& each) { return each.first; }))
            t.shader.interface.unused_inputs.emplace_back(t.module.name(in.result));
    // In the order of declaration, which numbers the colours that have no location.
    std::ranges::sort(t.varyings, {}, [](const auto& each) { return each.first; });
    Exporter exporter(t);
    for (const auto& [variable, holder] : t.varyings)
        if ((*variable)[0] == spv::StorageClassOutput)
            exporter.add(*variable, holder);
    exporter.finish();
}

Scalars interpolate_at(Translation& t, Pointer input, Value across, Value down) {
    for (const auto& [variable, holder] : t.varyings) {
        if (input.space != Pointer::Space::variable || holder.slot != input.slot ||
            (*variable)[0] != spv::StorageClassInput)
            continue;
        const Pointer moved = new_variable(t, *holder.type);
        fill_input(t, *variable, moved, std::array{across, down});
        input.slot = moved.slot;
        return load(t, input);
    }
    t.refuse("only an input can be interpolated");
}

}
