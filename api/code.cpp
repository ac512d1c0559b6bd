#include "api/state.hpp"
#include "compiler/frontend/load.hpp"
#include "driver/shaders/machine_code.hpp"
#include "driver/tools/code_check.hpp"
#include "isa/elf.hpp"
#include "isa/object/object_file.hpp"
#include "isa/text.hpp"

namespace lanewise::api {
namespace {

using driver::ShaderKind;

driver::ShaderSpec shader_of(std::string_view contents, const std::string& name, ShaderKind kind) {
    return {.where = {name}, .path = name, .kind = kind, .sources = {{name, std::string(contents)}}};
}

Code::State build(driver::ShaderSpec shader, const CompileOptions& options) {
    shader.frontend = {.entry = options.entry, .defines = options.defines, .include_folders = options.include_folders};
    for (const auto& [name, value] : options.constants)
        shader.frontend.constants.push_back({name, value});
    const compiler::Options compiling{
        .target = find_target(options.target), .optimise = options.optimise, .without = options.without};
    if (shader.kind == ShaderKind::source) {
        Program program = compiler::compile(spirv_from(shader.path, shader.sources[0].text, shader.frontend),
                                            shader.frontend, compiling)
                              .program;
        shader = shader_of(write_object(program), shader.path, ShaderKind::object);
        return {std::move(program), std::move(shader)};
    }
    if (!options.optimise)
        shader.clang_options = {"-O0"};
    driver::Seconds seconds;
    return {load_shader(shader, compiling, seconds).program, std::move(shader)};
}

}

Code::Code(State state) : state_(std::make_shared<const State>(std::move(state))) {}

Code Code::compile(std::string_view source, const std::string& name, const CompileOptions& options) {
    return Code(
        guarded([&] { return build(shader_of(source, name, driver::required_shader_kind(name, {name})), options); }));
}

Code Code::assemble(std::string_view text, std::string_view target) {
    return Code(
        guarded([&] { return build(shader_of(text, "(assembly)", ShaderKind::assembly), {std::string(target)}); }));
}

Code Code::from_words(std::span<const uint32_t> words, std::string_view target) {
    return Code(guarded([&] {
        return build(shader_of(object::bytes_of(words), "(words)", ShaderKind::binary), {std::string(target)});
    }));
}

Code Code::from_object(std::string_view elf) {
    return Code(guarded([&] { return build(shader_of(elf, "(object)", ShaderKind::object), {}); }));
}

Code Code::load(const std::string& path, const CompileOptions& options) {
    return compile(guarded([&] { return driver::read_shader_file(path, driver::required_shader_kind(path, {path})); }),
                   path, options);
}

std::string_view Code::target() const { return state_->program.target.name; }
std::span<const uint32_t> Code::words() const { return state_->program.code; }
std::string Code::assembly() const {
    return guarded([&] { return disassemble(state_->program); });
}
std::string Code::object() const {
    return guarded([&] { return write_object(state_->program); });
}

std::vector<Finding> Code::check() const {
    std::vector<Finding> findings;
    const driver::ShaderSpec& shader = state_->shader;
    for (const auto& placed :
         guarded([&] { return driver::check_code(state_->program, shader.path, shader.frontend.entry, {}); }).findings)
        findings.push_back(public_form(placed));
    return findings;
}

}
