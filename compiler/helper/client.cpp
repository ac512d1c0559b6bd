// The front end's calls into lanewise-helper.
#include "compiler/helper/client.hpp"

#include "compiler/helper/requests.hpp"
#include "support/installation.hpp"

namespace lanewise::compiler {
namespace {

helper::Client& get_client() {
    static helper::Client client(get_helper_path());
    return client;
}

template <class Request>
Request::Result call_helper(const Request& request, const Location& location) {
    return deserialize<typename Request::Result>(get_client().call(Request::task, serialize(request), location));
}

}

SpirvModule compile_glsl(std::span<const GlslSource> sources, Stage stage, const FrontendOptions& options) {
    GlslangRequest request{{std::from_range, sources}, options};
    request.options.stage = stage;
    return call_helper(request, {sources[0].path});
}

std::optional<ValidationError> run_validator(std::vector<uint32_t> words, const Location& location) {
    return call_helper(ValidationRequest{std::move(words)}, location);
}

}
