#pragma once

#include "compiler/frontend/math/real.hpp"

namespace lanewise::compiler::spirv {

Real dot(const Reals& x, const Reals& y);
Real length(const Reals& x);
Real distance(const Reals& x, const Reals& y);
Reals cross(const Reals& x, const Reals& y);
Reals normalise(const Reals& x);
Reals face_forward(const Reals& normal, const Reals& incident, const Reals& reference);
Reals reflect(const Reals& incident, const Reals& normal);
Reals refract(const Reals& incident, const Reals& normal, Real eta);

// A matrix is given column by column.
Reals transpose(const Reals& matrix, size_t rows);
// A vector is a matrix of one row on the left, or of one column on the right. `inner` is the size that they share.
Reals multiply(const Reals& left, const Reals& right, size_t inner);

// These take a square matrix.
Real determinant(const Reals& matrix);
Reals inverse(const Reals& matrix);

}
