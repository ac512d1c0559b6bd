#pragma once

#include "compiler/frontend/math/real.hpp"

// The elementary functions, from the few that the hardware has. docs/shaders.md gives their precision.
namespace lanewise::compiler::spirv {

Real exp(Real x);
Real log(Real x);
Real pow(Real x, Real y);

Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real asin(Real x);
Real acos(Real x);
Real atan(Real x);
Real atan2(Real y, Real x);

Real sinh(Real x);
Real cosh(Real x);
Real tanh(Real x);
Real asinh(Real x);
Real acosh(Real x);
Real atanh(Real x);

Real ldexp(Real x, ir::Value exponent);
std::pair<Number, Number> frexp(Real x); // significand, exponent

}
