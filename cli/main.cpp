// The command line's grammar. options.cpp and the commands give it meaning.
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "isa/target.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

#include <CLI/CLI.hpp>

namespace lanewise::cli {
namespace {

using Command = ExitStatus (*)(const Arguments&);

constexpr unsigned max_threads = 1024;

std::string target_help() {
    std::vector<std::string_view> names;
    for (const Target& target : all_targets())
        names.push_back(target.name);
    return std::format("The chip: {} (default: {})", join(names, ", "), default_target().name);
}

class Grammar {
public:
    Grammar() {
        app_.set_version_flag("--version", std::format("lanewise {}", get_version()));
        app_.require_subcommand(1);
        app_.footer(
            "Exit status: 0 if all is well, 1 if an expectation or a check failed, 2 if the input could not be used.");
        add_run();
        add_debug();
        add_test();
        add_mark();
        add_check();
        add_diff();
        add_compare();
        add_init();
        add_compile();
        add_asm();
        add_disasm();
    }

    ExitStatus run(int argc, char** argv) {
        if (argc < 2) {
            std::cerr << app_.help();
            return ExitStatus::unusable_input;
        }
        refuse_unsupported({argv + 1, argv + argc});
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success& request) {
            app_.exit(request);
            return ExitStatus::success;
        } catch (const CLI::ParseError& error) {
            throw InputError({}, "{}; see `lanewise {} --help`", error.what(), argv[1]);
        }
        arguments_.argv = argv;
        return commands_.at(app_.get_subcommands().front()->get_name())(arguments_);
    }

private:
    void refuse_unsupported(const std::vector<std::string_view>& words) const {
        std::vector<std::string_view> names;
        for (const auto& [name, command] : commands_)
            names.push_back(name);
        if (!words[0].starts_with('-') && !commands_.contains(std::string(words[0])))
            throw InputError({}, "unknown command '{}'; the commands are {}", words[0], join(names, ", "));
    }

    CLI::App& add_command(const char* name, Command action, const char* description) {
        commands_[name] = action;
        CLI::App& command = *app_.add_subcommand(name, description);
        add_text(command, "--target", arguments_.target, "NAME", target_help().c_str());
        command.add_flag("--json", arguments_.json, "Print one JSON object and nothing else");
        return command;
    }

    static CLI::Option* add_text(CLI::App& command, const char* name, std::string& value, const char* type,
                                 const char* help) {
        return command.add_option(name, value, help)->type_name(type);
    }

    // Each use takes one value, so that a file's name may follow.
    static CLI::Option* add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values,
                                     const char* type, const char* help) {
        return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
    }

    void add_frontend_options(CLI::App& command) {
        const char* group = "Compiling";
        add_text(command, "--entry", arguments_.entry, "NAME", "The entry point or kernel, if there are several")
            ->group(group);
        add_repeated(command, "-D", arguments_.defines, "NAME[=VALUE]", "Define a macro")->group(group);
        add_repeated(command, "-U", arguments_.undefines, "NAME", "Undefine a macro")->group(group);
        add_repeated(command, "-I", arguments_.include_folders, "DIR", "Look here for #include files")->group(group);
        add_repeated(command, "--constant", arguments_.constants, "NAME=VALUE", "Set a specialisation constant")
            ->group(group);
        command.add_flag("--fvk-use-dx-layout", arguments_.use_dx_layout, "Lay out HLSL's buffers as Direct3D does")
            ->group(group);
    }

    void add_compiler_options(CLI::App& command) {
        const char* group = "Compiling";
        add_frontend_options(command);
        command.add_option("-O", arguments_.optimisation, "-O0 turns optimisation off")
            ->type_name("LEVEL")
            ->check(CLI::Range(0U, 3U).description(""))
            ->group(group);
        add_repeated(command, "--without", arguments_.without, "PASS", "Skip a compiler pass, to see why it exists")
            ->delimiter(',')
            ->group(group);
        command
            .add_option("--max-registers", arguments_.max_registers,
                        "Use no more VGPRs, SGPRs or GPRs than this, and spill the rest")
            ->type_name("N")
            ->group(group);
        command.add_flag("--validate", arguments_.validate, "Check the compiler's work after every pass")->group(group);
    }

    void add_rule_options(CLI::App& command, const char* group) {
        command.add_flag("--werror", arguments_.werror, "Make warnings errors")->group(group);
        add_repeated(command, "--allow", arguments_.allow, "RULE", "Do not report this rule")
            ->delimiter(',')
            ->group(group);
    }

    void add_simulator_options(CLI::App& command, std::string_view usual_steps = "1e8") {
        const char* group = "Simulating";
        add_text(command, "--check", arguments_.check, "LEVEL", "Which checks run: none, default or all")
            ->check(CLI::IsMember({"none", "default", "all"}).description(""))
            ->group(group);
        add_rule_options(command, group);
        add_text(command, "--max-steps", arguments_.max_steps, "N",
                 std::format("Stop a wave after this many instructions (default {})", usual_steps).c_str())
            ->group(group);
        command.add_option("--threads", arguments_.threads, "Host threads (default: one for each core)")
            ->type_name("N")
            ->check(CLI::Range(1U, max_threads).description(""))
            ->group(group);
    }

    void add_chip_options(CLI::App& command) {
        const char* group = "Timing";
        command.add_flag("--timing", arguments_.timing, "Work out the cycles that the chip would take, and why")
            ->group(group);
        add_text(command, "--machine", arguments_.machine, "FILE",
                 "Change the chip's parameters to those of a YAML file")
            ->group(group);
        add_repeated(command, "--set", arguments_.settings, "KEY=VALUE", "Change one, as in compute_units=8")
            ->group(group);
    }

    void add_profile_options(CLI::App& command) {
        const char* group = "Timing";
        command.add_flag("--profile", arguments_.profile, "Give cycles and stalls for each line and instruction")
            ->group(group);
        add_text(command, "--trace", arguments_.trace, "OUT.json", "Write a timeline of the waves, for Perfetto")
            ->group(group);
        add_text(command, "--pixel-costs", arguments_.pixel_costs, "OUT.png",
                 "Write a picture of what each pixel of the draws costs")
            ->group(group);
    }

    void add_input_options(CLI::App& command) {
        add_repeated(command, "--uniform", arguments_.uniforms, "NAME=VALUE",
                     "Set a uniform, as in iTime=2 or tint=1,0,0");
        add_repeated(command, "--image", arguments_.images, "NAME=FILE",
                     "Give an image its texels, as in iChannel0=a.png");
    }

    void add_run() {
        CLI::App& command = add_command("run", run_command, "Run a job or a bare shader, and check its expectations");
        add_text(command, "file", arguments_.file, "FILE", "A .yaml job, a piglit test, or a shader to run on zeros")
            ->required();
        add_repeated(command, "--show", arguments_.show, "NAME", "Print all of a buffer, image or register afterwards");
        command.add_flag("--unexecuted", arguments_.unexecuted, "List the instructions that no wave executed");
        add_repeated(command, "--log-wave", arguments_.logged_waves, "X,Y,Z:WAVE",
                     "Print each instruction of this workgroup or wave, with EXEC and what it changed");
        add_text(command, "-o,--output", arguments_.output, "OUT",
                 "Save the picture that is drawn last: .png, .npy or raw");
        add_text(command, "--output-dir", arguments_.output_folder, "DIR",
                 "Put what the job saves here, not beside it");
        add_text(command, "--size", arguments_.size, "WxH", "The size of a bare shader's picture (default 640x360)");
        add_input_options(command);
        add_simulator_options(command);
        add_chip_options(command);
        add_profile_options(command);
        add_compiler_options(command);
    }

    void add_debug() {
        CLI::App& command = add_command("debug", debug_command, "Step through a job or a shader in a window");
        command.remove_option(command.get_option("--json"));
        DebugArguments& debug = arguments_.debug;
        add_text(command, "file", arguments_.file, "FILE",
                 "A job, a shader, a lesson or a folder of lessons. With none, the course is shown");
        command.add_option("--stop", debug.stop, "Start a lesson at its Nth stop")
            ->type_name("N")
            ->check(CLI::Range(1U, std::numeric_limits<unsigned>::max()).description(""));
        command.add_flag("--optimised", debug.optimised, "Show the code that `run` runs, which keeps no variables");
        add_repeated(command, "--break", debug.breaks, "[FILE:]LINE", "Set a breakpoint");
        command.add_option("--finding", debug.finding, "Start at the moment of the Nth finding, counting from 1")
            ->type_name("N")
            ->check(CLI::Range(1U, std::numeric_limits<unsigned>::max()).description(""));
        add_text(command, "--moment", debug.moment, "MOMENT", "Start at the moment that a finding of `run` names");
        add_text(command, "--pixel", debug.pixel, "X,Y", "Start at the export of this pixel");
        command.add_flag("--diff", debug.goes_to_difference, "Start at the first difference that `diff` finds");
        add_text(command, "--select", debug.selection, "NAME", "Select a variable or a register, for --do");
        add_repeated(command, "--do", debug.actions, "COMMAND[:TIMES]", "Start with these, as in line:3,step,run")
            ->delimiter(',');
        add_repeated(command, "--panel", debug.panels, "NAME", "Bring a panel to the front")->delimiter(',');
        add_text(command, "--picture", arguments_.size, "WxH", "The size of a bare shader's picture (default 640x360)");
        add_input_options(command);
        add_chip_options(command);
        command.add_flag("--profile", arguments_.profile, "The same as --timing")->group("Timing");
        const char* group = "Window";
        add_text(command, "--layout", debug.layout, "NAME", "step, pixels, profile or compiler")
            ->check(CLI::IsMember({"step", "pixels", "profile", "compiler"}).description(""))
            ->group(group);
        add_text(command, "--screenshot", debug.screenshot, "OUT.png", "Draw the window once, save it and exit")
            ->group(group);
        add_text(command, "--size", debug.size, "WxH", "The window's size")->group(group);
        add_text(command, "--theme", debug.theme, "NAME", "dark or light")
            ->check(CLI::IsMember({"dark", "light"}).description(""))
            ->group(group);
        command.add_option("--scale", debug.scale, "Pixels to a point (default: by the display's density)")
            ->type_name("FACTOR")
            ->check(CLI::Range(0.5F, 4.0F).description(""))
            ->group(group);
        add_simulator_options(command);
        add_compiler_options(command);
    }

    void add_test() {
        CLI::App& command = add_command("test", test_command, "Run many jobs, on all cores");
        command.add_option("paths", arguments_.files, "Jobs, lessons, and folders to search for them")
            ->type_name("PATH");
        CLI::Option* list = add_text(command, "--list", arguments_.list, "FILE", "A file of paths, one to a line");
        add_text(command, "--root", arguments_.root, "DIR", "What the list's paths are relative to")->needs(list);
        add_text(command, "--known-failures", arguments_.known_failures, "FILE",
                 "Lines of 'path: reason'. These tests must fail, and all others pass");
        command.add_flag("--quiet", arguments_.quiet, "Print only the tests that fail");
        add_text(command, "--junit", arguments_.junit, "OUT", "Write the results as JUnit XML");
        add_text(command, "--output-dir", arguments_.output_folder, "DIR",
                 "Put what each job saves in a folder below this");
        add_text(command, "--shard", arguments_.shard, "I/N", "Run only the Ith of N shares, counting from 1");
        add_simulator_options(command);
        add_chip_options(command);
        add_compiler_options(command);
    }

    void add_mark() {
        CLI::App& command = add_command("mark", mark_command, "Mark a folder of submitted shaders against a job");
        add_text(command, "job", arguments_.file, "JOB", "A job, or a folder of jobs that all have to pass")
            ->required();
        add_text(command, "folder", arguments_.submissions, "FOLDER", "A file or a folder for each submission")
            ->required();
        add_text(command, "--csv", arguments_.csv, "OUT.csv", "Write the table of marks for a spreadsheet");
        command.add_flag("--quiet", arguments_.quiet, "Print only the table");
        add_simulator_options(command, "1e6");
        add_compiler_options(command);
    }

    void add_check() {
        CLI::App& command = add_command("check", check_command,
                                        "Check waits, wait states, groups and clauses on every path, with no inputs");
        add_text(command, "file", arguments_.file, "FILE", "Machine code, a shader to compile first, or a job")
            ->required();
        add_rule_options(command, "Checking");
        add_compiler_options(command);
    }

    void add_diff() {
        CLI::App& command =
            add_command("diff", diff_command, "Compare what a compute shader means with what its code does");
        add_text(command, "file", arguments_.file, "FILE", "A job, or a shader to run on zeros")->required();
        command
            .add_option("--tolerance", arguments_.tolerance, "Floats may differ by T times max(1, |x|) (default 1e-5)")
            ->type_name("T")
            ->check(CLI::Range(0.0, 1e38).description(""));
        add_text(command, "--max-steps", arguments_.max_steps, "N",
                 "Give up after this many instructions (default 1e8)");
        add_compiler_options(command);
    }

    void add_compare() {
        CLI::App& command = add_command("compare", compare_command, "Time a job on several chips, side by side");
        command.remove_option(command.get_option("--target"));
        add_text(command, "file", arguments_.file, "FILE", "A job, a piglit test, or a shader to run on zeros")
            ->required();
        add_repeated(command, "--target", arguments_.targets, "NAME,...", "The chips (default: one of each generation)")
            ->delimiter(',');
        add_text(command, "--size", arguments_.size, "WxH", "The size of a bare shader's picture (default 640x360)");
        add_input_options(command);
        add_repeated(command, "--set", arguments_.settings, "KEY=VALUE",
                     "Change a parameter of every chip, as in compute_units=8");
        add_simulator_options(command);
        add_compiler_options(command);
    }

    void add_init() {
        CLI::App& command = add_command("init", init_command, "Print a job for shaders, ready to fill in");
        command.add_option("shaders", arguments_.files, "Several become steps")->type_name("SHADER")->required();
        add_frontend_options(command);
    }

    void add_compile() {
        CLI::App& command = add_command("compile", compile_command, "Compile a shader and print its assembly");
        add_text(command, "shader", arguments_.file, "FILE",
                 "GLSL (.comp), HLSL (.hlsl), SPIR-V (.spv, .spvasm) or OpenCL C (.cl)")
            ->required();
        CLI::Option* output = add_text(command, "-o,--output", arguments_.output, "OUT", "Write an ELF object instead");
        command.add_flag("--raw", arguments_.raw, "Write bare machine words")->needs(output);
        add_repeated(command, "--dump", arguments_.dump, "PASS", "Print the code after a pass, or after 'all'")
            ->delimiter(',');
        command.add_flag("--stats", arguments_.stats, "Count instructions and registers");
        command.add_flag("--encodings", arguments_.encodings, "Show each instruction's address and words");
        add_compiler_options(command);
    }

    void add_asm() {
        CLI::App& command = add_command("asm", asm_command, "Assemble a file into an ELF object");
        add_text(command, "file", arguments_.file, "FILE", "Assembly for the target")->required();
        add_text(command, "-o,--output", arguments_.output, "OUT", "The file to write")->required();
        command.add_flag("--raw", arguments_.raw, "Write bare machine words");
    }

    void add_disasm() {
        CLI::App& command = add_command("disasm", disasm_command, "Print an ELF object as assembly");
        add_text(command, "file", arguments_.file, "FILE", "An object, or bare words in a .bin or .hex file")
            ->required();
        command.add_flag("--raw", arguments_.raw, "Read bare machine words, whatever the file's name");
        command.add_flag("--encodings", arguments_.encodings, "Show each instruction's address and words");
        command.add_flag("--source", arguments_.source, "Show the source lines that the object refers to");
    }

    CLI::App app_{"Compiles shaders to AMD GPU machine code and simulates them.", "lanewise"};
    Arguments arguments_;
    std::map<std::string, Command> commands_;
};

ExitStatus run_reporting_errors(int argc, char** argv) {
    const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    try {
        return Grammar().run(argc, argv);
    } catch (const InputError& error) {
        report_error(error.where(), "error", error.what(), json);
    } catch (const std::bad_alloc&) {
        report_error({}, "error", "there is not enough memory", json);
    } catch (const std::exception& error) {
        report_error({}, "internal error", error.what(), json);
        return ExitStatus::internal_error;
    }
    return ExitStatus::unusable_input;
}

}
}

int main(int argc, char** argv) { return static_cast<int>(lanewise::cli::run_reporting_errors(argc, argv)); }
