#include "compiler/ir/text.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/si/passes.hpp"
#include "isa/features.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {
namespace {

std::string dump(const std::string& path, const std::string& pass) {
    return compiler::compile(compiler::load_spirv(path, {}), {}, {.dump = {pass}}).dumps;
}

// `damage` does to the shader's first instruction what no text can say.
std::string fault_in(std::string_view text, const std::function<void(ir::Instruction&)>& damage = {}) {
    ir::Shader shader = ir::parse(text, "test.ir");
    if (damage)
        damage(shader.body.instructions.front());
    try {
        ir::validate(shader);
    } catch (const std::logic_error& fault) {
        return fault.what();
    }
    return "accepted";
}

}

TEST_CASE("the IR's text gives the same machine code as the IR") {
    for (const std::string& path : source_files("samples/workloads", ".comp")) {
        CAPTURE(path);
        const Program direct = compiler::compile(compiler::load_spirv(path, {}), {}, {}).program;
        const Program from_text = compiler::compile(ir::parse(dump(path, "translate"), path), {}).program;
        CHECK(direct.code == from_text.code);
        CHECK(direct.debug.lines == from_text.debug.lines);
    }
}

TEST_CASE("the machine IR's text gives the same machine code as the machine IR") {
    for (const std::string& path : source_files("samples/workloads", ".comp")) {
        CAPTURE(path);
        auto function = si::codegen::parse_machine_ir(dump(path, "select"), path);
        const backend::Allocation allocation = allocate_registers(function, {.validate = true}).value();
        const compiler::Options early{.without = {"simplify-branches", "insert-waits", "insert-wait-states"}};
        CHECK(encode(assign_registers(function, allocation), {}).code ==
              compiler::compile(compiler::load_spirv(path, {}), {}, early).program.code);
    }
}

TEST_CASE("every pass can be dumped, with source lines") {
    const auto nbody = compiler::load_spirv(source_path("samples/workloads/nbody/nbody.comp"), {});
    for (const Target& target : all_targets()) {
        if (!has_feature(target.generation, Feature::compute))
            continue;
        for (const compiler::PassDescription& pass : compiler::passes(target)) {
            const std::string name(pass.name);
            INFO(name, " on ", target.name);
            const bool for_debugger = name == "keep-variables" || name == "separate-lines";
            const std::string text =
                compile(nbody, {}, {.target = target, .debuggable = for_debugger, .dump = {name}}).dumps;
            CHECK(contains(text, "after " + name));
            CHECK((contains(text, "!16") || contains(text, "line 16")));
        }
    }
}

TEST_CASE("a pass that is unknown or required cannot be left out") {
    const auto refusal = [](const char* pass) {
        return std::string(
            input_error_of([&] { compiler::compile(ir::parse("", "empty.ir"), {.without = {pass}}); }).what());
    };
    CHECK(contains(refusal("insert-wait"), "did you mean 'insert-waits'"));
    CHECK(contains(refusal("select"), "no code can be made without"));
}

TEST_CASE("the validator names each broken rule") {
    CHECK(contains(fault_in("if true {\n %1 = iadd 1, 2\n}\n%2 = inot %1"), "in scope"));
    CHECK(contains(fault_in("%1 = iadd true, 2"), "signature"));
    CHECK(contains(fault_in("%1 = iadd 1"), "signature"));
    CHECK(contains(fault_in("%1 = local_id @3"), "slot"));
    CHECK(contains(fault_in("block @0 B storage\nstore_buffer @0 0, 1"), "marked as written"));
    CHECK(contains(fault_in("break"), "in a loop"));
    CHECK(contains(fault_in("loop {\n if true {\n continue\n }\n break\n}"), "loop's own block"));
    CHECK(contains(fault_in("loop {\n}"), "continue or a break"));
    CHECK(contains(fault_in("loop {\n break\n break\n}"), "nothing follows"));
    CHECK(contains(fault_in("%1 = if true {\n yield 1\n}"), "passes the values"));
    CHECK(contains(fault_in("if 1 {\n}"), "takes a condition"));
    CHECK(contains(fault_in("%1 = iadd 1, 2", [](auto& sum) { sum.results[0] = sum.operands[0]; }), "one definition"));
    CHECK(contains(fault_in("if true {\n}", [](auto& branch) { branch.blocks.pop_back(); }), "two blocks"));
    CHECK(contains(fault_in("if true {\n}", [](auto& branch) { branch.blocks[0] = {}; }), "ends in a terminator"));
    CHECK(contains(fault_in("loop %1 = 0 {\n break\n}", [](auto& loop) { loop.operands.clear(); }), "each parameter"));
    CHECK(fault_in("%1 = loop %2 = 0 {\n break %2\n}") == "accepted");
}

}
