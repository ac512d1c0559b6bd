// Result forwarding, as in a real pipeline. A row that one op stores and the next loads takes the host about three
// times as long as the arithmetic. So an op also hands its result on in the host's vector registers, if the next has a
// handler that takes it there. The row is stored all the same, so any op can still be started by itself.
#if defined(LANEWISE_FORWARDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_FORWARDING_INL
#undef LANEWISE_FORWARDING_INL
#else
#define LANEWISE_FORWARDING_INL
#endif

#include "simulator/engine/op.hpp"
#include "simulator/lanes/rows-inl.hpp"

// Only GCC guarantees a tail call between different signatures. With clang it is an optimization.
#if __has_cpp_attribute(gnu::musttail)
#define LANEWISE_MUSTTAIL_ANY_SIGNATURE [[gnu::musttail]]
#else
#define LANEWISE_MUSTTAIL_ANY_SIGNATURE
#endif

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

// The body of an op that takes part in forwarding. It may read the previous op's result from `forwarded`, and writes
// its own to `result`. It returns null, or the handler of a slow path that completes the op.
using ForwardingBody = Handler (*)(Context&, const Op&, Files, const Row* forwarded, Row& result);

// A vector register is passed in host registers only if each part that fills one of them is a separate argument.
#if LANEWISE_AVX
inline constexpr size_t forwarded_part_count = vectors;
HWY_INLINE Vector load_part(const Row& row, size_t part) { return hn::Load(widest, &row[part * widest_lanes]); }
HWY_INLINE void store_part(Row& row, size_t part, Vector value) { hn::Store(value, widest, &row[part * widest_lanes]); }
#else
inline constexpr size_t forwarded_part_count = 0; // other hosts have too few argument registers
inline uint32_t load_part(const Row& row, size_t part) { return row[part]; }
inline void store_part(Row& row, size_t part, uint32_t value) { row[part] = value; }
#endif

template <class Parts>
struct ForwardingOf;

template <size_t... Part>
struct ForwardingOf<std::index_sequence<Part...>> {
    template <size_t>
    using Argument = decltype(load_part(Row{}, 0));
    using Consumer = void (*)(Context&, const Op*, Files, Argument<Part>...);

    // With no `Inputs` this is a Handler, and otherwise a Consumer.
    template <ForwardingBody Body, bool HasResult, class... Inputs>
    static HWY_FLATTEN void run(Context& context, const Op* op, Files files, Inputs... inputs) {
        Row forwarded, result;
        if constexpr (sizeof...(Inputs) != 0)
            (store_part(forwarded, Part, inputs), ...);
        if (const Handler slow_path = Body(context, *op, files, &forwarded, result)) [[unlikely]]
            LANEWISE_MUSTTAIL_ANY_SIGNATURE return slow_path(context, op, files);
        if constexpr (HasResult && sizeof...(Part) != 0) {
            if (op[1].takes_result)
                LANEWISE_MUSTTAIL_ANY_SIGNATURE return reinterpret_cast<Consumer>(op[1].forwarding_handler())(
                    context, op + 1, files, load_part(result, Part)...);
        }
        LANEWISE_MUSTTAIL_ANY_SIGNATURE return op[1].run(context, op + 1, files);
    }

    template <ForwardingBody Body, bool HasResult>
    static ForwardingHandler get_handler() {
        return reinterpret_cast<ForwardingHandler>(run<Body, HasResult, Argument<Part>...>);
    }
};

using Forwarding = ForwardingOf<std::make_index_sequence<forwarded_part_count>>;

}
HWY_AFTER_NAMESPACE();

#endif
