// Each arithmetic intrinsic against the formula in Microsoft's HLSL reference, computed on the host in doubles: for
// each of its types and each shape, with constant operands and with operands from a buffer.
#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/hlsl/run_hlsl.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

namespace lanewise::test {
namespace {

struct TestedType {
    std::string_view name;
    unsigned bits;
    bool is_signed = true;
    double tolerance = 0; // relative, and 0 for integers
};

using TestedTypes = std::vector<TestedType>;

TestedTypes operator+(TestedTypes a, const TestedTypes& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

const TestedTypes floats{{"float16_t", 16, true, 1e-2}, {"float", 32, true, 1e-5}};
const TestedTypes doubles{{"double", 64, true, 1e-12}};
const TestedTypes reals = floats + doubles;
const TestedTypes words{{"int", 32}, {"uint", 32, false}};
const TestedTypes integers =
    words + TestedTypes{{"int16_t", 16}, {"uint16_t", 16, false}, {"int64_t", 64}, {"uint64_t", 64, false}};
const TestedTypes numbers = reals + integers;

struct Shape {
    std::string_view suffix;
    size_t rows, columns;
};

using Shapes = std::vector<Shape>;

const Shapes vector_shapes{{"", 1, 1}, {"1", 1, 1}, {"2", 1, 2}, {"3", 1, 3}, {"4", 1, 4}};
const Shapes matrix_shapes{{"1x1", 1, 1}, {"1x2", 1, 2}, {"1x3", 1, 3}, {"1x4", 1, 4}, {"2x1", 2, 1}, {"2x2", 2, 2},
                           {"2x3", 2, 3}, {"2x4", 2, 4}, {"3x1", 3, 1}, {"3x2", 3, 2}, {"3x3", 3, 3}, {"3x4", 3, 4},
                           {"4x1", 4, 1}, {"4x2", 4, 2}, {"4x3", 4, 3}, {"4x4", 4, 4}};
const Shapes all_shapes = std::array{vector_shapes, matrix_shapes} | std::views::join | std::ranges::to<Shapes>();

// The operands of one call.
struct Operands {
    TestedType type;
    Shape shape;
    std::array<Numbers, 3> values;

    const Numbers& operator[](size_t index) const { return values[index]; }
};

struct IntrinsicCase {
    std::string_view expression; // of a, b and c, which have the tested type, and of the variable `output`
    TestedTypes types;
    std::function<Numbers(const Operands&)> compute;
    Shapes shapes = all_shapes;
    double low = -4, high = 4; // of the operands; ten times that for integers, and from 0 for unsigned ones
};

template <class Function>
auto componentwise(Function function) {
    return [=](const Operands& x) {
        Numbers results;
        for (size_t i = 0; i < x[0].size(); ++i)
            results.push_back(double(function(x[0][i], x[1][i], x[2][i], x.type)));
        return results;
    };
}

#define EACH(formula)                                                                                                  \
    componentwise([]([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c,                  \
                     [[maybe_unused]] const TestedType& type) { return formula; })

double dot(const Numbers& a, const Numbers& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// p * a + q * b
Numbers combine(double p, const Numbers& a, double q, const Numbers& b) {
    Numbers result;
    for (size_t i = 0; i < a.size(); ++i)
        result.push_back(p * a[i] + q * b[i]);
    return result;
}

uint64_t to_bits(double number, const TestedType& type) {
    return uint64_t(int64_t(number)) & ~uint64_t{0} >> (64 - type.bits);
}

double from_bits(uint64_t bits, const TestedType& type) {
    const unsigned unused = 64 - type.bits;
    return type.is_signed ? double(int64_t(bits << unused) >> unused) : double(bits << unused >> unused);
}

double reverse_bits(double number, const TestedType& type) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < type.bits; ++bit)
        reversed = reversed << 1 | (to_bits(number, type) >> bit & 1);
    return from_bits(reversed, type);
}

double to_bit_index(int index, const TestedType& type) {
    return index < 0 && !type.is_signed ? double{UINT32_MAX} : index;
}

double compute_smoothstep(double low, double high, double x) {
    const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

// Leibniz's formula.
Numbers compute_determinant(const Operands& x) {
    std::vector<size_t> columns(x.shape.rows);
    std::iota(columns.begin(), columns.end(), 0);
    double sum = 0;
    do {
        double product = 1;
        for (size_t row = 0; row < columns.size(); ++row)
            for (size_t later = row; later < columns.size(); ++later)
                product *= later == row                    ? x[0][row * columns.size() + columns[row]]
                           : columns[later] < columns[row] ? -1
                                                           : 1;
        sum += product;
    } while (std::ranges::next_permutation(columns).found);
    return {sum};
}

// a times the transpose of b.
Numbers compute_product(const Operands& x) {
    Numbers product(x.shape.rows * x.shape.rows);
    for (size_t i = 0; i < product.size(); ++i)
        for (size_t k = 0; k < x.shape.columns; ++k)
            product[i] += x[0][i / x.shape.rows * x.shape.columns + k] * x[1][i % x.shape.rows * x.shape.columns + k];
    return product;
}

Numbers compute_refraction(const Operands& x) {
    const double cosine = dot(x[0], x[1]), ratio = x[2][0] * 2, k = 1 - ratio * ratio * (1 - cosine * cosine);
    return k < 0 ? Numbers(x[0].size()) : combine(ratio, x[0], -(ratio * cosine + std::sqrt(k)), x[1]);
}

std::vector<IntrinsicCase> get_componentwise_cases() {
    return {
        {"abs(a)", numbers, EACH(std::abs(a))},
        {"ceil(a)", reals, EACH(std::ceil(a))},
        {"clamp(a, b, c)", numbers, EACH(std::min(std::max(a, b), c))},
        {"floor(a)", reals, EACH(std::floor(a))},
        {"fma(a, b, c)", reals, EACH(a * b + c)},
        {"fmod(a, abs(b) + 0.03125)", reals, EACH(std::fmod(a, std::abs(b) + 0.03125))},
        {"frac(a)", reals, EACH(a - std::floor(a))},
        {"frexp(a, output)", floats, EACH(a == 0 ? 0 : std::scalbn(std::abs(a), -std::ilogb(a) - 1))},
        {"frexp(a, output), output", floats, EACH(a == 0 ? 0 : std::ilogb(a) + 1)},
        {"ldexp(a, b)", floats, EACH(a * std::exp2(b))},
        {"lerp(a, b, c)", reals, EACH(a + c * (b - a))},
        {"mad(a, b, c)", numbers, EACH(a * b + c)},
        {"max(a, b)", numbers, EACH(std::max(a, b))},
        {"min(a, b)", numbers, EACH(std::min(a, b))},
        {"modf(a, output)", reals, EACH(a - std::trunc(a))},
        {"modf(a, output), output", reals, EACH(std::trunc(a))},
        {"rcp(a)", reals, EACH(1 / a), all_shapes, 0.25},
        {"round(a)", reals, EACH(std::nearbyint(a))},
        {"saturate(a)", reals, EACH(std::clamp(a, 0.0, 1.0)), all_shapes, -1, 2},
        {"sign(a)", numbers, EACH((a > 0) - (a < 0))},
        {"smoothstep(a - 2, b + 2, c * 2)", reals, EACH(compute_smoothstep(a - 2, b + 2, c * 2)), all_shapes, -1.5,
         1.5},
        {"step(a, b)", reals, EACH(b >= a)},
        {"trunc(a)", reals, EACH(std::trunc(a))},
        {"and(a > 1, b)", numbers, EACH(a > 1 && b != 0)},
        {"or(a > 1, b > 1)", words, EACH(a > 1 || b > 1)},
        {"select(a > b, b, c)", numbers, EACH(a > b ? b : c)},
        {"isfinite(b / max(a, 0))", reals, EACH(a > 0)},
        {"isinf(1 / max(a, 0))", reals, EACH(a <= 0)},
        {"isnan(sqrt(a))", reals, EACH(a < 0)},
        {"NonUniformResourceIndex(a)", words, EACH(a)},
    };
}

std::vector<IntrinsicCase> get_elementary_cases() {
    return {
        {"acos(a)", floats, EACH(std::acos(a)), all_shapes, -1.25, 1.25},
        {"asin(a)", floats, EACH(std::asin(a)), all_shapes, -1.25, 1.25},
        {"atan(a)", floats, EACH(std::atan(a))},
        {"atan2(a, b)", floats, EACH(std::atan2(a, b))},
        {"cos(a)", floats, EACH(std::cos(a))},
        {"cosh(a)", floats, EACH(std::cosh(a))},
        {"degrees(a)", floats, EACH(a * 180 / std::numbers::pi)},
        {"exp(a)", floats, EACH(std::exp(a))},
        {"exp2(a)", floats, EACH(std::exp2(a))},
        {"log(a)", floats, EACH(std::log(a)), all_shapes, -0.5},
        {"log10(a)", floats, EACH(std::log10(a)), all_shapes, -0.5},
        {"log2(a)", floats, EACH(std::log2(a)), all_shapes, -0.5},
        {"pow(a, b - 2)", floats, EACH(std::pow(a, b - 2)), all_shapes, 0.25},
        {"radians(a)", floats, EACH(a * std::numbers::pi / 180)},
        {"rsqrt(a)", reals, EACH(1 / std::sqrt(a)), all_shapes, 0.25},
        {"sin(a)", floats, EACH(std::sin(a))},
        {"sincos(a, output, ignored), output", floats, EACH(std::sin(a))},
        {"sincos(a, ignored, output), output", floats, EACH(std::cos(a))},
        {"sinh(a)", floats, EACH(std::sinh(a))},
        {"sqrt(a)", reals, EACH(std::sqrt(a)), all_shapes, 0},
        {"tan(a)", floats, EACH(std::tan(a)), all_shapes, -1.25, 1.25},
        {"tanh(a)", floats, EACH(std::tanh(a))},
    };
}

std::vector<IntrinsicCase> get_bit_cases() {
    const TestedTypes single{floats[1]}, half{floats[0]}, unsigned_word{words[1]};
    return {
        {"countbits(a)", integers, EACH(std::popcount(to_bits(a, type)))},
        {"firstbithigh(a)", integers, EACH(to_bit_index(std::bit_width(to_bits(a < 0 ? -1 - a : a, type)) - 1, type))},
        {"firstbitlow(a)", integers, EACH(to_bit_index(a == 0 ? -1 : std::countr_zero(to_bits(a, type)), type))},
        {"firstbithigh((a | 64) << 33) - firstbitlow((a | 1) << 40)", {integers[5]}, EACH(uint32_t(-1)), vector_shapes},
        {"reversebits(a)", integers, EACH(reverse_bits(a, type))},
        {"asint(a) & 0xffff", words, EACH(int64_t(a) & 0xffff)},
        {"asuint(a) >> 16", single, EACH(std::bit_cast<uint32_t>(float(a)) >> 16)},
        {"asfloat(a + 1 << 23) * 0x1000000", unsigned_word, EACH(std::ldexp(1, int(a) - 102)), all_shapes, 10, 11},
        {"asdouble(a, b + 0x43300000 - b) - 4503599627370496.0l", unsigned_word, EACH(a)},
        {"asuint(a, ignored, output), output", doubles, EACH(std::bit_cast<uint64_t>(a) >> 32)},
        {"asint16(a)", half, EACH(std::bit_cast<int16_t>(_Float16(a)))},
        {"asuint16(a)", half, EACH(std::bit_cast<uint16_t>(_Float16(a)))},
        {"asfloat16(a << 8)", {integers[3]}, EACH(std::bit_cast<_Float16>(uint16_t(int(a) << 8)))},
        {"f16tof32(a << 8 | 0x10000)", unsigned_word, EACH(std::bit_cast<_Float16>(uint16_t(int(a) << 8)))},
        {"f32tof16(a)", single, EACH(std::bit_cast<uint16_t>(_Float16(a)))},
    };
}

std::vector<IntrinsicCase> get_vector_cases() {
    using X = const Operands&;
    const Shapes three{{"3", 1, 3}}, four{{"4", 1, 4}},
        squares{{"1x1", 1, 1}, {"2x2", 2, 2}, {"3x3", 3, 3}, {"4x4", 4, 4}};
    const auto is_positive = [](double number) { return number > 0; };
    return {
        {"all(max(a, 0))", numbers, [=](X x) { return Numbers{double(std::ranges::all_of(x[0], is_positive))}; }},
        {"any(max(a, 0))", numbers, [=](X x) { return Numbers{double(std::ranges::any_of(x[0], is_positive))}; }},
        {"cross(a, b)", reals,
         [](X x) {
             return Numbers{x[0][1] * x[1][2] - x[0][2] * x[1][1], x[0][2] * x[1][0] - x[0][0] * x[1][2],
                            x[0][0] * x[1][1] - x[0][1] * x[1][0]};
         },
         three, -1, 1},
        {"D3DCOLORtoUBYTE4(a)",
         {floats[1]},
         [](X x) {
             return Numbers{std::trunc(x[0][2] * 255.001953), std::trunc(x[0][1] * 255.001953),
                            std::trunc(x[0][0] * 255.001953), std::trunc(x[0][3] * 255.001953)};
         },
         four,
         0,
         1},
        {"determinant(a)", reals, compute_determinant, squares, -1, 1},
        {"distance(a, b)", reals,
         [](X x) { return Numbers{std::sqrt(dot(x[0], x[0]) - 2 * dot(x[0], x[1]) + dot(x[1], x[1]))}; },
         vector_shapes},
        {"dot(a, b)", numbers, [](X x) { return Numbers{dot(x[0], x[1])}; }, vector_shapes, -2, 2},
        {"dot2add(a, b, c.x)", floats, [](X x) { return Numbers{dot(x[0], x[1]) + x[2][0]}; }, {{"2", 1, 2}}},
        {"dst(a, b)", numbers, [](X x) { return Numbers{1, x[0][1] * x[1][1], x[0][2], x[1][3]}; }, four},
        {"faceforward(a, b, c)", reals, [](X x) { return combine(dot(x[1], x[2]) < 0 ? 1 : -1, x[0], 0, x[0]); },
         vector_shapes},
        {"length(a)", reals, [](X x) { return Numbers{std::sqrt(dot(x[0], x[0]))}; }, vector_shapes},
        {"lit(a.x, b.x, 3)", floats,
         [](X x) {
             return Numbers{1, std::max(x[0][0], 0.0), x[0][0] < 0 || x[1][0] < 0 ? 0 : std::pow(x[1][0], 3), 1};
         },
         vector_shapes, -1, 2},
        {"mul(a, b)", numbers, [](X x) { return Numbers{dot(x[0], x[1])}; }, vector_shapes, -2, 2},
        {"mul(a, 3)", numbers, EACH(a * 3)},
        {"mul(a, transpose(b))", numbers, compute_product, matrix_shapes, -1, 1},
        {"mul(a[0], transpose(b))", numbers,
         [](X x) { return compute_product(x) | std::views::take(x.shape.rows) | std::ranges::to<Numbers>(); },
         matrix_shapes, -1, 1},
        {"mul(b, a[0])", numbers,
         [](X x) { return compute_product(x) | std::views::take(x.shape.rows) | std::ranges::to<Numbers>(); },
         matrix_shapes, -1, 1},
        {"normalize(a)", reals, [](X x) { return combine(1 / std::sqrt(dot(x[0], x[0])), x[0], 0, x[0]); },
         vector_shapes},
        {"reflect(a, b)", reals, [](X x) { return combine(1, x[0], -2 * dot(x[0], x[1]), x[1]); }, vector_shapes, -1,
         1},
        {"refract(a, b, c.x * 2)", reals, compute_refraction, vector_shapes, -1, 1},
    };
}

// One shader for all types and shapes of a case. It casts each result to an array of doubles.
class CaseRunner {
public:
    explicit CaseRunner(const IntrinsicCase& tested) : case_(tested) {}

    void run() {
        for (const TestedType& type : case_.types)
            for (const Shape& shape : case_.shapes)
                add_call(make_operands(type, shape));
        const Numbers results = run_hlsl(
            "StructuredBuffer<float> inputs; RWStructuredBuffer<double> results;\n[numthreads(1, 1, 1)] void main() "
            "{\n" +
                body_ + "}",
            std::format("buffers: {{inputs: [{}], results: {{count: {}}}}}", join(inputs_, ", "), expected_.size()));
        for (size_t i = 0; i < expected_.size(); ++i) {
            const auto& [value, tolerance, description] = expected_[i];
            if (results[i] != value && !(std::isnan(results[i]) && std::isnan(value)) &&
                !(std::abs(results[i] - value) <= tolerance * std::max(1.0, std::abs(value))))
                FAIL_CHECK(description, " gives ", results[i], ", not ", value);
        }
    }

private:
    struct Expected {
        double value, tolerance;
        std::string description;
    };

    // Sixteenths, which every floating-point type holds exactly.
    Operands make_operands(const TestedType& type, const Shape& shape) {
        Operands operands{type, shape};
        const double low = type.is_signed ? case_.low : std::max(case_.low, 0.0), scale = type.tolerance == 0 ? 10 : 16;
        for (Numbers& values : operands.values) {
            while (values.size() < shape.rows * shape.columns) {
                random_state_ = random_state_ * 1664525 + 1013904223;
                const double steps = std::floor((low + (case_.high - low) * random_state_ / 0x1p32) * scale);
                values.push_back(type.tolerance == 0 ? steps : steps / scale);
            }
        }
        return operands;
    }

    std::string declare_operands(const Operands& operands, bool is_constant) {
        std::string text;
        for (size_t i = 0; i < operands.values.size(); ++i) {
            if (!case_.expression.contains(std::format(" {}", "abc"[i])) &&
                !case_.expression.contains(std::format("({}", "abc"[i])))
                continue;
            std::vector<std::string> components;
            for (const double value : operands[i]) {
                components.push_back(is_constant ? std::format("{}", value)
                                                 : std::format("inputs[{}]", inputs_.size()));
                inputs_.push_back(std::format("{}", value));
            }
            text += std::format("const {}{} {} = {{{}}}; ", operands.type.name, operands.shape.suffix, "abc"[i],
                                join(components, ", "));
        }
        return text;
    }

    void add_call(const Operands& operands) {
        const Numbers values = case_.compute(operands);
        const std::string type = std::format("{}{}", operands.type.name, operands.shape.suffix);
        for (const bool is_constant : {true, false}) {
            const std::string declarations = declare_operands(operands, is_constant);
            body_ += std::format("{{ {}{} output, ignored; const double x[{}] = {{({})}};", declarations, type,
                                 values.size(), case_.expression);
            // Only a constant expression can size an array.
            if (is_constant && !case_.expression.contains("output"))
                body_ += " int sized[x[0] == 0 ? 1 : 2];";
            for (size_t i = 0; i < values.size(); ++i) {
                body_ += std::format(" results[{}] = x[{}];", expected_.size(), i);
                expected_.push_back({values[i], operands.type.tolerance,
                                     std::format("{}{}, component {},", declarations, case_.expression, i)});
            }
            body_ += " }\n";
        }
    }

    const IntrinsicCase& case_;
    uint32_t random_state_ = 1;
    std::string body_;
    std::vector<std::string> inputs_;
    std::vector<Expected> expected_;
};

void run_cases(const std::vector<IntrinsicCase>& cases) {
    for (const IntrinsicCase& tested : cases)
        CaseRunner(tested).run();
}

TEST_CASE("componentwise intrinsics") { run_cases(get_componentwise_cases()); }
TEST_CASE("elementary functions") { run_cases(get_elementary_cases()); }
TEST_CASE("intrinsics on bits") { run_cases(get_bit_cases()); }
TEST_CASE("intrinsics on vectors and matrices") { run_cases(get_vector_cases()); }

// The operands of msad4 are the example in its reference page.
TEST_CASE("intrinsics on packed bytes") {
    for (const std::string_view offset : {"0", "zero"})
        check_outputs(std::format("static const uint k = {};", offset), R"(
            put(dot4add_u8packed(0xff020304 + k, 0x02030405, 1)); put(dot4add_i8packed(0xff020304 + k, 0x02030405, 1));
            uint4 sums = msad4(0xa100b2c3 + k, uint2(0xd7b0c372, 0x4f57c2a3), uint4(1, 2, 3, 4));
            put(sums.x); put(sums.y); put(sums.z); put(sums.w);
        )",
                      {549, 37, 153, 6, 92, 113});
}

TEST_CASE("every intrinsic has a test, and its row in the manual") {
    std::string tests,
        page = "# HLSL intrinsics\n\n[HLSL](hlsl.md#intrinsics) explains the signatures. `LANEWISE_UPDATE_DOCS=1 "
               "build/hlsl_tests` writes this table from the compiler's own.\n\n| Signature | Types | Result "
               "|\n|---|---|---|\n";
    for (const std::string& path : source_files("tests/hlsl", ".cpp"))
        tests += read_text(path);
    for (const compiler::hlsl::Intrinsic& intrinsic : compiler::hlsl::get_intrinsics()) {
        CHECK_MESSAGE(tests.contains(std::format("{}(", intrinsic.name)), intrinsic.name);
        constexpr std::string_view domains[] = {"",         "Numbers", "Floats", "Floats, double",
                                                "Integers", "16 bits", "32 bits"};
        const size_t open = intrinsic.signature.find('(');
        page += std::format("| `{} {}{}` | {} | {} |\n", intrinsic.signature.substr(0, open), intrinsic.name,
                            intrinsic.signature.substr(open), domains[size_t(intrinsic.domain)], intrinsic.help);
    }
    const std::string path = source_path("docs/hlsl-intrinsics.md");
    if (std::getenv("LANEWISE_UPDATE_DOCS") != nullptr)
        write_file(path, page);
    CHECK_MESSAGE((read_text(path) == page), path, " is out of date: run this with LANEWISE_UPDATE_DOCS=1");
}

}
}
