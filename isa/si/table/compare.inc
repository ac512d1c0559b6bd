// Comparisons come in regular families, so a row here stands for several opcodes.

// A scalar comparison has a twin whose second operand is a 16-bit constant.
#define SCALAR_COMPARE(relation, gfx6, function, sign)                                                                 \
    OP(s_cmp_##relation##_i32, sopc, gfx6, test_32_32, scalar, none, ARITH(function<int32_t>),                         \
       "Sets SCC if a " sign " b, as signed values.")                                                                  \
    OP(s_cmp_##relation##_u32, sopc, gfx6 + 6, test_32_32, scalar, none, ARITH(function<uint32_t>),                    \
       "Sets SCC if a " sign " b, as unsigned values.")                                                                \
    OP(s_cmpk_##relation##_i32, sopk, gfx6 + 3, k_test_signed, scalar, none, ARITH(function<int32_t>),                 \
       "Sets SCC if a " sign " a signed 16-bit constant.")                                                             \
    OP(s_cmpk_##relation##_u32, sopk, gfx6 + 9, k_test_unsigned, scalar, none, ARITH(function<uint32_t>),              \
       "Sets SCC if a " sign " an unsigned 16-bit constant.")

SCALAR_COMPARE(eq, 0, equal,         "==")
SCALAR_COMPARE(lg, 1, not_equal,     "!=")
SCALAR_COMPARE(gt, 2, greater,       ">")
SCALAR_COMPARE(ge, 3, greater_equal, ">=")
SCALAR_COMPARE(lt, 4, less,          "<")
SCALAR_COMPARE(le, 5, less_equal,    "<=")

// A vector comparison writes a lane mask, in which inactive lanes are 0. Its twin with an x writes EXEC too.
#define VECTOR_COMPARE(family, relation, type, gfx6, profile, timing, function, help)                                  \
    OP(v_##family##_##relation##_##type, vopc, gfx6, compare_##profile, timing, none,                                  \
       ARITH(function), "Makes a mask of " help ".")                                                                   \
    OP(v_##family##x_##relation##_##type, vopc, gfx6 + 16, compare_##profile##_to_exec, timing, none,                  \
       ARITH(function), "Makes a mask of " help ", and sets EXEC to it.")

#define FLOAT_COMPARE(relation, gfx6, function, help)                                                                  \
    VECTOR_COMPARE(cmp, relation, f32, gfx6, f32, full_rate, function<float>, help)                                    \
    VECTOR_COMPARE(cmp, relation, f64, gfx6 + 32, f64, double_add, function<double>, help)                             \
    VECTOR_COMPARE(cmps, relation, f32, gfx6 + 64, f32, full_rate, function<float>, help ", signalling on any NaN")    \
    VECTOR_COMPARE(cmps, relation, f64, gfx6 + 96, f64, double_add, function<double>, help ", signalling on any NaN")

FLOAT_COMPARE(f,   0,  never,               "no lanes")
FLOAT_COMPARE(lt,  1,  less,                "the lanes where a < b")
FLOAT_COMPARE(eq,  2,  equal,               "the lanes where a == b")
FLOAT_COMPARE(le,  3,  less_equal,          "the lanes where a <= b")
FLOAT_COMPARE(gt,  4,  greater,             "the lanes where a > b")
FLOAT_COMPARE(lg,  5,  less_or_greater,     "the lanes where a < b or a > b")
FLOAT_COMPARE(ge,  6,  greater_equal,       "the lanes where a >= b")
FLOAT_COMPARE(o,   7,  ordered,             "the lanes where neither source is NaN")
FLOAT_COMPARE(u,   8,  unordered,           "the lanes where either source is NaN")
FLOAT_COMPARE(nge, 9,  not_greater_equal,   "the lanes where a < b or either is NaN")
FLOAT_COMPARE(nlg, 10, not_less_or_greater, "the lanes where a == b or either is NaN")
FLOAT_COMPARE(ngt, 11, not_greater,         "the lanes where a <= b or either is NaN")
FLOAT_COMPARE(nle, 12, not_less_equal,      "the lanes where a > b or either is NaN")
FLOAT_COMPARE(neq, 13, not_equal,           "the lanes where a != b or either is NaN")
FLOAT_COMPARE(nlt, 14, not_less,            "the lanes where a >= b or either is NaN")
FLOAT_COMPARE(tru, 15, always,              "all active lanes")

#define INTEGER_COMPARE(relation, gfx6, function, help)                                                                \
    VECTOR_COMPARE(cmp, relation, i32, gfx6 + 128, b32, full_rate, function<int32_t>, help)                            \
    VECTOR_COMPARE(cmp, relation, i64, gfx6 + 160, i64, double_add, function<int64_t>, help)                           \
    VECTOR_COMPARE(cmp, relation, u32, gfx6 + 192, b32, full_rate, function<uint32_t>, help)                           \
    VECTOR_COMPARE(cmp, relation, u64, gfx6 + 224, b64, double_add, function<uint64_t>, help)

INTEGER_COMPARE(f,  0, never,         "no lanes")
INTEGER_COMPARE(lt, 1, less,          "the lanes where a < b")
INTEGER_COMPARE(eq, 2, equal,         "the lanes where a == b")
INTEGER_COMPARE(le, 3, less_equal,    "the lanes where a <= b")
INTEGER_COMPARE(gt, 4, greater,       "the lanes where a > b")
INTEGER_COMPARE(ne, 5, not_equal,     "the lanes where a != b")
INTEGER_COMPARE(ge, 6, greater_equal, "the lanes where a >= b")
INTEGER_COMPARE(t,  7, always,        "all active lanes")

VECTOR_COMPARE(cmp, class, f32, 136, class_f32, full_rate,  in_class<float>,  "the lanes whose float is of a class that b selects")
VECTOR_COMPARE(cmp, class, f64, 168, class_f64, double_add, in_class<double>, "the lanes whose double is of a class that b selects")

#undef SCALAR_COMPARE
#undef VECTOR_COMPARE
#undef FLOAT_COMPARE
#undef INTEGER_COMPARE
