// Brings a sample's operands into the form that both machines' texture units take.
#include "compiler/frontend/instructions/images.hpp"
#include "compiler/frontend/math/real.hpp"
#include "compiler/ir/images.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

// Where a direction meets the cube, as table 8.19 of the OpenGL 4.6 specification has it.
class CubePoint {
public:
    CubePoint(ir::Builder& b, const Reals& direction)
        : parts_(as_reals(
              b, b.compute_all({.op = Op::cube_face, .operands = {direction[0], direction[1], direction[2]}}))),
          scale_(abs(major()).apply(Op::frcp)), s_(parts_[1] * scale_), t_(parts_[0] * scale_) {}

    // The texture unit takes a face's coordinates from 1 to 2, where floats are evenly spaced, and eight faces a cube.
    Reals coordinates(std::optional<Real> layer) const {
        return {s_ + 1.5F, t_ + 1.5F, layer ? max(*layer, s_.constant(0)) * 8 + face() : face()};
    }

    // How far the point moves on its face when the direction changes by `change`.
    Reals gradient(const Reals& change) const {
        const Real x = change[0], y = change[1], z = change[2];
        const Real sign = copy_sign(x.constant(1), major());
        const Value is_x = face() < 2, is_x_or_y = face() < 4;
        const auto by_axis = [&](const std::array<Real, 3>& each) {
            return select(is_x, each[0], select(is_x_or_y, each[1], each[2]));
        };
        const Real growth = by_axis({x, y, z}) * sign * 2;
        const Real along_s = by_axis({-(z * sign), x, x * sign});
        const Real along_t = by_axis({-y, z * sign, -y});
        return {(along_s - s_ * growth) * scale_, (along_t - t_ * growth) * scale_};
    }

private:
    Real major() const { return parts_[2]; }
    Real face() const { return parts_[3]; }

    Reals parts_;
    Real scale_, s_, t_;
};

bool is_projective(spv::Op op) {
    return op >= spv::OpImageSampleProjImplicitLod && op <= spv::OpImageSampleProjDrefExplicitLod;
}

bool compares(spv::Op op) {
    return op == spv::OpImageSampleDrefImplicitLod || op == spv::OpImageSampleDrefExplicitLod ||
           op == spv::OpImageDrefGather || op == spv::OpImageSampleProjDrefImplicitLod ||
           op == spv::OpImageSampleProjDrefExplicitLod;
}

bool gathers(spv::Op op) { return op == spv::OpImageGather || op == spv::OpImageDrefGather; }

class Sampler {
public:
    Sampler(Translation& t, const Instruction& in)
        : t_(t), b_(t.build), in_(in), handle_(handle_of(t, in[0])), image_(shape_of(t, handle_)),
          options_(t, in, compares(in.op) || gathers(in.op) ? 3 : 2),
          coordinates_(as_reals(b_, operand_words(t, in[1]))) {
        if (compares(in.op))
            reference_ = Real(b_, t.scalar(in[2]));
        if (is_projective(in.op))
            project();
        if (image_.dimension == ImageBinding::Dimension::cube)
            place_on_cube();
        else
            keep_coordinates();
    }

    Scalars run() {
        if (!options_.least_level.empty())
            bias_to_least_level();
        if (options_.four_offsets.empty())
            return access(options_.offset);
        // The last texel that a gather reads is the one at its offset itself.
        Scalars texels;
        for (size_t i = 0; i + 1 < options_.four_offsets.size(); i += 2)
            texels.push_back(access({options_.four_offsets[i], options_.four_offsets[i + 1]}).back());
        return texels;
    }

private:
    // Neither machine can clamp one sample's level, but a bias can make up what it falls short by.
    void bias_to_least_level() {
        if (!options_.gradients.empty() || t_.shader.stage != Stage::fragment)
            t_.refuse("the image operand MinLod is supported only with an implicit level of detail");
        const Real level(
            b_, access_image(t_, handle_,
                             {.op = Op::query_level, .operands = {coordinates_.begin(), coordinates_.end()}})[1]);
        const Real shortfall = Real(b_, options_.least_level[0]) - max(level, level.constant(-64));
        options_.bias = {max(shortfall, Real(b_, options_.bias.empty() ? b_.real(0) : options_.bias[0]))};
    }

    void project() {
        const Real scale = coordinates_.at(ir::axes_of(image_)).apply(Op::frcp);
        for (Real& coordinate : coordinates_)
            coordinate = coordinate * scale;
        if (reference_)
            reference_ = *reference_ * scale;
    }

    // A query names no layer.
    std::optional<Real> layer_after(size_t axes) const {
        if (!image_.arrayed)
            return std::nullopt;
        return in_.op == spv::OpImageQueryLod ? coordinates_[0].constant(0) : round_even(coordinates_.at(axes));
    }

    void keep_coordinates() {
        const std::optional<Real> layer = layer_after(ir::axes_of(image_));
        coordinates_.resize(ir::axes_of(image_), coordinates_[0]);
        if (layer)
            coordinates_.push_back(*layer);
    }

    void place_on_cube() {
        const CubePoint point(b_, coordinates_);
        coordinates_ = point.coordinates(layer_after(3));
        const Scalars given = std::exchange(options_.gradients, {});
        for (size_t first = 0; first < given.size(); first += 3)
            for (const Real each : point.gradient(as_reals(b_, std::span(given).subspan(first, 3))))
                options_.gradients.push_back(each);
    }

    // The operation, and its last operands. Only pixels come in quads, so other stages have no level but the first.
    std::pair<Op, Scalars> choose_level() const {
        if (gathers(in_.op) && !(options_.level.empty() && options_.bias.empty()))
            t_.refuse("gathering from a chosen mip level is not supported");
        if (gathers(in_.op) || in_.op == spv::OpImageQueryLod)
            return {gathers(in_.op) ? Op::gather : Op::query_level, {}};
        if (!options_.gradients.empty())
            return {Op::sample_gradients, options_.gradients};
        if (!options_.level.empty() || t_.shader.stage != Stage::fragment)
            return {Op::sample_level, options_.level.empty() ? Scalars{b_.word(0)} : options_.level};
        return {options_.bias.empty() ? Op::sample : Op::sample_bias, options_.bias};
    }

    Scalars access(const Scalars& offset) {
        const auto [op, rest] = choose_level();
        ir::Instruction access{.op = op, .operands = {coordinates_.begin(), coordinates_.end()}};
        access.sampling = {.compares = reference_.has_value(),
                           .has_offset = !offset.empty(),
                           .component =
                               static_cast<uint8_t>(in_.op == spv::OpImageGather ? t_.constant(in_[2]) % 4 : 0)};
        if (reference_)
            access.operands.push_back(*reference_);
        for (const Scalars* more : {&offset, &rest})
            access.operands.insert(access.operands.end(), more->begin(), more->end());
        return access_image(t_, handle_, access);
    }

    Translation& t_;
    ir::Builder& b_;
    const Instruction& in_;
    const Handle& handle_;
    const ImageBinding& image_;
    ImageOptions options_;
    Reals coordinates_;
    std::optional<Real> reference_;
};

}

std::optional<Scalars> sample(Translation& t, const Instruction& in) {
    const bool samples = in.op >= spv::OpImageSampleImplicitLod && in.op <= spv::OpImageSampleProjDrefExplicitLod;
    if (!samples && !gathers(in.op) && (in.op != spv::OpImageQueryLod || t.shader.stage != Stage::fragment))
        return std::nullopt;
    return Sampler(t, in).run();
}

}
