#pragma once

#include "compiler/frontend/math/number.hpp"

namespace lanewise::compiler::spirv {

// A float or a double whose operators build IR, so that formulas read as they do in the specifications.
class Real : public Number {
public:
    Real(ir::Builder& build, Number number) : Number(number), build_(&build) {}

    operator ir::Value() const { return word(); }
    ir::Builder& builder() const { return *build_; }
    Real constant(float number) const {
        return {*build_, is_wide() ? Calculator(*build_).real(double{number}) : build_->real(number)};
    }

    // The operation, with this as its first operand.
    template <class... Operands>
    Real apply(ir::Op op, const Operands&... others) const {
        return {*build_, Calculator(*build_)(op, *this, others...)};
    }

private:
    ir::Builder* build_;
};

using Reals = std::vector<Real>;

template <class Range>
Reals as_reals(ir::Builder& build, const Range& numbers) {
    Reals reals;
    for (const Number number : numbers)
        reals.emplace_back(build, number);
    return reals;
}

inline Real operator-(Real x) { return x.apply(ir::Op::fneg); }
inline Real operator+(Real x, Real y) { return x.apply(ir::Op::fadd, y); }
inline Real operator-(Real x, Real y) { return x.apply(ir::Op::fsub, y); }
inline Real operator*(Real x, Real y) { return x.apply(ir::Op::fmul, y); }
inline Real operator+(Real x, float y) { return x + x.constant(y); }
inline Real operator-(Real x, float y) { return x - x.constant(y); }
inline Real operator-(float x, Real y) { return y.constant(x) - y; }
inline Real operator*(Real x, float y) { return x * x.constant(y); }

// GLSL allows a division of floats 2.5 ULP of error, which a reciprocal and a product stay within.
inline Real operator/(Real x, Real y) {
    return x.is_wide() ? Real(x.builder(), divide_doubles(x.builder(), x, y)) : x * y.apply(ir::Op::frcp);
}

inline ir::Value operator<(Real x, Real y) { return x.apply(ir::Op::flt, y); }
inline ir::Value operator<(Real x, float y) { return x < x.constant(y); }
inline ir::Value operator<(float x, Real y) { return y.constant(x) < y; }
inline ir::Value equal(Real x, Real y) { return x.apply(ir::Op::feq, y); }

inline Real select(ir::Value condition, Real x, Real y) {
    return {x.builder(), Calculator(x.builder())(ir::Op::select, condition, x, y)};
}

inline Real abs(Real x) { return x.apply(ir::Op::fabs); }
inline Real floor(Real x) { return x.apply(ir::Op::ffloor); }
inline Real trunc(Real x) { return x.apply(ir::Op::ftrunc); }
inline Real round_even(Real x) { return x.apply(ir::Op::fround_even); }
inline Real sqrt(Real x) { return x.apply(ir::Op::fsqrt); }
inline Real exp2(Real x) { return x.apply(ir::Op::fexp2); }
inline Real log2(Real x) { return x.apply(ir::Op::flog2); }
inline Real min(Real x, Real y) { return x.apply(ir::Op::fmin, y); }
inline Real max(Real x, Real y) { return x.apply(ir::Op::fmax, y); }
inline Real clamp(Real x, float low, float high) { return min(max(x, x.constant(low)), x.constant(high)); }

inline Real copy_sign(Real magnitude, Real sign) {
    ir::Builder& b = sign.builder();
    const ir::Value top = b(ir::Op::bit_select, b.word(0x7fff'ffff), magnitude.top(), sign.top());
    return {b, magnitude.is_wide() ? Number(magnitude.low, top) : top};
}

}
