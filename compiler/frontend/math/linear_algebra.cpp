// Vectors and matrices, by the formulas of the GLSL specification. Value numbering later shares the repeated minors.
#include "compiler/frontend/math/linear_algebra.hpp"

namespace lanewise::compiler::spirv {
namespace {

template <class Function>
Reals generate(size_t count, Function element) {
    Reals result;
    for (size_t i = 0; i < count; ++i)
        result.push_back(element(i));
    return result;
}

size_t order(const Reals& square) {
    return square.size() == 16 ? 4 : square.size() == 9 ? 3 : square.size() == 4 ? 2 : 1;
}

// SPIR-V lets refract's ratio have another width than its vectors.
Real with_width_of(Real model, Real x) {
    const ir::Op conversion = model.is_wide() ? ir::Op::f2d : ir::Op::d2f;
    return x.is_wide() == model.is_wide() ? x : Real(x.builder(), Calculator(x.builder()).emit_number(conversion, {x}));
}

// The determinant of what is left without one column and one row.
Real minor(const Reals& matrix, size_t column, size_t row) {
    const size_t size = order(matrix);
    Reals rest;
    for (size_t i = 0; i < matrix.size(); ++i)
        if (i / size != column && i % size != row)
            rest.push_back(matrix[i]);
    return determinant(rest);
}

}

Real dot(const Reals& x, const Reals& y) {
    Real sum = x[0] * y[0];
    for (size_t i = 1; i < x.size(); ++i)
        sum = sum + x[i] * y[i];
    return sum;
}

Real length(const Reals& x) { return x.size() == 1 ? abs(x[0]) : sqrt(dot(x, x)); }

Real distance(const Reals& x, const Reals& y) {
    return length(generate(x.size(), [&](size_t i) { return x[i] - y[i]; }));
}

Reals cross(const Reals& x, const Reals& y) {
    return generate(3, [&](size_t i) {
        const Real forwards = x[(i + 1) % 3] * y[(i + 2) % 3];
        return forwards - x[(i + 2) % 3] * y[(i + 1) % 3];
    });
}

Reals normalise(const Reals& x) {
    if (x.size() == 1)
        return {copy_sign(x[0].constant(1), x[0])};
    const Real scale = dot(x, x).apply(ir::Op::frsq);
    return generate(x.size(), [&](size_t i) { return x[i] * scale; });
}

Reals face_forward(const Reals& normal, const Reals& incident, const Reals& reference) {
    const ir::Value faces_us = dot(reference, incident) < 0;
    return generate(normal.size(), [&](size_t i) { return select(faces_us, normal[i], -normal[i]); });
}

Reals reflect(const Reals& incident, const Reals& normal) {
    const Real twice = dot(normal, incident) * 2;
    return generate(normal.size(), [&](size_t i) { return incident[i] - twice * normal[i]; });
}

Reals refract(const Reals& incident, const Reals& normal, Real given_eta) {
    const Real eta = with_width_of(incident[0], given_eta);
    const Real cosine = dot(normal, incident);
    const Real sine_squared = 1 - cosine * cosine;
    const Real k = 1 - eta * eta * sine_squared;
    const Real root = sqrt(k);
    const Real bend = eta * cosine + root;
    const ir::Value is_reflected = k < 0;
    return generate(normal.size(), [&](size_t i) {
        const Real straight = eta * incident[i];
        return select(is_reflected, eta.constant(0), straight - bend * normal[i]);
    });
}

Reals transpose(const Reals& matrix, size_t rows) {
    const size_t columns = matrix.size() / rows;
    return generate(matrix.size(), [&](size_t i) { return matrix[i % columns * rows + i / columns]; });
}

Reals multiply(const Reals& left, const Reals& right, size_t inner) {
    const size_t rows = left.size() / inner;
    return generate(rows * (right.size() / inner), [&](size_t i) {
        return dot(generate(inner, [&](size_t k) { return left[k * rows + i % rows]; }),
                   generate(inner, [&](size_t k) { return right[i / rows * inner + k]; }));
    });
}

Real determinant(const Reals& matrix) {
    if (matrix.size() == 1)
        return matrix[0];
    Real sum = matrix[0] * minor(matrix, 0, 0);
    for (size_t row = 1; row < order(matrix); ++row) {
        const Real term = matrix[row] * minor(matrix, 0, row);
        sum = row % 2 == 0 ? sum + term : sum - term;
    }
    return sum;
}

Reals inverse(const Reals& matrix) {
    const size_t size = order(matrix);
    const Real scale = determinant(matrix).apply(ir::Op::frcp);
    return generate(matrix.size(), [&](size_t i) {
        const size_t column = i / size;
        const size_t row = i % size;
        const Real mirrored = minor(matrix, /*column=*/row, /*row=*/column);
        return ((row + column) % 2 == 0 ? mirrored : -mirrored) * scale;
    });
}

}
