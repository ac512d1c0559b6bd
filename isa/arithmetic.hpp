#pragma once

// What each ALU operation computes for one lane. The simulators of both machines and the constant folder share these
// functions, which are named by behaviour and use no host approximation, so every host gives the same bits.
//
// A function states only the arithmetic. Call one that takes or gives a float through `evaluate`, which adds the
// denormal mode and the choice of NaN:  arith::evaluate<arith::add_f32>(arith::FloatMode{header.mode}, a, b)
// Results are rounded as the host is set to round, which only the simulator ever changes.
#include "isa/arithmetic/compare.hpp"
#include "isa/arithmetic/convert.hpp"
#include "isa/arithmetic/division.hpp"
#include "isa/arithmetic/evaluate.hpp"
#include "isa/arithmetic/float.hpp"
#include "isa/arithmetic/integer.hpp"
#include "isa/arithmetic/predicates.hpp"
#include "isa/arithmetic/transcendental.hpp"
