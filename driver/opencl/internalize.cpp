// OpenCL runtimes internalize all but the kernels before they optimize. LLVM must assume that an external function is
// called by workgroups of 1,024 invocations, which limits it to 64 VGPRs, so a large helper function would spill.
//
// clang prints a function from a line that starts with "define " to a line "}", and a reference to it as "@name".
#include "driver/opencl/internalize.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

namespace lanewise::driver {
namespace {

constexpr std::string_view define_keyword = "define ";

// Removes the text up to the next global name, and returns that name. It is empty if there is none.
std::string_view take_global_name(std::string_view& text) {
    const size_t sigil = text.find('@');
    text = sigil == text.npos ? "" : text.substr(sigil + 1);
    const size_t length = text.starts_with('"') ? text.find('"', 1) + 1 : text.find_first_of(" ,()[]{}<>");
    return text.substr(0, length);
}

std::string_view get_defined_name(std::string_view header) { return take_global_name(header); }

bool is_kernel_header(std::string_view header) { return header.contains(" amdgpu_kernel "); }

// An internal function can have no visibility, and is always dso_local.
std::string make_header_internal(std::string_view header) {
    constexpr std::array qualifiers{"internal ",     "private ",   "weak ",   "weak_odr ",  "linkonce ",
                                    "linkonce_odr ", "dso_local ", "hidden ", "protected ", "available_externally "};
    header.remove_prefix(define_keyword.size());
    while (std::ranges::any_of(qualifiers, [&](const char* qualifier) { return header.starts_with(qualifier); }))
        header.remove_prefix(header.find(' ') + 1);
    return std::string("define internal ").append(header);
}

class Internalizer {
public:
    Internalizer(std::string_view ir, std::string_view kernel) : lines_(split_lines(ir)), kernel_(kernel) {
        for (auto line = lines_.begin(); line != lines_.end(); ++line) {
            if (line->starts_with(define_keyword))
                functions_[get_defined_name(*line)].lines = {line, std::find(line, lines_.end(), "}")};
        }
    }

    bool has_entry_point() const {
        return std::ranges::any_of(lines_, [&](std::string_view line) { return is_entry_point(line); });
    }

    // Variables are roots too, since their initializers may hold function pointers.
    void mark_reachable_functions() {
        std::vector<std::string_view> worklist = lines_;
        std::erase_if(worklist, [&](std::string_view line) { return !is_entry_point(line) && !line.starts_with('@'); });
        while (!worklist.empty()) {
            std::string_view text = worklist.back();
            worklist.pop_back();
            while (!text.empty()) {
                const auto callee = functions_.find(take_global_name(text));
                if (callee != functions_.end() && !std::exchange(callee->second.is_reachable, true))
                    worklist.append_range(callee->second.lines);
            }
        }
    }

    std::string print_module() const {
        std::string text;
        for (size_t index = 0; index < lines_.size(); ++index) {
            const std::string_view line = lines_[index];
            if (!line.starts_with(define_keyword))
                text += line;
            else if (const Function& function = functions_.at(get_defined_name(line)); !function.is_reachable)
                index += function.lines.size();
            else
                text += is_kernel_header(line) ? std::string(line) : make_header_internal(line);
            text += '\n';
        }
        return text;
    }

private:
    struct Function {
        std::span<const std::string_view> lines; // all but the closing brace
        bool is_reachable = false;
    };

    bool is_entry_point(std::string_view line) const {
        return line.starts_with(define_keyword) && is_kernel_header(line) &&
               (kernel_.empty() || get_defined_name(line) == kernel_);
    }

    std::vector<std::string_view> lines_;
    std::string_view kernel_;
    std::map<std::string_view, Function> functions_;
};

}

std::string internalize_functions(std::string_view ir, std::string_view kernel) {
    Internalizer internalizer(ir, kernel);
    if (!internalizer.has_entry_point())
        return std::string(ir);
    internalizer.mark_reachable_functions();
    return internalizer.print_module();
}

}
