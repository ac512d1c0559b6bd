// Runs one of the functions of isa/arithmetic.hpp over the 64 lanes of a wave. The loop is plain C++, which the
// compiler vectorises; every lane computes, and the lane mask only decides what is written.
#if defined(LANEWISE_LANE_LOOP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_LANE_LOOP_INL
#undef LANEWISE_LANE_LOOP_INL
#else
#define LANEWISE_LANE_LOOP_INL
#endif

#include "simulator/lanes/host_denormals.hpp"
#include "simulator/lanes/rows-inl.hpp"
#include "simulator/lanes/signature.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

using sim::lane_of;

// A source is either rows or one value for all lanes.
template <class T>
HWY_INLINE T lane_of(uint32_t uniform, unsigned /*lane*/) {
    return arith::from_bits<T>(uniform);
}

// The values of a pair of rows, each in one piece.
struct alignas(64) WideRow : std::array<uint64_t, wave_size> {};

template <class T>
HWY_INLINE T lane_of(const WideRow& row, unsigned lane) {
    return arith::from_bits<T>(row[lane]);
}

template <class T>
inline constexpr bool is_joined = on_avx_path && std::is_arithmetic_v<T> && sizeof(T) == 8;

template <class T, class Source>
HWY_INLINE auto prepared(Source source) {
    if constexpr (is_joined<T>) {
        WideRow joined;
        join_halves(joined.data(), source);
        return joined;
    } else {
        return source;
    }
}

// Whether HostDenormals flushes this function's operands. That holds if they feed only the host's own arithmetic and
// comparisons, and are never copied or taken apart.
template <auto Function>
inline constexpr bool host_flushes_floats =
    on_avx_path && Signature<Function>::template involves<float> &&
    arith::denormals_of<Function> != arith::Denormals::kept &&
    (!Signature<Function>::gives_value || Signature<Function>::template involves<arith::Picked> ||
     is_one_of<Function, arith::add_f32, arith::sub_f32, arith::mul_f32, arith::fma_f32, arith::mad_f32, arith::rcp_f32,
               arith::rsq_f32, arith::sqrt_f32, arith::exp2_f32, arith::log2_f32>);

template <auto Function>
inline constexpr bool host_flushes_doubles =
    on_avx_path && is_one_of<Function, arith::add_f64, arith::mul_f64, arith::fma_f64>;

// Whether the host must be reading denormals as zeros while it runs a function that involves floats or doubles.
template <auto Function>
HWY_INLINE bool wants_zeros(arith::FloatMode mode) {
    if constexpr (Signature<Function>::template involves<double>)
        return host_flushes_doubles<Function> && mode.flushes_inputs<double>();
    else
        return on_avx_path && arith::mode_for<Function>(mode).template flushes_inputs<float>();
}

template <auto Function>
HWY_INLINE bool is_host_prepared(const HostDenormals& host, arith::FloatMode mode) {
    constexpr bool has_doubles = Signature<Function>::template involves<double>;
    if constexpr (on_avx_path && (has_doubles || Signature<Function>::template involves<float>))
        return host.reads_as_zero() == wants_zeros<Function>(mode);
    return true;
}

template <auto Function, class... Operands>
HWY_INLINE auto evaluate_lane(arith::FloatMode mode, Operands... operands) {
    if constexpr (!host_flushes_floats<Function> && !host_flushes_doubles<Function>)
        return arith::evaluate_unfinished<Function>(mode, operands...);
    else if constexpr (is_one_of<Function, arith::mad_f32>) // the addition flushes the product too
        return [](float a, float b, float c) { return arith::add_f32(arith::mul_f32(a, b), c); }(operands...);
    else
        return Function(operands...);
}

// Replaces the value of type T in each of `lanes` by `change` of it.
template <class T, class Change>
HWY_INLINE void change_lanes(Row* rows, LaneMask lanes, Change change) {
    Row changed[sizeof(T) / 4];
    for (unsigned lane = 0; lane < wave_size; ++lane)
        set_lane(changed, lane, change(lane_of<T>(rows, lane)));
    for (unsigned i = 0; i < sizeof(T) / 4; ++i)
        blend_row(rows[i], changed[i], lanes);
}

template <class T, bool PreservesNanPayload>
HWY_NOINLINE void finish_lanes(Row* rows, LaneMask lanes, arith::FloatMode mode) {
    change_lanes<T>(rows, lanes, [mode](T x) HWY_ATTR { return arith::finish_result<PreservesNanPayload>(mode, x); });
}

template <auto Function>
struct LaneResults {
    using Shape = Signature<Function>;
    using Value = decltype(value_of(typename Shape::Result{}));

    Row values[sizeof(Value) == 8 ? 2 : 1];
    Row flags;

    // Sources past the function's last operand are ignored.
    template <class... Sources>
    HWY_INLINE void compute(arith::FloatMode mode, Sources... sources) {
        compute_first(mode, std::tuple(sources...), std::make_index_sequence<Shape::operand_count>{});
    }

    HWY_INLINE void write(Row* to, LaneMask lanes) const {
        write_row(to[0], values[0], lanes);
        if constexpr (sizeof(Value) == 8)
            write_row(to[1], values[1], lanes);
    }

    // Whether finish_lanes must follow.
    HWY_INLINE bool may_be_unfinished(arith::FloatMode mode) const {
        if constexpr (std::same_as<Value, float> && on_avx_path) {
            if (wants_zeros<Function>(mode)) [[likely]]
                return may_hold_nan_or_false_zero(values[0]);
        }
        if constexpr (std::same_as<Value, float>)
            return may_hold_nan_or_denormal(values[0]);
        else
            return mode.flushes_outputs<double>() || may_hold_nan(values[1]);
    }

    HWY_INLINE LaneMask mask() const { return flags_to_mask(flags); }

private:
    template <size_t Index>
    using Operand = typename Shape::template Operand<Index>;

    template <class Sources, size_t... Index>
    HWY_INLINE void compute_first(arith::FloatMode mode, [[maybe_unused]] Sources sources,
                                  std::index_sequence<Index...>) {
        compute_lanes<Operand<Index>...>(mode, prepared<Operand<Index>>(std::get<Index>(sources))...);
    }

    template <class... Operands>
    HWY_INLINE void compute_lanes(arith::FloatMode mode, const auto&... sources) {
        [[maybe_unused]] WideRow joined;
        for (unsigned lane = 0; lane < wave_size; ++lane) {
            const auto result = evaluate_lane<Function>(mode, lane_of<Operands>(sources, lane)...);
            if constexpr (is_joined<Value>)
                joined[lane] = arith::to_bits(value_of(result));
            else if constexpr (Shape::gives_value)
                set_lane(values, lane, value_of(result));
            if constexpr (Shape::gives_flag)
                flags[lane] = flag_of(flag_in(result));
        }
        if constexpr (is_joined<Value>)
            split_halves(values, joined.data());
    }
};

}
HWY_AFTER_NAMESPACE();

#endif
