#include "tests/frontend/translated.hpp"

namespace lanewise::test {

ir::Shader translate_file(const std::string& path, const compiler::FrontendOptions& options) {
    return compiler::translate(compiler::load_spirv(path, options), options);
}

ir::Shader translate_text(std::string_view name, std::string_view text, const compiler::FrontendOptions& options) {
    const ScratchFolder folder;
    return translate_file(folder.write(name, text), options);
}

ir::Shader translate_glsl(std::string_view text, const compiler::FrontendOptions& options) {
    return translate_text("shader.comp", std::format("#version 450\n{}\nlayout(local_size_x = 64) in;\n", text),
                          options);
}

InputError refusal_of_glsl(std::string_view text, const compiler::FrontendOptions& options) {
    return input_error_of([&] { translate_glsl(text, options); });
}

std::vector<const ir::Instruction*> find_all(const ir::Shader& shader, ir::Op op) {
    std::vector<const ir::Instruction*> found;
    ir::for_each_instruction(shader.body, [&](const ir::Instruction& each) {
        if (each.op == op)
            found.push_back(&each);
    });
    return found;
}

}
