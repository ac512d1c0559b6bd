// Gives each scalar, vector and matrix column a location of its own, as section 4.4.1 of the GLSL specification does.
#include "compiler/frontend/interface/varying_layout.hpp"

#include "compiler/frontend/interface/built_ins.hpp"

namespace lanewise::compiler::spirv {
namespace {

// A longer array with no stated location is packed four scalars to a location. Both stages decide alike, by the type.
constexpr uint32_t longest_unpacked = 16;

class Walker {
public:
    Walker(const Translation& t, const Instruction& variable)
        : t_(t), is_between_stages_((t.shader.stage == Stage::vertex) == (variable[0] == spv::StorageClassOutput)) {
        if (is_between_stages_ && t.module.source.links_by_semantic)
            semantic = t.module.semantic(variable.result);
    }

    // `part` has what the levels above have said of it.
    void walk(const Type& type, std::optional<Subject> subject, VaryingPart part) {
        if (subject)
            apply_decorations(*subject, part);
        if (part.built_in && bytes_in(type.leaf().scalar) == 8) // narrow ones are converted
            check_built_in_width(t_, *part.built_in, type);
        if (part.built_in || type.kind == Field::Kind::scalar || type.kind == Field::Kind::vector)
            return type.scalars > 4 && !part.built_in ? add_halves(part, type) : add(part, type, type.scalars);

        const std::string name = part.varying.name;
        const uint32_t each = elements_in_location(type);
        for (uint32_t i = 0; i < type.count; i += each) {
            const bool is_member = type.kind == Field::Kind::structure;
            const std::string step = step_name(t_.module, type, i);
            part.varying.name = step.starts_with(".gl_") ? step.substr(1) : name + step;
            if (each > 1)
                add(part, type, std::min(each, type.count - i) * type.child(0).scalars);
            else
                walk(type.child(i), is_member ? std::optional(Subject(type.id, i)) : std::nullopt, part);
        }
    }

    std::vector<VaryingPart> parts;
    std::string_view semantic; // if that, and not a location, is what the other stage knows it by

private:
    uint32_t elements_in_location(const Type& type) const {
        const bool is_packed = is_between_stages_ && !location_ && type.kind == Field::Kind::array &&
                               type.count > longest_unpacked && type.child(0).scalars <= 2 && type.child(0).depth <= 2;
        return is_packed ? 4 / type.child(0).scalars : 1;
    }

    void apply_decorations(Subject subject, VaryingPart& part) {
        const Module& module = t_.module;
        if (const auto location = module.decoration(subject, spv::DecorationLocation); location && semantic.empty())
            location_ = location;
        part.component = module.decoration(subject, spv::DecorationComponent).value_or(part.component);
        if (const auto built_in = module.decoration(subject, spv::DecorationBuiltIn))
            part.built_in = static_cast<spv::BuiltIn>(*built_in);
        if (module.has(subject, spv::DecorationFlat))
            part.varying.interpolation = Varying::Interpolation::flat;
        else if (module.has(subject, spv::DecorationNoPerspective))
            part.varying.interpolation = Varying::Interpolation::linear;
        if (module.decoration(subject, spv::DecorationIndex).value_or(0) != 0)
            t_.refuse("dual-source blending is not supported");
    }

    // Three or four 64-bit numbers take two locations, except that OpenGL counts a vertex input as one.
    void add_halves(VaryingPart part, const Type& type) {
        add(part, type, 4);
        const std::optional<uint32_t> second = location_;
        if (is_between_stages_)
            part.varying.name += ".zw";
        part.varying.continues = !is_between_stages_;
        add(part, type, type.scalars - 4);
        if (is_between_stages_)
            return;
        parts.back().varying.location = parts[parts.size() - 2].varying.location;
        if (t_.shader.interface.api == Api::opengl)
            location_ = second;
    }

    void add(VaryingPart part, const Type& type, uint32_t scalars) {
        part.held = type.leaf().scalar;
        part.varying.type = bytes_in(part.held) >= 4       ? part.held
                            : is_float(part.held)          ? ScalarType::f32
                            : is_signed_integer(part.held) ? ScalarType::i32
                                                           : ScalarType::u32;
        if (part.varying.type != ScalarType::f32)
            part.varying.interpolation = Varying::Interpolation::flat;
        if (!part.built_in && location_)
            part.varying.location = (*location_)++;
        if (!part.built_in && part.component + uint64_t{scalars} > 4)
            t_.refuse("'{}' does not fit in the four components of its location", part.varying.name);
        part.first_scalar = std::exchange(next_scalar_, next_scalar_ + scalars);
        part.scalars = scalars;
        part.varying.components = static_cast<uint8_t>(std::min(part.component + scalars, 4U));
        parts.push_back(std::move(part));
    }

    const Translation& t_;
    const bool is_between_stages_;
    std::optional<uint32_t> location_;
    uint32_t next_scalar_ = 0;
};

}

std::vector<VaryingPart> lay_out_varying(const Translation& t, const Instruction& variable) {
    const Type& type = *t.type(variable.type).pointee;
    const Type* element = &type;
    while (element->kind == Field::Kind::array)
        element = &element->child(0);

    // Blocks are matched by the name of their type, whatever each stage calls its instance.
    const bool is_block = t.module.has(element->id, spv::DecorationBlock);
    const std::string_view name = t.module.name(is_block ? element->id : variable.result);
    Walker walker(t, variable);
    walker.walk(type, variable.result,
                {.varying = {.name = std::string(walker.semantic.empty() ? name : walker.semantic)}});
    return std::move(walker.parts);
}

}
