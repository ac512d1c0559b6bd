// HLSL to SPIR-V, step by step. The module keeps textures and samplers in variables, as DXC's does before
// legalization; the translator follows them itself.
#include "compiler/frontend/hlsl/semantic/entry_point.hpp"
#include "compiler/frontend/hlsl/semantic/functions.hpp"
#include "compiler/frontend/hlsl/semantic/resources.hpp"
#include "compiler/frontend/hlsl/syntax/parser.hpp"
#include "compiler/frontend/hlsl/syntax/preprocessor.hpp"
#include "compiler/frontend/spirv/validation.hpp"

namespace lanewise::compiler {
namespace hlsl {
namespace {

// SPIR-V's entry point initializes the static variables, and then calls HLSL's.
Words emit_module(Context& context, const SyntaxTree& tree, const EntryPointRequest& request) {
    Builder& builder = context.builder;
    UniformBlock loose_uniforms = create_loose_block(context);
    context.block = &loose_uniforms;
    const Id wrapper = context.function.id = builder.allocate_id();
    builder.begin_function(wrapper, builder.get_void_type(), {});
    for (const Declaration* declaration : tree.declarations)
        declare(context, *declaration);
    Function& entry = select_entry_point(context, request);
    const std::vector<ExecutionMode> modes = emit_entry_call(context, entry);
    builder.terminate_block(spv::OpReturn);
    builder.end_function();
    builder.set_name(wrapper, entry.declaration->name().text);
    emit_pending_instances(context);
    finish_block(context, loose_uniforms);

    Words words = builder.assemble(context.stage.value(), wrapper, entry.declaration->name().text, modes);
    check_unused_functions(context);
    context.block = nullptr;
    return words;
}

}
}

SpirvModule compile_hlsl(const GlslSource& source, std::optional<Stage> stage, const FrontendOptions& options) {
    using namespace hlsl;
    StringPool pool;
    PreprocessedSource preprocessed = preprocess(source, options, pool);
    const auto is_builtin_type = [](std::string_view name) { return find_builtin_type(name).has_value(); };
    const SyntaxTree tree = Parser(std::move(preprocessed.tokens), is_builtin_type).parse();

    Context context;
    context.is_hlsl_2021 = preprocessed.is_hlsl_2021;
    context.uses_dx_layout = options.use_dx_layout;
    context.links_by_semantic = !tree.has_explicit_locations;
    context.builder.is_precise = tree.has_precise;
    SpirvModule module{
        .path = source.path,
        .words =
            emit_module(context, tree, {options.entry, stage, preprocessed.kernels, tree.called_names, {&source.path}}),
        .includes = std::move(preprocessed.includes),
        .links_by_semantic = context.links_by_semantic,
        .member_types = std::move(context.types.member_types)};
    validate_generated(module);
    return module;
}

}
