// The algebra that `fold` knows. The first row that matches is used. A test holds every row against evaluation.
#include "compiler/passes/rewrites.hpp"

#include <bit>
#include <cmath>

namespace lanewise::ir {
namespace {

bool b_is_power_of_two(MatchedConstants k) { return std::has_single_bit(k.b); }
bool shifts_add_up(MatchedConstants k) { return k.b % 32 + k.c % 32 < 32; }
bool c_is_field_mask(MatchedConstants k) { return std::has_single_bit(k.c + 1); }

bool b_and_c_are_complements(MatchedConstants k) { return k.b == ~k.c; }
bool b_and_c_differ(MatchedConstants k) { return k.b != k.c; }

// Folding two factors into one must not overflow or underflow where they would not have.
bool is_moderate(uint32_t bits) {
    const float size = std::abs(std::bit_cast<float>(bits));
    return size >= 0x1p-24F && size < 0x1p25F;
}
bool b_is_moderate(MatchedConstants k) { return is_moderate(k.b); }
bool factors_are_moderate(MatchedConstants k) { return is_moderate(k.b) && is_moderate(k.c); }

constexpr Rewrite rewrites[] = {
    // Identities.
    {"(iadd a 0)", "a"},
    {"(isub a a)", "0"},
    {"(isub (iadd a b) b)", "a"},
    {"(isub a (iadd a b))", "(isub 0 b)"},
    {"(isub a (isub a b))", "b"},
    {"(iadd (isub a b) b)", "a"},
    {"(isub (iadd a b) (isub b c))", "(iadd a c)"},
    {"(iadd (iadd a b) (isub c b))", "(iadd a c)"},
    {"(iadd (isub a b) (isub b c))", "(isub a c)"},
    {"(isub 0 (isub a b))", "(isub b a)"},
    {"(imul a 0)", "0"},
    {"(imul a 1)", "a"},
    {"(iand a 0)", "0"},
    {"(iand a -1)", "a"},
    {"(iand a a)", "a"},
    {"(ior a 0)", "a"},
    {"(ior a -1)", "-1"},
    {"(ior a a)", "a"},
    {"(ixor a 0)", "a"},
    {"(ixor a a)", "0"},
    {"(ixor (ixor a b) b)", "a"},
    {"(ixor a -1)", "(inot a)"},
    {"(iand a (inot a))", "0"},
    {"(iand a (ior a b))", "a"},
    {"(ior a (iand a b))", "a"},
    {"(shl 0 a)", "0"},
    {"(ushr 0 a)", "0"},
    {"(inot (inot a))", "a"},
    {"(shl a 0)", "a"},
    {"(ushr a 0)", "a"},
    {"(ishr a 0)", "a"},
    {"(imin a a)", "a"},
    {"(imax a a)", "a"},
    {"(umin a a)", "a"},
    {"(umax a a)", "a"},

    // Constants move outwards through address arithmetic, until fold-offsets can put them in the access.
    {"(isub a #b)", "(iadd a (isub 0 b))"},
    {"(iadd (iadd a #b) #c)", "(iadd a (iadd b c))"},
    {"(shl (iadd a #b) #c)", "(iadd (shl a c) (shl b c))"},
    {"(imul (iadd a #b) #c)", "(iadd (imul a c) (imul b c))"},
    {"(imul (imul a #b) #c)", "(imul a (imul b c))"},
    {"(shl (imul a #b) #c)", "(imul a (shl b c))"},
    {"(shl (shl a #b) #c)", "(shl a (iadd b c))", shifts_add_up},
    {"(ushr (ushr a #b) #c)", "(ushr a (iadd b c))", shifts_add_up},

    // Cheaper instructions.
    {"(imul a -1)", "(isub 0 a)"},
    {"(isub a (isub 0 b))", "(iadd a b)"},
    {"(isub (iadd a #b) (iadd a #c))", "(isub b c)"},
    {"(imul (shl a #b) #c)", "(imul a (shl c b))"},
    {"(ushr (shl a #b) b)", "(iand a (ushr -1 b))"},
    {"(shl (ushr a #b) b)", "(iand a (shl -1 b))"},
    {"(ior (ior a #b) #c)", "(ior a (ior b c))"},
    {"(ixor (ixor a #b) #c)", "(ixor a (ixor b c))"},
    {"(ior (iand a b) (iand (inot a) c))", "(bit_select a b c)"},
    {"(ixor (iand a b) (iand (inot a) c))", "(bit_select a b c)"},
    {"(ixor (iand (ixor b c) a) c)", "(bit_select a b c)"},
    {"(ior (iand a #b) (iand d #c))", "(bit_select b a d)", b_and_c_are_complements},
    // Both machines read only five bits of a shift's count.
    {"(shl a (iand b 31))", "(shl a b)"},
    {"(ushr a (iand b 31))", "(ushr a b)"},
    {"(ishr a (iand b 31))", "(ishr a b)"},
    {"(iadd a (isub 0 b))", "(isub a b)"},
    {"(imul a #b)", "(shl a (trailing_zeros b))", b_is_power_of_two},
    {"(udiv a #b)", "(ushr a (trailing_zeros b))", b_is_power_of_two},
    {"(urem a #b)", "(iand a (isub b 1))", b_is_power_of_two},
    {"(iand (iand a #b) #c)", "(iand a (iand b c))"},
    {"(iand (ushr a #b) #c)", "(uextract a b (bit_count c))", c_is_field_mask},

    // Floats.
    {"(fneg (fneg a))", "a"},
    {"(fabs (fneg a))", "(fabs a)"},
    {"(fabs (fabs a))", "(fabs a)"},
    {"(fsub a (ffloor a))", "(ffract a)"},
    {"(fadd a (fneg b))", "(fsub a b)", nullptr, Rewrite::inexact},
    {"(fsub a (fneg b))", "(fadd a b)", nullptr, Rewrite::inexact},
    {"(fmul (fneg a) (fneg b))", "(fmul a b)", nullptr, Rewrite::inexact},
    {"(fmul (fneg a) #b)", "(fmul a (fneg b))", nullptr, Rewrite::inexact},
    {"(fneg (fmul a #b))", "(fmul a (fneg b))", nullptr, Rewrite::inexact},
    {"(fmul (fabs a) (fabs a))", "(fmul a a)", nullptr, Rewrite::inexact},
    {"(fsub 0 a)", "(fneg a)", nullptr, Rewrite::inexact},
    {"(fmin a a)", "a", nullptr, Rewrite::inexact},
    {"(fmax a a)", "a", nullptr, Rewrite::inexact},
    {"(fmax a (fneg a))", "(fabs a)", nullptr, Rewrite::inexact},
    {"(fmin (fmin a #b) #c)", "(fmin a (fmin b c))", nullptr, Rewrite::inexact},
    {"(fmax (fmax a #b) #c)", "(fmax a (fmax b c))", nullptr, Rewrite::inexact},
    {"(ffloor (ffloor a))", "(ffloor a)"},
    {"(f2i (ftrunc a))", "(f2i a)"},
    {"(f2u (ftrunc a))", "(f2u a)"},
    {"(fmul a 1.0)", "a", nullptr, Rewrite::inexact},
    {"(fmul a -1.0)", "(fneg a)", nullptr, Rewrite::inexact},
    {"(fadd a 0)", "a", nullptr, Rewrite::inexact},
    {"(fsub a 0)", "a", nullptr, Rewrite::inexact},
    {"(fmul (fmul a #b) #c)", "(fmul a (fmul b c))", factors_are_moderate, Rewrite::inexact},
    {"(frcp (fsqrt a))", "(frsq a)", nullptr, Rewrite::inexact},
    {"(frcp (frsq a))", "(fsqrt a)", nullptr, Rewrite::inexact},
    {"(frcp (frcp a))", "a", nullptr, Rewrite::inexact},
    {"(frcp (fmul (fsqrt a) #b))", "(fmul (frsq a) (frcp b))", b_is_moderate, Rewrite::inexact},
    // pow with a simple exponent.
    {"(fexp2 (flog2 a))", "a", nullptr, Rewrite::inexact},
    {"(fexp2 (fmul (flog2 a) 0.5))", "(fsqrt a)", nullptr, Rewrite::inexact},
    {"(fexp2 (fmul (flog2 a) 2.0))", "(fmul a a)", nullptr, Rewrite::inexact},
    {"(fexp2 (fmul (flog2 a) 3.0))", "(fmul (fmul a a) a)", nullptr, Rewrite::inexact},
    {"(fexp2 (fmul (flog2 a) 4.0))", "(fmul (fmul a a) (fmul a a))", nullptr, Rewrite::inexact},

    // Comparisons.
    {"(ieq a a)", "true"},
    {"(ine a a)", "false"},
    {"(ilt a a)", "false"},
    {"(ige a a)", "true"},
    {"(ult a a)", "false"},
    {"(uge a a)", "true"},
    {"(ieq (iadd a #b) #c)", "(ieq a (isub c b))"},
    {"(ine (iadd a #b) #c)", "(ine a (isub c b))"},
    {"(ult a 0)", "false"},
    {"(uge a 0)", "true"},
    {"(bnot (ieq a b))", "(ine a b)"},
    {"(bnot (ine a b))", "(ieq a b)"},
    {"(bnot (ilt a b))", "(ige a b)"},
    {"(bnot (ige a b))", "(ilt a b)"},
    {"(bnot (ult a b))", "(uge a b)"},
    {"(bnot (uge a b))", "(ult a b)"},
    {"(bnot (feq a b))", "(fne a b)"},
    {"(bnot (fne a b))", "(feq a b)"},
    {"(ine (select a #b #c) c)", "a", b_and_c_differ},
    {"(ieq (select a #b #c) c)", "(bnot a)", b_and_c_differ},

    // Booleans and selects.
    {"(bnot (bnot a))", "a"},
    {"(band a true)", "a"},
    {"(band a false)", "false"},
    {"(band a a)", "a"},
    {"(bor a true)", "true"},
    {"(bor a false)", "a"},
    {"(bor a a)", "a"},
    {"(band a (bnot a))", "false"},
    {"(bor a (bnot a))", "true"},
    {"(bxor a a)", "false"},
    {"(bnot (bxor a (ieq b c)))", "(bxor a (ine b c))"},
    {"(bnot (bxor a (ine b c)))", "(bxor a (ieq b c))"},
    {"(bxor a false)", "a"},
    {"(bxor a true)", "(bnot a)"},
    {"(select true a b)", "a"},
    {"(select false a b)", "b"},
    {"(select a b b)", "b"},
    {"(select (bnot a) b c)", "(select a c b)"},
    {"(select a b false)", "(band a b)"},
    {"(select a true b)", "(bor a b)"},
    {"(select a false b)", "(band (bnot a) b)"},
    {"(select a b true)", "(bor (bnot a) b)"},
    {"(select a (select a b c) d)", "(select a b d)"},
    {"(select a b (select a c d))", "(select a b d)"},
    {"(select (ilt a b) a b)", "(imin a b)"},
    {"(select (ilt a b) b a)", "(imax a b)"},
    {"(select (ult a b) a b)", "(umin a b)"},
    {"(select (ult a b) b a)", "(umax a b)"},
    {"(u2f (select a #b #c))", "(select a (u2f b) (u2f c))"},
    {"(i2f (select a #b #c))", "(select a (i2f b) (i2f c))"},
};

}

std::span<const Rewrite> all_rewrites() { return rewrites; }

}
