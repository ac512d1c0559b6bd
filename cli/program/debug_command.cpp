#include "cli/commands.hpp"
#include "support/installation.hpp"

#include <unistd.h>

#include <cstring>

namespace lanewise::cli {

// The window is a program of its own, which takes the same command line. So this one needs none of its libraries.
ExitStatus debug_command(const Arguments& arguments) {
    const std::string window = program_path("lanewise-gui");
    execv(window.c_str(), arguments.argv);
    throw InputError({window}, "the debugger's window cannot be started ({}); `./dev build` makes it",
                     std::strerror(errno));
}

}
