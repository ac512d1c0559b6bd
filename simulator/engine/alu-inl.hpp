// Makes the handler of a vector ALU operation from its function in isa/arithmetic.hpp.
#if defined(LANEWISE_ALU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_ALU_INL
#undef LANEWISE_ALU_INL
#else
#define LANEWISE_ALU_INL
#endif

#include "simulator/check/probes.hpp"
#include "simulator/engine/forwarding-inl.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/lane_loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

inline constexpr int no_uniform = -1;
inline constexpr int no_forwarding = -1;

template <auto Function, int Index>
inline constexpr bool is_mask_source =
    Index == 3 || (Index == 2 && Signature<Function>::operand_count == 3 && Signature<Function>::template takes<bool>);

// Source number `Uniform` is a scalar, and source number `Forwarded` comes from the op before.
template <auto Function, int Index, int Uniform, int Forwarded>
HWY_INLINE auto source(const AluOperands& operands, Files files, const Row& mask_in, const Row* forwarded) {
    if constexpr (Index == Uniform)
        return files[operands.uniform];
    else if constexpr (Index == Forwarded)
        return forwarded;
    else if constexpr (is_mask_source<Function, Index>)
        return &mask_in;
    else
        return static_cast<const Row*>(files[operands.src[Index]]);
}

// These two are apart because they are rare, and would make every handler keep a stack frame.
HWY_NOINLINE inline void switch_denormals(Context& context, const Op* op, Files files) {
    context.host.read_as_zero(!context.host.reads_as_zero());
    [[clang::musttail]] return op->run(context, op, files);
}

template <class T, arith::Denormals Handling, bool PreservesNanPayload>
HWY_NOINLINE void finish_results(Context& context, const Op* op, Files files) {
    finish_lanes<T, PreservesNanPayload>(files[op->as<AluOperands>().dst], files.pair(op->as<AluOperands>().lanes),
                                         files.mode().with(Handling));
    [[clang::musttail]] return run_next(context, op, files);
}

template <auto Function, int Uniform, bool WritesMask, int Forwarded>
HWY_INLINE Handler compute(Context& context, const Op& op, Files files, const Row* forwarded, Row& result) {
    using Value = typename LaneResults<Function>::Value;
    const arith::FloatMode mode = files.mode();
    if (!is_host_prepared<Function>(context.host, mode)) [[unlikely]]
        return switch_denormals;
    const auto& operands = op.as<AluOperands>();
    Row mask_in;
    if constexpr (Signature<Function>::template takes<bool>)
        mask_to_flags(mask_in, files.pair(operands.mask_in));
    LaneResults<Function> results;
    results.compute(mode, source<Function, 0, Uniform, Forwarded>(operands, files, mask_in, forwarded),
                    source<Function, 1, Uniform, Forwarded>(operands, files, mask_in, forwarded),
                    source<Function, 2, Uniform, Forwarded>(operands, files, mask_in, forwarded),
                    source<Function, 3, Uniform, Forwarded>(operands, files, mask_in, forwarded));
    const LaneMask lanes = files.pair(operands.lanes);
    if constexpr (WritesMask)
        files.set_pair(operands.mask_out, results.mask() & lanes);
    if constexpr (Signature<Function>::gives_value)
        results.write(files[operands.dst], lanes);
    if constexpr (std::floating_point<Value>) {
        if (results.may_be_unfinished(mode)) [[unlikely]]
            return finish_results<Value, arith::denormals_of<Function>, arith::preserves_nan_payload<Function>>;
    }
    if constexpr (result_dwords_of<Function> == 1)
        copy_row(result, results.values[0]);
    return nullptr;
}

template <auto Function, int Uniform, bool WritesMask>
inline constexpr Handler compute_handler =
    Forwarding::run<compute<Function, Uniform, WritesMask, no_forwarding>, result_dwords_of<Function> == 1>;

template <auto Function, int Uniform, bool WritesMask, int Source>
ForwardingHandler forwarding_handler() {
    if constexpr (Source == Uniform || operand_dwords_of<Function, Source>(0) != 1)
        return nullptr;
    else
        return Forwarding::get_handler<compute<Function, Uniform, WritesMask, Source>,
                                       result_dwords_of<Function> == 1>();
}

template <auto Function, int Uniform, bool WritesMask>
const ForwardingForms& forwarding_forms() {
    static const ForwardingForms forms{{forwarding_handler<Function, no_uniform, WritesMask, 0>(),
                                        forwarding_handler<Function, no_uniform, WritesMask, 1>(),
                                        forwarding_handler<Function, no_uniform, WritesMask, 2>()},
                                       {forwarding_handler<Function, Uniform, WritesMask, 0>(),
                                        forwarding_handler<Function, Uniform, WritesMask, 1>(),
                                        forwarding_handler<Function, Uniform, WritesMask, 2>()}};
    return forms;
}

// Each form costs build time. A function that has one for a scalar is common, and so are those listed here.
template <auto Function, int Uniform, bool WritesMask>
constexpr auto forwarding_of() -> const ForwardingForms& (*)() {
    using namespace arith;
    if constexpr (on_avx_path &&
                  (Uniform != no_uniform ||
                   is_one_of<Function, sub_f32, rcp_f32, rsq_f32, sqrt_f32, exp2_f32, log2_f32, floor_f32, fract_f32,
                             mul_hi_u32, bit_field_extract<uint32_t>, truncate_to<int32_t, float>, select<uint32_t>,
                             bit_field_insert, convert<float, int32_t>, convert<float, uint32_t>>))
        return forwarding_forms<Function, Uniform, WritesMask>;
    else
        return nullptr;
}

// The others are exact, have a rounding of their own, or are approximations that the mode does not touch.
template <auto Function>
constexpr RoundedAs rounded_as() {
    using namespace arith;
    if (is_one_of<Function, add_f64, mul_f64, fma_f64, ldexp_f64, division_fma<double>, division_fixup<double>>)
        return RoundedAs::double_precision;
    const bool is_single =
        is_one_of<Function, add_f32, sub_f32, mul_f32, fma_f32, mad_f32, mul_legacy, mad_legacy, mad_legacy_scaled<1>,
                  mad_legacy_scaled<2>, mad_legacy_scaled<-1>, mad_by_last, mad_legacy_by_last, mul_lit, ldexp_f32,
                  division_fma<float>, division_fixup<float>, convert<float, int32_t>, convert<float, uint32_t>,
                  convert<float, double>, f32_to_f16, pack_u8>;
    return is_single ? RoundedAs::single_precision : RoundedAs::neither;
}

template <auto Function, bool WritesMask>
inline constexpr AluShape shape_of{
    .probe = probe_of<Function>(),
    .dwords = {operand_dwords_of<Function, 0>(0), operand_dwords_of<Function, 1>(0), operand_dwords_of<Function, 2>(0)},
    .result_dwords = result_dwords_of<Function>,
    .reads_mask = Signature<Function>::template takes<bool>,
    .writes_mask = WritesMask,
    .moves_bits = !may_ignore_operand<Function>};

template <auto Function, int Uniform, bool WritesMask = Signature<Function>::gives_flag>
inline constexpr AluForms forms_of{compute_handler<Function, no_uniform, WritesMask>,
                                   compute_handler<Function, Uniform, WritesMask>,
                                   Uniform,
                                   rounded_as<Function>(),
                                   shape_of<Function, WritesMask>,
                                   forwarding_of<Function, Uniform, WritesMask>()};

}
HWY_AFTER_NAMESPACE();

#endif
