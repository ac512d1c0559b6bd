// lanewise-helper: runs glslang and SPIR-V's validator for a client that they must not crash.
#include "compiler/frontend/source/glslang.hpp"
#include "compiler/frontend/spirv/validation.hpp"
#include "compiler/helper/requests.hpp"
#include "support/helper/server.hpp"

namespace lanewise::compiler {
namespace {

SpirvModule handle_request(const GlslangRequest& request) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    return compile_glsl_here(request.sources, request.options.stage.value(), request.options);
}

std::optional<ValidationError> handle_request(const ValidationRequest& request) {
    return run_validator_in_process(request.words);
}

template <class Request>
constexpr helper::Handler handler_for{Request::task.name, [](std::string_view payload) {
                                          return serialize(handle_request(deserialize<Request>(payload)));
                                      }};

}
}

int main() {
    using namespace lanewise::compiler;
    lanewise::helper::serve_requests(std::array{handler_for<GlslangRequest>, handler_for<ValidationRequest>});
}
