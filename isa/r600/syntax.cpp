#include "isa/r600/syntax.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

template <class Value>
constexpr unsigned max_of() {
    return std::is_same_v<Value, bool> ? 1 : sizeof(Value) == 1 ? UINT8_MAX : UINT16_MAX;
}

template <class Instruction, auto member>
constexpr Modifier<Instruction> plain(std::string_view name, Names values = {}) {
    using Value = std::remove_reference_t<decltype(std::declval<Instruction&>().*member)>;
    return {name, max_of<Value>(),
            [](const Instruction& instruction) { return static_cast<unsigned>(instruction.*member); },
            [](Instruction& instruction, unsigned value) { instruction.*member = static_cast<Value>(value); }, values};
}

template <class Instruction, auto member, size_t index>
constexpr Modifier<Instruction> element(std::string_view name, Names values = {}) {
    return {
        name, UINT8_MAX, [](const Instruction& instruction) -> unsigned { return (instruction.*member)[index]; },
        [](Instruction& instruction, unsigned value) { (instruction.*member)[index] = static_cast<uint8_t>(value); },
        values};
}

constexpr std::array<std::string_view, 3> index_registers{"none", "idx0", "idx1"};

constexpr auto data_formats = [] {
    std::array<std::string_view, 49> names{"", "r8", "", "", "", "r16", "r16f", "rg8"};
    names[data_format::r32] = "r32";
    names[data_format::r32 + 1] = "r32f";
    names[15] = "rg16";
    names[16] = "rg16f";
    names[26] = "rgba8";
    names[data_format::rg32] = "rg32";
    names[data_format::rg32 + 1] = "rg32f";
    names[31] = "rgba16";
    names[32] = "rgba16f";
    names[data_format::rgba32] = "rgba32";
    names[data_format::rgba32 + 1] = "rgba32f";
    names[data_format::rgb32] = "rgb32";
    names[data_format::rgb32 + 1] = "rgb32f";
    return names;
}();

}

std::span<const Modifier<AluInstruction>> modifiers_for(const AluInstruction&) {
    using A = AluInstruction;
    static constexpr std::array<std::string_view, 4> predicates{"off", "", "zero", "one"};
    static constexpr std::array<std::string_view, 7> indices{"ar",   "ar_y",   "ar_z",     "ar_w",
                                                             "loop", "global", "global_ar"};
    static constexpr std::array all{
        plain<A, &A::clamp>("clamp"),
        plain<A, &A::update_exec>("update_exec"),
        plain<A, &A::update_predicate>("update_pred"),
        plain<A, &A::predicate>("pred", predicates),
        plain<A, &A::index_mode>("index", indices),
        plain<A, &A::lds_offset>("offset"),
        plain<A, &A::fog_merge>("fog_merge"),
    };
    return all;
}

std::span<const Modifier<FetchInstruction>> modifiers_for(const FetchInstruction&) {
    using F = FetchInstruction;
    static constexpr std::array<std::string_view, 3> indices{"vertex", "instance", "plain"};
    static constexpr std::array<std::string_view, 3> numbers{"normalised", "integer", "scaled"};
    static constexpr std::array all{
        plain<F, &F::resource>("resource"),
        plain<F, &F::sampler>("sampler"),
        plain<F, &F::offset>("offset"),
        plain<F, &F::data_format>("format", data_formats),
        plain<F, &F::use_resource_format>("resource_format"),
        plain<F, &F::numbers>("numbers", numbers),
        plain<F, &F::is_signed>("signed"),
        plain<F, &F::no_zero>("srf_mode"),
        plain<F, &F::index>("index", indices),
        plain<F, &F::endian_swap>("endian_swap"),
        plain<F, &F::no_stride>("no_stride"),
        plain<F, &F::mega_fetch>("mega_fetch"),
        plain<F, &F::mega_fetch_count>("mega_count"),
        plain<F, &F::structured>("structured"),
        plain<F, &F::element_size>("element_size"),
        plain<F, &F::array_size>("array_size"),
        plain<F, &F::burst_count>("burst"),
        plain<F, &F::uncached>("uncached"),
        plain<F, &F::indexed>("indexed"),
        plain<F, &F::to_lds>("to_lds"),
        plain<F, &F::coalesced>("coalesced"),
        plain<F, &F::modifier>("inst_mod"),
        plain<F, &F::fractions>("bc_frac_mode"),
        plain<F, &F::lod_bias>("lod_bias"),
        plain<F, &F::normalised>("normalised"),
        element<F, &F::texel_offsets, 0>("offset_x"),
        element<F, &F::texel_offsets, 1>("offset_y"),
        element<F, &F::texel_offsets, 2>("offset_z"),
        plain<F, &F::second_src_gpr>("second_gpr"),
        plain<F, &F::consume>("consume"),
        plain<F, &F::broadcast_first>("broadcast"),
        plain<F, &F::resource_index>("resource_index", index_registers),
        plain<F, &F::sampler_index>("sampler_index", index_registers),
        plain<F, &F::whole_quad>("whole_quad"),
        plain<F, &F::alternate_constants>("alt_const"),
    };
    return all;
}

std::span<const Modifier<CfInstruction>> modifiers_for(const CfInstruction&) {
    using C = CfInstruction;
    static constexpr std::array<std::string_view, 4> conditions{"active", "never", "boolean", "not_boolean"};
    static constexpr std::array all{
        plain<C, &C::pop_count>("pop"),
        plain<C, &C::count>("count"),
        plain<C, &C::constant>("constant"),
        plain<C, &C::condition>("condition", conditions),
        plain<C, &C::jump_table>("jump_table"),
        plain<C, &C::call_count>("call_count"),
        plain<C, &C::uses_waterfall>("waterfall"),
        element<C, &C::bank_index, 0>("bank_index0", index_registers),
        element<C, &C::bank_index, 1>("bank_index1", index_registers),
        element<C, &C::bank_index, 2>("bank_index2", index_registers),
        element<C, &C::bank_index, 3>("bank_index3", index_registers),
        plain<C, &C::alternate_constants>("alt_const"),
        plain<C, &C::index_gpr>("index_gpr"),
        plain<C, &C::element_size>("element_size"),
        plain<C, &C::array_size>("array_size"),
        plain<C, &C::burst_count>("burst"),
        plain<C, &C::rat_index>("rat_index", index_registers),
        plain<C, &C::mark>("mark"),
        plain<C, &C::valid_pixel_mode>("valid_pixel"),
        plain<C, &C::whole_quad_mode>("whole_quad"),
        plain<C, &C::barrier>("barrier"),
        plain<C, &C::end_of_program>("end_of_program"),
    };
    return all;
}

FetchInstruction with_default_modifiers(const FetchInstruction& fetch) {
    FetchInstruction bare{.op = fetch.op,
                          .src_gpr = fetch.src_gpr,
                          .src_swizzle = fetch.src_swizzle,
                          .src_relative = fetch.src_relative,
                          .dst_gpr = fetch.dst_gpr,
                          .dst_swizzle = fetch.dst_swizzle,
                          .dst_relative = fetch.dst_relative};
    const FetchFormat format = info(fetch.op).format;
    if (format != FetchFormat::vertex && format != FetchFormat::memory)
        return bare;
    uint8_t last = 0;
    for (const uint8_t picked : fetch.dst_swizzle)
        last = picked < channels ? std::max(last, picked) : last;
    bare.data_format = std::array{data_format::r32, data_format::rg32, data_format::rgb32, data_format::rgba32}[last];
    bare.numbers = FetchInstruction::Numbers::integer;
    if (format == FetchFormat::vertex)
        bare.index = FetchInstruction::Index::plain;
    return bare;
}

unsigned source_channels(FetchOp op) { return std::array{1U, 4U, 2U, 3U, 3U}[static_cast<size_t>(info(op).format)]; }

std::span<const NamedSelector> named_selectors() {
    using namespace sel;
    static constexpr NamedSelector names[] = {
        {"PV", pv},
        {"PS", ps},
        {"OQA", queue_a},
        {"OQB", queue_b},
        {"OQAP", queue_a_pop},
        {"OQBP", queue_b_pop},
        {"LDS_DIRECT_A", lds_direct_a},
        {"LDS_DIRECT_B", lds_direct_b},
        {"TIME_HI", time_high},
        {"TIME_LO", time_low},
        {"MASK_HI", mask_high},
        {"MASK_LO", mask_low},
        {"HW_WAVE_ID", hw_wave_id},
        {"SIMD_ID", simd_id},
        {"SE_ID", se_id},
        {"HW_GROUP_ID", hw_group_id},
        {"WAVE_ID_IN_GROUP", wave_id_in_group},
        {"WAVES_IN_GROUP", waves_in_group},
        {"ALU_ODD", alu_odd},
        {"LOOP_INDEX", loop_index},
        {"PARAM_BASE_ADDRESS", parameter_base_address},
        {"NEW_PRIM_MASK", new_primitive_mask},
        {"PRIM_MASK_HI", primitive_mask_high},
        {"PRIM_MASK_LO", primitive_mask_low},
        {"DOUBLE_ONE_LO", double_one_low},
        {"DOUBLE_ONE_HI", double_one_high},
        {"DOUBLE_HALF_LO", double_half_low},
        {"DOUBLE_HALF_HI", double_half_high},
    };
    return names;
}

std::optional<Source> source_for_number(uint32_t bits, char type) {
    constexpr uint32_t sign = 0x80000000;
    if (const std::optional<Source> constant = inline_constant(bits))
        return constant;
    std::optional<Source> positive = inline_constant(bits ^ sign);
    if (type == 'i' || !positive || (positive->selector != sel::one && positive->selector != sel::half))
        return std::nullopt;
    positive->negate = true;
    return positive;
}

std::optional<Source> source_for_constant(const Locks& locks, unsigned bank, unsigned index) {
    for (unsigned set = 0; set < kcache_sets; ++set) {
        const unsigned within = index - locks[set].line * kcache_line;
        if (locks[set].bank == bank && locks[set].mode != KcacheLock::Mode::loop_relative &&
            within < locked_constants(locks[set]))
            return Source::kcache(set, within, 0);
    }
    return std::nullopt;
}

}
