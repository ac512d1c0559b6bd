// Follows a test's commands, keeping the part of OpenGL's state that they set. Each clear, draw or dispatch becomes a
// step with a copy of that state, and each probe an expectation of the step before it.

#include "driver/job/shader_test/shader_test.hpp"

#include "driver/job/shader_test/sections.hpp"
#include "driver/job/shader_test/textures.hpp"
#include "driver/launch/dispatch.hpp"
#include "isa/object/object_file.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise::driver::shader_test {
namespace {

using Vector = std::array<float, 4>;
using Matrix = std::array<Vector, 4>; // by column

constexpr Matrix identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

constexpr uint32_t max_bindings = 1024;
constexpr size_t max_commands = 1 << 16;
constexpr size_t max_test_bytes = 512 << 20; // of buffers, textures and the state that each step keeps a copy of
constexpr const char *window_name = "window", *depth_name = "depth";

// The first words of the commands that piglit has and that need parts of OpenGL which are not here.
constexpr std::string_view unsupported[] = {
    "active",     "blend",    "blit",    "block",   "clip",     "compute",  "draw",  "fb",         "fbfetch", "link",
    "parameter",  "patch",    "polygon", "probe",   "relative", "resident", "ssbo",  "subuniform", "verify",  "xfb",
    "deletelist", "calllist", "newlist", "endlist", "vertex",   "viewport", "light", "program"};

template <class T>
std::string bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

Vector read_floats(Words& line, unsigned count) {
    Vector values{0, 0, 0, 1};
    std::generate_n(values.begin(), count, [&] { return line.real(); });
    return values;
}

// The corners of a rectangle, as a strip.
std::string corners_of(const Vector& rectangle) {
    const auto [x, y, width, height] = rectangle;
    return bytes_of(Matrix{{{x, y, 0, 1}, {x + width, y, 0, 1}, {x, y + height, 0, 1}, {x + width, y + height, 0, 1}}});
}

std::string read_bytes_of(Words& line, std::string_view type) {
    return std::string(object::bytes_of(line.number_of(type)));
}

unsigned scalars_in(std::string_view type) {
    const auto digit = [&](size_t from_end) { return unsigned(type[type.size() - from_end] - '0'); };
    if (type.size() < 4 || digit(1) - 2 > 2)
        return 1;
    return !type.contains("mat") ? digit(1) : digit(1) * std::min(digit(type[type.size() - 2] == 'x' ? 3 : 1), 4U);
}

class Script {
public:
    Script(Job& job, const Sections& sections) : job_(job), sections_(sections), textures_(job) {
        const sim::Image window{.format = rgba8, .size = sections.window};
        job.images.push_back({window_name, {job.path}, filled_image(window, {})});
        drawn_ = probed_ = window_ = {.image = window_name, .view = {window}};
        set_projection(identity);
        set_fixed_state();
        constants_.push_back(constant_input("gl_Color", {1, 1, 1, 1}));
        // Shaders that nothing runs must still compile.
        for (const std::vector<ShaderSpec>* shaders : {&sections.graphics, &sections.compute})
            job.steps.push_back({.where = {job.path}, .shaders = *shaders, .action = std::make_shared<FillSpec>()});
    }

    void follow(Words line) {
        const std::string_view first = line.peek();
        const std::string whole = line.rest();
        if (follow_work(line) || follow_probe(line) || follow_buffer(line) || follow_resource(line) ||
            follow_state(line))
            return;
        if (std::ranges::contains(unsupported, first))
            throw Skipped(line.where, "the command '{}' is not supported", whole.substr(0, 60));
        throw InputError(line.where, "unknown command '{}'", whole.substr(0, 60));
    }

private:
    bool follow_work(Words& line) {
        if (line.take("clear color"))
            clear_colour_ = read_floats(line, 4);
        else if (line.take("clear depth"))
            clear_depth_ = line.real();
        else if (line.take("clear"))
            clear(line);
        else if (line.take("draw rect"))
            draw_rectangle(line, 1);
        else if (line.take("draw instanced rect"))
            draw_rectangle(line, line.count(0, max_draw_vertices / 4));
        else if (line.take("draw arrays"))
            draw_arrays(line);
        else if (line.take("compute"))
            compute(line);
        else
            return line.take("link success") || line.take("memory barrier") || line.take("hint");
        return true;
    }

    bool follow_probe(Words& line) {
        if (line.take("tolerance")) {
            std::ranges::copy(read_floats(line, 4), tolerances_.begin());
        } else if (line.take("probe depth")) {
            const Vector given = read_floats(line, 3);
            expect_pixels(line, depth(), {given[0], given[1], 1, 1}, {given[2]}, 1);
        } else if (line.take("probe ssbo")) {
            const std::string_view type = line.word();
            const std::string name = storage_name(line.count(0, max_bindings));
            expect_word(line, name, line.integer(), type);
        } else if (line.take("probe atomic counter")) {
            const bool is_placed = line.take("buffer");
            const std::string name = counters_name(is_placed ? line.count(0, max_bindings) : 0);
            expect_word(line, name, line.integer() * uint64_t{is_placed ? 1U : 4U}, "uint");
        } else if (const bool is_relative = line.take("relative probe"); is_relative || line.take("probe")) {
            return probe_colour(line, is_relative);
        } else {
            return false;
        }
        return true;
    }

    bool follow_buffer(Words& line) {
        if (line.take("ssbo")) {
            follow_storage_buffer(line);
        } else if (line.take("atomic counters")) {
            add_buffer(line, counters_name(0), 4 * line.count(0, 1 << 20));
        } else if (line.take("atomic counter buffer")) {
            const std::string name = counters_name(line.count(0, max_bindings));
            add_buffer(line, name, 4 * line.count(0, 1 << 20));
        } else if (line.take("atomic counter")) {
            const std::string name = counters_name(line.count(0, max_bindings));
            const uint64_t offset = uint64_t{4} * line.integer();
            upload(line, name, offset, bytes_of(line.integer()));
        } else {
            return false;
        }
        return true;
    }

    void follow_storage_buffer(Words& line) {
        const uint32_t binding = line.count(0, max_bindings);
        if (!line.take("subdata"))
            return add_buffer(line, storage_name(binding), line.count(0, max_buffer_bytes), binding);
        const std::string_view type = line.word();
        const uint32_t offset = line.integer();
        upload(line, storage_name(binding), offset, read_bytes_of(line, type));
    }

    bool follow_resource(Words& line) {
        if (line.take("uniform"))
            set_uniform(line);
        else if (line.take("ubo array index"))
            block_index_ = line.integer();
        else if (line.take("texture"))
            make_texture(line);
        else if (line.take("texparameter"))
            textures_.set_parameter(line);
        else if (line.take("image texture"))
            textures_.bind_image(line);
        else
            return line.take("fb") && bind_framebuffer(line);
        return true;
    }

    bool follow_state(Words& line) {
        if (line.take("ortho"))
            set_projection(orthographic(line));
        else if (line.take("frustum"))
            set_projection(perspective(line));
        else if (line.take("color"))
            constants_[0] = constant_input("gl_Color", read_floats(line, 4));
        else if (line.take("texcoord"))
            set_texture_coordinate(line);
        else if (line.take("shade model"))
            draw_.flat = line.word() == "flat" ? std::vector<std::string>{"gl_Color", "gl_SecondaryColor"}
                                               : std::vector<std::string>();
        else if (line.take("provoking vertex"))
            draw_.last_vertex_provokes = line.word() == "last";
        else if (const bool enables = line.take("enable"); enables || line.take("disable"))
            enable(line, enables);
        else
            return false;
        return true;
    }

    void count_bytes(const Words& line, size_t bytes) {
        if (total_bytes_ += bytes; total_bytes_ > max_test_bytes)
            throw InputError(line.where, "the test's data passes the limit of {} MiB", max_test_bytes >> 20);
    }

    void make_texture(Words& line) {
        textures_.make(line);
        count_bytes(line, std::get<ImageData>(job_.images.back().contents).bytes.size());
    }

    void enable(Words& line, bool is_on) {
        const std::string_view name = line.word();
        if (const unsigned number = name.back() - '0'; name.starts_with("GL_CLIP_") && number < max_clip_distances)
            draw_.pipeline.clip_distances = (draw_.pipeline.clip_distances & ~(1 << number)) | is_on << number;
        else if (name == "GL_DEPTH_TEST")
            draw_.depth = is_on ? scalar_node(depth().image) : Node();
        else if (name != "GL_PROGRAM_POINT_SIZE")
            throw Skipped(line.where, "{} is not supported", name);
    }

    Matrix orthographic(Words& line) const {
        const Extent& size = drawn_.view.image.size;
        const auto [left, right, bottom, top] =
            line.is_empty() ? Vector{0, float(size[0]), 0, float(size[1])} : read_floats(line, 4);
        return {{{2 / (right - left), 0, 0, 0},
                 {0, 2 / (top - bottom), 0, 0},
                 {0, 0, -1, 0},
                 {(left + right) / (left - right), (bottom + top) / (bottom - top), 0, 1}}};
    }

    static Matrix perspective(Words& line) {
        const auto [left, right, bottom, top] = read_floats(line, 4);
        const float near = line.real(), far = line.real();
        return {{{2 * near / (right - left), 0, 0, 0},
                 {0, 2 * near / (top - bottom), 0, 0},
                 {(right + left) / (right - left), (top + bottom) / (top - bottom), (far + near) / (near - far), -1},
                 {0, 0, 2 * far * near / (near - far), 0}}};
    }

    void set(const char* name, const auto& floats) {
        set_uniform({.path = name, .words = object::words_of(bytes_of(floats)), .is_optional = true});
    }

    void set_fixed_state() {
        set("gl_ModelViewMatrix", identity);
        set("gl_NormalMatrix", std::array<float, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1});
        set("gl_DepthRange", std::array<float, 3>{0, 1, 1});
    }

    void set_projection(const Matrix& matrix) {
        set("gl_ProjectionMatrix", matrix);
        set("gl_ModelViewProjectionMatrix", matrix);
    }

    void set_uniform(Words& line) {
        const std::string_view type = line.word();
        UniformWords uniform{std::string(line.word()), line.where, {}, block_index_};
        const size_t words = size_t{scalars_in(type)} * (is_wide_type(type) ? 2 : 1);
        while (uniform.words.size() < words && !line.is_empty())
            std::ranges::copy(line.number_of(type), std::back_inserter(uniform.words));
        uniform.words.resize(words);
        set_uniform(std::move(uniform));
    }

    void set_uniform(UniformWords uniform) {
        std::erase_if(uniforms_,
                      [&](const UniformWords& old) { return old.path == uniform.path && old.block == uniform.block; });
        uniforms_.push_back(std::move(uniform));
    }

    VertexInput constant_input(std::string name, const Vector& value) const {
        return {std::move(name), {job_.path}, "", bytes_of(value), four_floats, 0, 0};
    }

    void set_texture_coordinate(Words& line) {
        const std::string name = std::format("gl_MultiTexCoord{}", line.count(0, 7));
        std::erase_if(constants_, [&](const VertexInput& old) { return old.name == name; });
        constants_.push_back(constant_input(name, read_floats(line, 4)));
    }

    bool bind_framebuffer(Words& line) {
        const bool only_draws = line.take("draw"), only_reads = line.take("read"), is_window = line.take("winsys");
        if (!is_window && !line.take("tex 2d"))
            return false;
        const ImageUnit& chosen = is_window ? window_ : textures_.unit(line.integer(), line.where);
        drawn_ = only_reads ? drawn_ : chosen;
        probed_ = only_draws ? probed_ : chosen;
        return line.is_empty();
    }

    // The window gets one only when a command needs it.
    ImageUnit depth() {
        const sim::Image image{.format = depth_format, .size = sections_.window};
        if (!std::exchange(has_depth_, true))
            job_.images.push_back(
                {depth_name, {job_.path}, filled_image(image, {std::bit_cast<uint32_t>(clear_depth_)})});
        return {.image = depth_name, .view = {image}};
    }

    void add_fill(const Words& line, const std::string& name, uint64_t offset, uint64_t bytes, std::string pattern) {
        auto spec = std::make_shared<FillSpec>();
        spec->buffer = name;
        spec->fill.offset = offset;
        spec->fill.bytes = bytes;
        spec->fill.pattern = std::move(pattern);
        job_.steps.push_back({.where = line.where, .action = std::move(spec)});
    }

    void clear(const Words& line) {
        const auto fill = [&](const ImageUnit& target, const Vector& value) {
            const sim::Image& image = target.view.image;
            add_fill(line, target.image, 0, image.level(0).end(),
                     encode_texel(image.format, std::bit_cast<sim::Element>(value)));
        };
        fill(drawn_, clear_colour_);
        if (has_depth_)
            fill(depth(), {clear_depth_});
    }

    void add_work(const Words& line, const std::vector<ShaderSpec>& shaders, std::shared_ptr<const Action> action) {
        if (shaders.empty())
            throw InputError(line.where, "the test has no shader for this command");
        count_bytes(line, uniforms_.size() * sizeof(UniformWords));
        for (const ShaderSpec& shader : shaders) {
            for (const compiler::GlslSource& source : shader.sources)
                count_bytes(line, source.text.size());
        }
        job_.steps.push_back({.where = line.where,
                              .shaders = shaders,
                              .uniform_words = uniforms_,
                              .units = textures_.units(),
                              .action = std::move(action)});
    }

    void add_draw(const Words& line, std::shared_ptr<DrawSpec> draw) {
        draw->colours = {scalar_node(drawn_.image)};
        draw->depth = drawn_.image == window_name ? draw->depth : Node();
        draw->inputs.append_range(constants_);
        for (const VertexInput& input : draw->inputs)
            count_bytes(line, input.bytes.size());
        add_work(line, sections_.graphics, std::move(draw));
    }

    void draw_rectangle(Words& line, uint32_t instances) {
        const bool is_in_pixels = line.take("ortho"), is_textured = line.take("tex");
        if (line.take("patch"))
            throw Skipped(line.where, "tessellation is not supported");
        Vector rectangle = read_floats(line, 4);
        for (size_t n = 0; is_in_pixels && n < rectangle.size(); ++n)
            rectangle[n] = float(2.0 * (rectangle[n] / float(sections_.window[n % 2])) - (n < 2 ? 1 : 0));
        auto draw = std::make_shared<DrawSpec>(draw_);
        draw->geometry = {sim::Topology::strip, {0, 1, 2, 3}, instances};
        for (const char* name : {"gl_Vertex", "piglit_vertex", "0", ""})
            draw->inputs.push_back({name, line.where, "", corners_of(rectangle), four_floats});
        const std::string coordinates = is_textured ? corners_of(read_floats(line, 4)) : "";
        for (const char* name : {"gl_MultiTexCoord0", "piglit_texcoord", "1"}) {
            if (is_textured)
                draw->inputs.push_back({name, line.where, "", coordinates, four_floats});
        }
        add_draw(line, std::move(draw));
    }

    void draw_arrays(Words& line) {
        constexpr std::array modes{"GL_TRIANGLES", "GL_TRIANGLE_STRIP", "GL_TRIANGLE_FAN", "GL_POINTS"};
        const bool is_instanced = line.take("instanced");
        const std::string_view name = line.word();
        const auto* mode = std::ranges::find(modes, name);
        if (mode == modes.end())
            throw Skipped(line.where, "drawing {} is not supported", name);
        auto draw = std::make_shared<DrawSpec>(draw_);
        draw->geometry.topology = sim::Topology(mode - modes.begin());
        draw->first = line.count(0, max_draw_vertices);
        draw->count = line.count(0, max_draw_vertices);
        draw->geometry.instances = is_instanced ? line.count(0, max_draw_vertices) : 1;
        draw->inputs = sections_.vertex_data;
        add_draw(line, std::move(draw));
    }

    void compute(Words& line) {
        if (line.take("group size"))
            throw Skipped(line.where, "a group size that the shader does not fix is not supported");
        auto dispatch = std::make_shared<DispatchSpec>();
        std::ranges::generate(dispatch->groups, [&] { return line.integer(); });
        add_work(line, sections_.compute, std::move(dispatch));
    }

    bool probe_colour(Words& line, bool is_relative) {
        const bool is_all = line.take("all"), is_rectangle = line.take("rect");
        const unsigned components = line.take("rgba") ? 4 : line.take("rgb") ? 3 : 0;
        if (components == 0 || line.take("int"))
            return false;
        const Extent& size = probed_.view.image.size;
        Vector area = is_all ? Vector{0, 0, float(size[0]), float(size[1])} : read_floats(line, is_rectangle ? 4 : 2);
        for (size_t n = 0; n < area.size() && !is_all; ++n) {
            area[n] *= is_relative ? float(size[n % 2]) : 1;
            if (!is_rectangle)
                area[n] = n >= 2 ? 1 : is_relative ? std::min(area[n], float(size[n] - 1)) : area[n];
        }
        expect_pixels(line, probed_, area, read_floats(line, components), components);
        return true;
    }

    void expect_pixels(const Words& line, const ImageUnit& target, const Vector& place, const Vector& colour,
                       unsigned components) {
        const auto whole = [&](size_t n) {
            return place[n] >= 0 && place[n] <= sim::max_image_side ? uint32_t(place[n]) : 1 << 20;
        };
        const PixelArea area{{whole(0), whole(1), 0}, {whole(2), whole(3), 1}, four_floats, components, tolerances_};
        if (!area.fits(target.view.image))
            throw InputError(line.where, "the probe reaches outside the framebuffer");
        job_.steps.back().expectations.push_back(
            {.name = target.image, .where = line.where, .contents = {bytes_of(colour)}, .pixels = area});
    }

    static std::string storage_name(uint32_t binding) { return std::format("ssbo{}", binding); }
    static std::string counters_name(uint32_t binding) { return std::format("{}{}", atomic_counters_name, binding); }

    void add_buffer(const Words& line, const std::string& name, uint32_t bytes, std::optional<uint32_t> binding = {}) {
        if (std::ranges::contains(job_.buffers, name, &BufferSpec::name))
            throw Skipped(line.where, "replacing a buffer is not supported");
        count_bytes(line, bytes);
        const Contents zeros{std::string(bytes, '\0'), NumberType{.bytes = uint8_t(bytes % 4 == 0 ? 4 : 1)}};
        job_.buffers.push_back(
            {.name = name, .where = line.where, .contents = zeros, .binding = binding, .is_storage = true});
    }

    void check_range(const Words& line, const std::string& name, uint64_t offset, size_t bytes) const {
        const auto buffer = std::ranges::find(job_.buffers, name, &BufferSpec::name);
        if (buffer == job_.buffers.end() || offset + bytes > std::get<Contents>(buffer->contents).bytes.size())
            throw InputError(line.where, "there is no buffer with a value at this place");
    }

    void upload(const Words& line, const std::string& name, uint64_t offset, const std::string& bytes) {
        check_range(line, name, offset, bytes.size());
        add_fill(line, name, offset, bytes.size(), bytes);
    }

    void expect_word(Words& line, const std::string& name, uint64_t offset, std::string_view type) {
        using enum NumberType::Kind;
        const NumberType number{type.starts_with('i')   ? signed_integer
                                : type.starts_with('u') ? unsigned_integer
                                                        : real,
                                uint8_t(is_wide_type(type) ? 8 : 4)};
        check_range(line, name, offset, number.bytes);
        if (!line.take("=="))
            throw Skipped(line.where, "only probes for equality are supported");

        job_.steps.back().expectations.push_back(
            {.name = name, .where = line.where, .contents = {read_bytes_of(line, type), number}, .start = offset});
    }

    Job& job_;
    const Sections& sections_;
    Textures textures_;
    ImageUnit window_, drawn_, probed_;
    bool has_depth_ = false;
    size_t total_bytes_ = 0;
    DrawSpec draw_ = [] {
        DrawSpec spec;
        spec.pipeline.clip_distances = 0;
        return spec;
    }();
    std::vector<VertexInput> constants_; // the colour first
    std::vector<UniformWords> uniforms_;
    uint32_t block_index_ = 0;
    Vector clear_colour_{};
    float clear_depth_ = 1;
    std::array<double, 4> tolerances_{0.01, 0.01, 0.01, 0.01};
};

}
}

namespace lanewise::driver {

Job read_shader_test(const std::string& path, const std::optional<Target>& /*target*/) {
    const std::string text = read_text(path);
    const shader_test::Sections sections = shader_test::read_sections(path, text);
    if (sections.commands.size() > shader_test::max_commands)
        throw InputError({path}, "a test may have at most {} commands", shader_test::max_commands);
    Job job{.path = path, .zeroes_uniforms = true, .has_spare_resources = true, .has_units = true, .api = Api::opengl};
    shader_test::Script script(job, sections);
    for (const shader_test::Words& line : sections.commands)
        script.follow(line);
    return job;
}

}
