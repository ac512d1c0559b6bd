// The commands that make code or a job, and run nothing.
#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "driver/data/file_formats.hpp"
#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "driver/shaders/machine_code.hpp"
#include "driver/tools/job_template.hpp"
#include "driver/wording.hpp"
#include "isa/elf.hpp"
#include "support/files.hpp"

namespace lanewise::cli {
namespace {

using namespace driver;

compiler::Compiled load(const std::string& path, ShaderKind kind, const Arguments& arguments, Seconds& seconds) {
    return load_shader({{path}, path, kind, frontend_options(arguments)}, compiler_options(arguments), seconds);
}

// The output's ending decides between text, bare words and an object.
void write_program(const Program& program, const Arguments& arguments) {
    if (arguments.output == "-")
        throw InputError({}, "-o takes a file to write; without it, `compile` prints the assembly");
    refuse_overwriting(arguments.output, {&arguments.file, 1}, {});
    refuse_overwriting(arguments.output, program.debug.files, {});
    const std::optional<ShaderKind> kind = shader_kind(arguments.output);
    const std::string extension = extension_of(arguments.output);
    const bool names_other_format =
        has_format_extension(arguments.output) && (arguments.raw || (extension != ".elf" && extension != ".obj"));
    if ((kind ? is_source(*kind) : names_other_format) || is_named_like_job(arguments.output) ||
        (arguments.raw && (kind == ShaderKind::object || kind == ShaderKind::assembly)))
        throw InputError({arguments.output}, "this ending is not that of {}",
                         arguments.raw ? "bare words; use .bin or .hex" : "machine code; use .o");
    if (kind == ShaderKind::assembly)
        write_file(arguments.output, format_assembly(program, true, arguments.encodings));
    else if (arguments.raw || kind == ShaderKind::binary || kind == ShaderKind::hex)
        write_file(arguments.output, format_words(program, kind.value_or(ShaderKind::binary)));
    else
        write_file(arguments.output, write_object(program));
}

// As comments, so that the whole output can still be assembled.
std::string format_statistics(std::span<const compiler::Statistic> statistics, const Seconds& seconds) {
    std::string text;
    for (const compiler::Statistic& statistic : statistics)
        text += std::format("; {:20} {:.10g}\n", statistic.key, statistic.value);
    return text + std::format("; {:20} {}\n; {:20} {}\n", "frontend", format_seconds(seconds.frontend), "compile",
                              format_seconds(seconds.compile));
}

}

ExitStatus init_command(const Arguments& arguments) {
    std::vector<NamedProgram> shaders;
    Seconds seconds;
    for (const std::string& path : arguments.files)
        shaders.push_back({path, load(path, required_shader_kind(path, {path}), arguments, seconds).program});
    const std::string job = job_template(shaders, frontend_options(arguments), arguments.target);
    print(arguments.json ? product_json({.texts = {{"job", job}}}) : job);
    return ExitStatus::success;
}

ExitStatus compile_command(const Arguments& arguments) {
    const ShaderKind kind = shader_kind(arguments.file).value_or(ShaderKind::source);
    if (!is_source(kind))
        throw InputError({arguments.file}, "this is machine code already; see `lanewise asm` and `lanewise disasm`");
    if (is_named_like_job(arguments.file))
        throw InputError({arguments.file}, "this is a job; give its shader");
    Seconds seconds;
    const compiler::Compiled compiled = load(arguments.file, kind, arguments, seconds);
    if (!arguments.output.empty())
        write_program(compiled.program, arguments);
    const bool lists = arguments.output.empty() && arguments.dump.empty();
    const std::string assembly = lists ? format_assembly(compiled.program, true, arguments.encodings) : "";
    if (arguments.json)
        print(product_json({&compiled.program,
                            compiled.statistics,
                            seconds,
                            {{"assembly", assembly}, {"dump", compiled.dumps}, {"output", arguments.output}}}));
    else
        print(compiled.dumps + assembly + (arguments.stats && lists ? "\n" : "") +
              (arguments.stats ? format_statistics(compiled.statistics, seconds) : ""));
    return ExitStatus::success;
}

ExitStatus asm_command(const Arguments& arguments) {
    Seconds seconds;
    const Program program = load(arguments.file, ShaderKind::assembly, arguments, seconds).program;
    write_program(program, arguments);
    print(arguments.json ? product_json({.program = &program, .texts = {{"output", arguments.output}}}) : "");
    return ExitStatus::success;
}

ExitStatus disasm_command(const Arguments& arguments) {
    ShaderKind kind = shader_kind(arguments.file).value_or(ShaderKind::object);
    if (is_source(kind))
        throw InputError({arguments.file}, "this is not machine code; `lanewise compile` prints a shader's");
    kind = arguments.raw && kind != ShaderKind::hex ? ShaderKind::binary : kind;
    Seconds seconds;
    const Program program = load(arguments.file, kind, arguments, seconds).program;
    const std::string assembly = format_assembly(program, arguments.source, arguments.encodings);
    print(arguments.json ? product_json({.program = &program, .texts = {{"assembly", assembly}}}) : assembly);
    return ExitStatus::success;
}

}
