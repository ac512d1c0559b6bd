// clang runs twice: its front end makes LLVM IR with libclc linked in, and after internalization its back end makes the
// code. Each reads standard input, so that what is compiled is exactly what the cache's key holds.
#include "driver/opencl/clang.hpp"

#include "driver/opencl/cache.hpp"
#include "driver/opencl/internalize.hpp"
#include "driver/opencl/libclc.hpp"
#include "driver/opencl/r600_arguments.hpp"
#include "driver/opencl/signatures.hpp"
#include "driver/paths.hpp"
#include "isa/elf.hpp"
#include "isa/features.hpp"
#include "isa/object/abi.hpp"
#include "isa/object/code_object.hpp"
#include "isa/object/image.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace lanewise::driver {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr uint64_t max_clang_bytes = uint64_t{8} << 30;
constexpr uint64_t max_clang_seconds = 300;

std::string get_environment(const char* name, std::string_view default_value) {
    const char* value = std::getenv(name);
    return std::string(value ? value : default_value);
}

// Changes when the file is replaced.
std::string get_file_stamp(const std::string& file) {
    std::error_code ignored;
    return std::format("{} {} {}\n", fs::canonical(file, ignored).string(), fs::file_size(file, ignored),
                       fs::last_write_time(file, ignored).time_since_epoch().count());
}

std::string find_program(const std::string& name) {
    if (name.contains('/'))
        return full_path(name);
    const std::string directories = get_environment("PATH", "");
    for (size_t start = 0, end = 0; end != directories.npos; start = end + 1) {
        end = directories.find(':', start);
        if (const std::string path = path_in(directories.substr(start, end - start), name); is_file(path))
            return full_path(path);
    }
    return "";
}

std::string as_c_string(std::string_view text) {
    std::string escaped;
    for (const unsigned char c : text)
        escaped += c < ' ' || c == '"' || c == '\\' || c == '?' ? std::format("\\{:03o}", c) : std::string(1, char(c));
    return '"' + escaped + '"';
}

// Takes ":12" off the end of the text.
unsigned take_last_number(std::string_view& text) {
    const size_t colon = text.rfind(':');
    unsigned number = 0;
    if (colon != text.npos && std::from_chars(text.begin() + colon + 1, text.end(), number).ptr == text.end())
        text = text.substr(0, colon);
    return number;
}

class Clang {
public:
    Clang(const ShaderSpec& shader, const compiler::Options& options) : shader_(shader), target_(options.target) {
        require_feature(target_, Feature::compute, shader.where);
        if (!is_file(program_))
            throw InputError(
                shader.where,
                "OpenCL C needs clang, which was not found; install Debian's {} and {}, or name the program "
                "in LANEWISE_CLANG",
                default_clang, libclc_package);
        const std::string library = find_libclc(target_, shader.where);
        if (!options.without.empty() || !options.dump.empty())
            throw InputError(shader.where, "OpenCL C is compiled by clang, so it has none of our compiler's passes");
        read_source();
        choose_options(options);
        // The preprocessor's output is the only sure record of what other files add.
        const bool stands_alone = !source_.contains("include") && !source_.contains("embed");
        preprocessed_ = stands_alone ? "" : run({"-E", "-x", "cl"}, source_);
        ir_ = run_cached({"-S", "-emit-llvm", "-cl-kernel-arg-info", "-Xclang", "-disable-llvm-passes", "-Xclang",
                          "-mlink-builtin-bitcode", "-Xclang", library, "-Wno-linker-warnings", "-x", "cl"},
                         source_, get_file_stamp(library) + preprocessed_);
        if (target_.generation != Generation::gfx6)
            ir_ = pass_structures_by_value(ir_);
    }

    // The preprocessor marks the start of each with `# 1 "name" 1`, and adds a 3 if it is the system's.
    std::vector<std::string> includes() const {
        constexpr std::string_view start = "# 1 \"", end = "\" 1";
        std::vector<std::string> paths;
        for (const std::string_view line : split_lines(preprocessed_)) {
            if (line.starts_with(start) && line.ends_with(end) && line[start.size()] != '<')
                paths.push_back(path_of(line.substr(start.size(), line.size() - start.size() - end.size())));
        }
        return paths;
    }

    // Of all kernels, or only of `kernel` if that is not empty.
    std::string generate_code(ClangOutput output, std::string_view kernel = {}) const {
        std::string ir = internalize_functions(ir_, kernel);
        if (target_.generation == Generation::gfx6)
            ir += std::format("module asm \".ident \\22{}\\22\"\n", object::mesa_abi_comment);
        return run_cached({output == ClangOutput::object ? "-c" : "-S", "-Qunused-arguments", "-x", "ir"}, ir);
    }

    // Mesa's objects do not describe their kernels' parameters, but the front end's output does.
    std::map<std::string, object::Signature> get_signatures() const { return read_signatures(ir_, target_); }

    // From a name that clang gives to the one that the user knows.
    std::string path_of(std::string_view name) const {
        const fs::path path = fs::path(name).lexically_normal();
        return path == name_ || path == "<stdin>" ? shader_.path : path_beside(shader_.path, path);
    }

private:
    void read_source() {
        const compiler::GlslSource part =
            shader_.sources.empty() ? compiler::GlslSource{.text = read_text(shader_.path)} : shader_.sources[0];
        source_ = std::format("#line {} {}\n{}\n", part.lines_before + 1, as_c_string(name_), part.text);
    }

    // clang hands a macro on as an argument of its own, and would take "@name" for a file of further options.
    const std::string& checked_macro(const std::string& macro) const {
        if (std::isalpha(static_cast<unsigned char>(macro[0])) == 0 && macro[0] != '_')
            throw InputError(shader_.where, "'{}' cannot be the name of a macro", macro);
        return macro;
    }

    void choose_options(const compiler::Options& options) {
        options_ = {program_, "-fno-crash-diagnostics", "-fno-caret-diagnostics", "-O2"};
        options_.append_range(get_target_options(target_));
        options_.append_range(shader_.clang_options);
        options_.insert(options_.end(), {"-gline-tables-only", "-fdebug-compilation-dir=."});
        if (!options.optimise)
            options_.emplace_back("-O0");
        for (const std::string& define : shader_.frontend.defines)
            options_.push_back("--define-macro=" + checked_macro(define));
        for (const std::string& name : shader_.frontend.undefines)
            options_.push_back("--undefine-macro=" + checked_macro(name));
        for (const std::string& directory : shader_.frontend.include_folders)
            options_.push_back("-I" + full_path(directory));
    }

    // `dependencies` is whatever else the output depends on.
    std::string run_cached(const Words& mode, const std::string& input, const std::string& dependencies = "") const {
        const std::string command = join(options_, std::string(1, '\0')) + join(mode, " ");
        const std::string compiler = get_file_stamp(program_) + get_environment("CCC_OVERRIDE_OPTIONS", "");
        return cached(std::format("{} {} {} {}{}{}{}", command.size(), compiler.size(), input.size(), command, compiler,
                                  input, dependencies),
                      [&] { return run(mode, input); });
    }

    std::string run(const Words& mode, std::string_view input) const {
        Words command = options_;
        command.append_range(mode);
        command.insert(command.end(), {"-", "-o", "-"});
        ProgramResult result =
            run_program(command, {input, path_beside(shader_.path, "."), max_clang_bytes, max_clang_seconds});
        if (result.status != 0)
            fail(result);
        return std::move(result.out);
    }

    // Reports the first error, which reads "file:line:column: error: cause", or has no place.
    [[noreturn]] void fail(const ProgramResult& result) const {
        for (const std::string_view line : split_lines(result.err)) {
            const size_t mark = line.find("error: ");
            if (mark == line.npos)
                continue;
            const size_t place_end = line.rfind(": ", mark);
            std::string_view place = place_end == line.npos ? "" : line.substr(0, place_end);
            const unsigned column = take_last_number(place), number = take_last_number(place);
            const std::string_view cause = line.substr(mark + std::string_view("error: ").size());
            if (cause.starts_with("clang frontend command failed"))
                break;
            if (number != 0 && !place.starts_with('<'))
                throw BuildFailure({path_of(place), number, column}, "{}", cause);
            throw BuildFailure({shader_.path}, "clang cannot compile this for {}: {}", target_.name, cause);
        }
        throw InputError({shader_.path}, "clang crashed or was stopped, with status {}, while compiling this for {}",
                         result.status, target_.name);
    }

    const ShaderSpec& shader_;
    Target target_;
    std::string program_ = find_program(get_environment("LANEWISE_CLANG", default_clang));
    std::string name_ = fs::path(shader_.path).filename();
    std::string source_;
    std::string preprocessed_;
    Words options_;
    std::string ir_; // not optimized
};

Program generate_program(const Clang& clang, const std::string& path, std::string_view kernel = {}) {
    return read_object(clang.generate_code(ClangOutput::object, kernel), path);
}

// All kernels share one object where they can. If some kernel needs a function that libclc lacks, or code that LLVM
// cannot generate, the requested one is compiled alone.
Program generate_program_with_kernel(const Clang& clang, const std::string& path, const std::string& kernel) {
    try {
        Program program = generate_program(clang, path);
        if (program.object)
            object::refuse_undefined_symbols(program.object->file);
        return program;
    } catch (const InputError&) {
        return generate_program(clang, path, kernel);
    }
}

}

bool is_safe_clang_option(std::string_view option) {
    constexpr std::array starts{"-cl-", "-O", "-ffp-contract=", "-fdenormal-fp-math", "-fno-"};
    constexpr std::array wholes{"-w", "-g", "-ffast-math", "-funroll-loops"};
    if (option.contains('@'))
        return false;
    const bool is_warning = option.starts_with("-W") && !option.contains(',');
    return is_warning || std::ranges::contains(wholes, option) ||
           (std::ranges::any_of(starts, [&](const char* start) { return option.starts_with(start); }) &&
            !option.starts_with("-fno-integrated"));
}

Program compile_opencl(const ShaderSpec& shader, const compiler::Options& options) {
    const Clang clang(shader, options);
    const auto signatures = clang.get_signatures();
    const std::string& entry = shader.frontend.entry;
    Program program = signatures.contains(entry) ? generate_program_with_kernel(clang, shader.path, entry)
                                                 : generate_program(clang, shader.path);
    program.target = options.target;
    for (std::string& file : program.debug.files)
        file = clang.path_of(file);
    for (const std::string& file : clang.includes()) {
        if (!std::ranges::contains(program.debug.files, file))
            program.debug.files.push_back(file);
    }
    if (!program.object)
        return program;
    object::CodeObject described = *program.object;
    std::erase_if(described.kernels, [&](const object::Kernel& kernel) { return !signatures.contains(kernel.name); });
    for (object::Kernel& kernel : described.kernels)
        kernel.signature = signatures.at(kernel.name);
    program.object = std::make_shared<object::CodeObject>(std::move(described));
    return program;
}

std::string clang_output(const ShaderSpec& shader, const compiler::Options& options, ClangOutput output) {
    return Clang(shader, options).generate_code(output);
}

}
