// Describes MIMG instructions to the texture unit. How many address VGPRs one reads depends on its descriptor, so
// they are found only when it runs.

#include "simulator/check/flows.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/graphics/texture_unit.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/si/behaviours.hpp"
#include "simulator/si/image_descriptor.hpp"

namespace lanewise::sim::si {
namespace {

using Kind = TextureRequest::Kind;

struct ImageOperands {
    TextureRequest request; // with no rows yet
    RowSlot address;
    unsigned address_rows = 0; // that the wave has from there on
    RowSlot data;              // or the result
    RowSlot zeros;
    ScalarSlot resource = 0;
    std::optional<ScalarSlot> sampler;

    // What the parts of the mnemonic say.
    bool has_offsets = false;
    bool has_bias = false;
    bool has_reference = false;
    bool has_gradients = false;
    bool has_level = false;
    bool has_min_level = false;
    bool is_level_zero = false;
    std::optional<NumberFormat> unconverted;
};

bool has_part(std::string_view mnemonic, std::string_view part) {
    for (size_t at = mnemonic.find('_'); at != mnemonic.npos; at = mnemonic.find('_', at + 1)) {
        if (mnemonic.substr(at + 1, mnemonic.find('_', at + 1) - at - 1) == part)
            return true;
    }
    return false;
}

bool has_gradients(const Site& site) {
    return has_part(site.row().mnemonic, "d") || has_part(site.row().mnemonic, "cd");
}

// Six bits for each axis, a byte apart.
void unpack_offsets(const Row& packed, Channels& halves) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        for (unsigned lane = 0; lane < wave_size; ++lane)
            halves[axis][lane] = uint32_t(2 * arith::extract_field(int32_t(packed[lane]), 8 * axis, 6));
    }
}

void find_address(const ImageOperands& operands, const Instruction& instruction, const Image& image, Files files,
                  TextureRequest& request, Channels& offsets) {
    unsigned taken = 0;
    const auto take = [&](bool is_there = true) -> const Row* {
        if (!is_there)
            return nullptr;
        return files[taken < operands.address_rows ? operands.address + taken++ : operands.zeros];
    };
    const auto take_vector = [&](TextureRequest::Vector& rows, bool is_there) {
        for (unsigned axis = 0; axis < image.axes(); ++axis)
            rows[axis] = take(is_there);
    };
    if (operands.has_offsets) {
        unpack_offsets(*take(), offsets);
        request.offsets = {&offsets[0], &offsets[1], &offsets[2]};
    }
    request.bias = take(operands.has_bias);
    request.reference = take(operands.has_reference);
    for (TextureRequest::Vector& gradient : request.gradients)
        take_vector(gradient, operands.has_gradients);
    const bool has_place = operands.request.kind != Kind::size;
    take_vector(request.coordinates, has_place);
    request.layer =
        take(has_place && image.axes() < 3 && (instruction.da || image.dimension == Image::Dimension::cube));
    if (!image.is_array && image.dimension != Image::Dimension::cube) // the hardware ignores the layer
        request.layer = nullptr;
    request.level = operands.is_level_zero ? files[operands.zeros] : take(operands.has_level);
    request.min_level = take(operands.has_min_level);
}

// The components that dmask names lie in consecutive VGPRs.
void for_each_component(unsigned dmask, Row* first, const auto& visit) {
    for (const unsigned component : EachLane{std::max(dmask, 1U)})
        visit(component, *first++);
}

ImageDescriptor descriptor_at(const uint32_t* sgprs, const Instruction& instruction) {
    return instruction.r128 ? ImageDescriptor{sgprs[0], sgprs[1], sgprs[2], sgprs[3]}
                            : read_unaligned<ImageDescriptor>(sgprs);
}

Image without_conversion(Image image, NumberFormat numbers) {
    ElementFormat raw{{}, numbers};
    for (unsigned left = 8 * image.format.bytes(), n = 0; left > 0; left -= raw.bits[n++])
        raw.bits[n] = uint8_t(std::min(left, 32U));
    image.format = raw;
    image.swizzle = Image().swizzle;
    return image;
}

// An instruction mostly sees the same descriptor each time, so each thread remembers what it last made of it.
template <auto Decode, class Descriptor>
const auto& decoded(const Op& op, const Descriptor& words) {
    thread_local std::array<std::optional<std::pair<Descriptor, decltype(Decode(words))>>, 32> by_position;
    auto& known = by_position[op.position % by_position.size()];
    if (!known || known->first != words) [[unlikely]]
        known.emplace(words, Decode(words));
    return known->second;
}

const char* find_unsupported_use(const Image& image, Kind kind) {
    if (image.min_level != 0 && kind != Kind::sample && kind != Kind::level_of_detail && kind != Kind::size)
        return "a MIN_LOD above BASE_LEVEL in a gather, load, store or atomic";
    return kind == Kind::store && !is_storable(image.swizzle, image.format.components()) ? unstorable_dst_sel : nullptr;
}

// Returns the lanes whose results are undefined.
Taint run_request(Context& context, const Op& op, Files files, const Image& image, Channels& results) {
    const ImageOperands& operands = *op.as<const ImageOperands*>();
    const Instruction& instruction = site_of(context, op).instruction;
    const auto words =
        operands.sampler ? read_unaligned<SamplerDescriptor>(&files[*operands.sampler]) : SamplerDescriptor{};
    const std::expected<Sampler, Unusable>& sampler = decoded<decode_sampler>(op, words);
    if (!sampler)
        context.refuse(op, sampler.error().feature);

    if (const char* use = find_unsupported_use(image, operands.request.kind))
        context.refuse(op, use);

    TextureRequest request = operands.request;
    request.lanes = files.exec();
    Channels offsets;
    find_address(operands, instruction, image, files, request, offsets);
    if (operands.request.kind >= Kind::store)
        for_each_component(instruction.dmask, files[operands.data],
                           [&](unsigned component, const Row& row) { request.data[component] = &row; });
    use_texture_unit(context, op, image, *sampler, request, results);
    return flows::follow_request({context, op, files}, request);
}

void access_image(Context& context, const Op& op, Files files) {
    const ImageOperands& operands = *op.as<const ImageOperands*>();
    const Instruction& instruction = site_of(context, op).instruction;
    if (files.exec() == 0)
        return;
    const ImageDescriptor descriptor = descriptor_at(&files[operands.resource], instruction);
    const std::expected<Image, Unusable>& image = decoded<decode_image>(op, descriptor);
    Channels results;
    Taint taint;
    if (image && instruction.dmask != 0) {
        const Image& given = *image;
        taint = operands.unconverted
                    ? run_request(context, op, files, without_conversion(given, *operands.unconverted), results)
                    : run_request(context, op, files, given, results);
    } else if (!image && image.error().feature) {
        context.refuse(op, image.error().feature);
    } else {
        results = {}; // DMASK 0 also makes the format invalid
        context.report_no_format(op, files.exec());
    }
    if (operands.request.kind == Kind::store || (operands.request.kind == Kind::atomic && !instruction.glc))
        return;
    const unsigned returned = operands.request.kind == Kind::gather ? 0xf
                              : operands.request.atomic             ? 1
                                                                    : instruction.dmask;
    for_each_component(returned, files[operands.data], [&](unsigned component, Row& row) {
        deliver_result(operands.request.path, row, results[component], files.exec());
        flows::write_result({context, op, files}, row, taint);
    });
}

void emit_image(Emitter& emitter, Kind kind, const Access* atomic = nullptr) {
    const Instruction& instruction = emitter.instruction();
    const auto has = [&](std::string_view part) { return has_part(emitter.row().mnemonic, part); };
    if (instruction.lwe)
        return ops::refuse(emitter, "the lwe warning");

    ImageOperands operands{.request = {.kind = kind,
                                       .path = emitter.path,
                                       .normalised = uint8_t(instruction.unorm ? 0 : 7),
                                       .component = uint8_t(first_lane(std::max<LaneMask>(instruction.dmask, 1))),
                                       .gathers_first_level = has("lz"),
                                       .has_integer_gather_erratum = !emitter.listing.header().predates_errata,
                                       .atomic = atomic},
                           .address = emitter.vector(Slot::address),
                           .address_rows = image_address_reach(emitter.listing, emitter.site()).count,
                           .data = emitter.vector(kind >= Kind::store ? Slot::data : Slot::dst),
                           .zeros = emitter.zeros(),
                           .resource = emitter.scalar(instruction.resource),
                           .has_offsets = has("o"),
                           .has_bias = has("b"),
                           .has_reference = has("c"),
                           .has_gradients = has_gradients(emitter.site()),
                           .has_level = has("l") || has("mip") || kind == Kind::size,
                           .has_min_level = has("cl"),
                           .is_level_zero = has("lz")};
    if (kind < Kind::size)
        operands.sampler = emitter.scalar(instruction.sampler);
    if (has("pck"))
        operands.unconverted = has("sgn") ? NumberFormat::sint : NumberFormat::uint;
    flows::require_scalars(emitter, Sink::descriptor, {operands.resource, uint8_t(instruction.r128 ? 4 : 8)},
                           slots::exec);
    if (operands.sampler)
        flows::require_scalars(emitter, Sink::descriptor, {*operands.sampler, 4}, slots::exec);
    emitter.emit(then_next<access_image>, emitter.keep(operands));
    flows::use_texture(emitter);
    if (const unsigned dwords = operand_dwords(instruction, Slot::dst); instruction.tfe && dwords != 0)
        ops::copy_row(emitter, operands.data + (dwords - 1), emitter.zeros(), slots::exec); // no page is ever absent
}

}

RegisterRange image_address_reach(const Listing& listing, const Site& site) {
    // Two more coordinates, of which one may be a layer, and two more of each gradient.
    const unsigned most_beyond_1d = has_gradients(site) ? 6 : 2;
    const Operand first = site.instruction.address;
    return {first, uint8_t(std::min(operand_dwords(site.instruction, Slot::address) + most_beyond_1d,
                                    listing.allocation().vgprs - first.index()))};
}

// This counts what find_address takes.
RegisterRange image_address_used(const Listing& listing, const Site& site, Files files) {
    const Instruction& instruction = site.instruction;
    RegisterRange used = registers_in(instruction, Slot::address);
    const std::expected<Image, Unusable> image =
        decode_image(descriptor_at(&files[listing.allocation().storage_of(instruction.resource)], instruction));
    if (!image || instruction.opcode == Opcode::image_get_resinfo)
        return used;
    const bool has_layer = image->axes() < 3 && (instruction.da || image->dimension == Image::Dimension::cube);
    used.count = uint8_t(used.count + (image->axes() - 1) * (has_gradients(site) ? 3 : 1) + has_layer);
    return used;
}

void behaviours::image_sample(Emitter& emitter) {
    emit_image(emitter, emitter.row().has(Flag::gathers) ? Kind::gather : Kind::sample);
}

void behaviours::image_level(Emitter& emitter) { emit_image(emitter, Kind::level_of_detail); }
void behaviours::image_size(Emitter& emitter) { emit_image(emitter, Kind::size); }
void behaviours::image_load(Emitter& emitter) { emit_image(emitter, Kind::load); }
void behaviours::image_store(Emitter& emitter) { emit_image(emitter, Kind::store); }

void behaviours::image_atomic(Emitter& emitter, const Access& access) {
    if (emitter.instruction().dmask != (emitter.row().has(Flag::compares) ? 3 : 1))
        return ops::refuse(emitter, "an atomic on texels that do not have 32 bits");
    emit_image(emitter, Kind::atomic, &access);
}

}
