#include "bench/llvmpipe/llvmpipe.hpp"

#include "compiler/frontend/source/shadertoy.hpp"
#include "driver/graphics/draw.hpp"
#include "driver/graphics/formats.hpp"
#include "driver/graphics/pixels.hpp"
#include "support/files.hpp"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <cstring>

namespace lanewise::bench {
namespace {

using namespace driver;

constexpr const char* covering_shader = R"(#version 330 core
void main() { gl_Position = vec4(4 * (gl_VertexID % 2) - 1, 4 * (gl_VertexID / 2) - 1, 0, 1); })";

void require(bool has_worked, std::string_view what) {
    if (!has_worked)
        throw InputError({}, "llvmpipe cannot {}", what);
}

void start_opengl(Llvmpipe::Filtering filtering) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NUM_THREADS", "0", 1);
    if (filtering == Llvmpipe::Filtering::precise)
        setenv("GALLIVM_PERF", "no_aos_sampling", 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API), "be started through EGL");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    static EGLContext context = eglCreateContext(display, nullptr, nullptr, version);
    require(eglMakeCurrent(display, nullptr, nullptr, context), "give an OpenGL 4.5 context");
    for (const GLenum feature :
         {GL_FRAMEBUFFER_SRGB, GL_PROGRAM_POINT_SIZE, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_PRIMITIVE_RESTART_FIXED_INDEX})
        glEnable(feature);
}

void set_enabled(GLenum feature, bool is_on) { is_on ? glEnable(feature) : glDisable(feature); }

struct Format {
    GLenum internal, layout, type;
};

// Images of one float are taken to be depths.
Format format_of(const sim::Image& image) {
    const std::map<std::string, Format> formats{{"rgba8", {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}},
                                                {"srgba8", {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE}},
                                                {"rgba16f", {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}},
                                                {"rgba32f", {GL_RGBA32F, GL_RGBA, GL_FLOAT}},
                                                {"r32ui", {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT}},
                                                {"r32f", {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}}};
    return formats.at(name_of(image.format));
}

GLuint make_texture(const sim::Image& image, std::string_view bytes) {
    constexpr GLenum targets[][2] = {{GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY},
                                     {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY},
                                     {GL_TEXTURE_3D},
                                     {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY}};
    const GLenum target = targets[size_t(image.dimension)][image.is_array];
    const auto [internal, layout, type] = format_of(image);
    const unsigned axes = image.axes() + image.is_array, levels = image.last_level + 1;
    GLuint texture = 0;
    glCreateTextures(target, 1, &texture);
    if (const auto [x, y, z] = image.size; axes == 1)
        glTextureStorage1D(texture, levels, internal, x);
    else if (axes == 2)
        glTextureStorage2D(texture, levels, internal, x, image.axes() == 1 ? z : y);
    else
        glTextureStorage3D(texture, levels, internal, x, y, z);
    for (unsigned number = 0; number < levels; ++number) {
        const sim::Image::Level level = image.level(number);
        if (const auto [x, y, z] = level.size; axes == 1)
            glTextureSubImage1D(texture, number, 0, x, layout, type, &bytes[level.offset]);
        else if (axes == 2 && target != GL_TEXTURE_CUBE_MAP)
            glTextureSubImage2D(texture, number, 0, 0, x, y * z, layout, type, &bytes[level.offset]);
        else
            glTextureSubImage3D(texture, number, 0, 0, 0, x, y, z, layout, type, &bytes[level.offset]);
    }
    return texture;
}

void set_sampler(GLuint texture, const sim::Sampler& sampler, bool compares) {
    constexpr GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRROR_CLAMP_TO_EDGE, 0,
                               0,         GL_CLAMP_TO_BORDER};
    constexpr GLint filters[][2] = {{GL_NEAREST, GL_LINEAR},
                                    {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
                                    {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};
    for (size_t axis = 0; const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTextureParameteri(texture, name, wraps[size_t(sampler.wrap[axis++])]);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filters[0][size_t(sampler.magnify) - 1]);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                        filters[size_t(sampler.between_levels)][size_t(sampler.minify) - 1]);
    glTextureParameteri(texture, GL_TEXTURE_COMPARE_MODE, compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glTextureParameteri(texture, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + GLint(sampler.comparison));
    glTextureParameterf(texture, GL_TEXTURE_LOD_BIAS, float(sampler.bias) / 256);
    glTextureParameterf(texture, GL_TEXTURE_MIN_LOD, float(sampler.min_level) / 256);
    glTextureParameterf(texture, GL_TEXTURE_MAX_LOD, float(sampler.max_level) / 256);
    const float grey = sampler.border == sim::Sampler::Border::white ? 1 : 0;
    const float border[] = {grey, grey, grey, sampler.border == sim::Sampler::Border::transparent ? 0.0F : 1.0F};
    glTextureParameterfv(texture, GL_TEXTURE_BORDER_COLOR, border);
}

GLuint link(const Step& step, const Draw& draw) {
    const GLuint program = glCreateProgram();
    const auto attach = [&](GLenum stage, std::string text) {
        if (compiler::is_shadertoy(text))
            text = std::format("#version 330\n{}{}\n{}", compiler::declare_shadertoy_inputs({}), text,
                               compiler::shadertoy_main);
        const GLuint shader = glCreateShader(stage);
        const char* start = text.c_str();
        glShaderSource(shader, 1, &start, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    };
    attach(GL_VERTEX_SHADER, draw.shader_of(Stage::vertex) ? read_text(step.shaders[0].path) : covering_shader);
    attach(GL_FRAGMENT_SHADER, read_text(step.shaders.back().path));
    glLinkProgram(program);
    glUseProgram(program);
    require(glGetError() == GL_NO_ERROR, "compile " + step.shaders.back().path);
    return program;
}

void append_numbers(const Node& node, std::vector<float>& numbers) {
    for (const Node& item : node.list)
        append_numbers(item, numbers);
    if (node.is_scalar())
        numbers.push_back(float(read_real(node)));
}

void set_uniform(GLuint program, const std::string& name, const std::vector<float>& numbers) {
    const GLint place = glGetUniformLocation(program, name.c_str());
    if (numbers.size() == 16)
        return glUniformMatrix4fv(place, 1, GL_FALSE, numbers.data());
    std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}.at(numbers.size() - 1)(place, 1, numbers.data());
}

void set_blend(const std::optional<sim::Blend>& blend) {
    constexpr GLenum factors[] = {GL_ZERO,      GL_ONE,
                                  GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                  GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                  GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                  GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA};
    constexpr GLenum operations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    set_enabled(GL_BLEND, blend.has_value());
    const auto [colour, alpha] = blend.value_or(sim::Blend{});
    glBlendFuncSeparate(factors[size_t(colour.source)], factors[size_t(colour.target)], factors[size_t(alpha.source)],
                        factors[size_t(alpha.target)]);
    glBlendEquationSeparate(operations[size_t(colour.operation)], operations[size_t(alpha.operation)]);
}

void set_state(const sim::Pipeline& pipeline, bool has_clip_distance) {
    for (const auto& [set, area] : {std::pair(&glViewport, pipeline.viewport), {glScissor, pipeline.scissor}})
        set(area.left, area.first_row, area.right - area.left, area.end_row - area.first_row);
    glEnable(GL_SCISSOR_TEST);
    set_enabled(GL_CULL_FACE, pipeline.cull != sim::Pipeline::Cull::none);
    glCullFace(pipeline.cull == sim::Pipeline::Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(pipeline.front_is_clockwise ? GL_CW : GL_CCW);
    glProvokingVertex(pipeline.last_vertex_provokes ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
    set_enabled(GL_CLIP_DISTANCE0, has_clip_distance);
    set_enabled(GL_DEPTH_TEST, pipeline.depth.has_value());
    glDepthFunc(GL_NEVER + GLenum(pipeline.depth_test));
    glDepthMask(pipeline.writes_depth);
    set_blend(pipeline.blend);
}

// The targets must be bound.
void clear_targets(const Draw& draw) {
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    for (const Fill& fill : draw.clears) {
        const auto clear_if_filled = [&](const sim::Image& image, GLenum kind, GLint index) {
            if (image.address != fill.address)
                return;
            const sim::Element value = read_element(image.format, fill.pattern.data());
            if (image.format.is_integer())
                glClearBufferuiv(kind, index, value.data());
            else
                glClearBufferfv(kind, index, std::bit_cast<std::array<float, 4>>(value).data());
        };
        for (GLint index = 0; const sim::ColourTarget& target : draw.pipeline.colours)
            clear_if_filled(target.image, GL_COLOR, index++);
        if (draw.pipeline.depth)
            clear_if_filled(*draw.pipeline.depth, GL_DEPTH, 0);
    }
}

}

class Llvmpipe::Replay {
public:
    explicit Replay(const PreparedJob& job) : job_(job) {
        for (const Buffer& buffer : job.buffers) {
            const std::string_view bytes = job.memory.view(buffer.address);
            GLuint& name = names_[buffer.address];
            if (buffer.image) {
                name = make_texture(*buffer.image, bytes);
            } else {
                glCreateBuffers(1, &name);
                glNamedBufferData(name, GLsizeiptr(bytes.size()), bytes.data(), GL_STATIC_DRAW);
            }
        }
        for (size_t index = 0; index < job.steps.size(); ++index) {
            const Step& step = job.job.steps[index];
            const auto& draw = dynamic_cast<const Draw&>(*job.steps[index].command);
            const bool has_clip_distance = read_text(step.shaders[0].path).contains("gl_ClipDistance");
            steps.push_back({step, draw, link(step, draw), make_framebuffer(draw), has_clip_distance});
        }
    }

    struct Linked {
        const Step& step;
        const Draw& draw;
        GLuint program;
        GLuint framebuffer;
        bool has_clip_distance;
    };

    std::vector<Linked> steps;

    void run(const Linked& linked) {
        const Draw& draw = linked.draw;
        const GLuint program = linked.program;
        const auto& spec = dynamic_cast<const DrawSpec&>(*linked.step.action);
        glUseProgram(program);
        set_uniforms(program, linked.step, draw);
        glBindFramebuffer(GL_FRAMEBUFFER, linked.framebuffer);
        clear_targets(draw);
        set_state(draw.pipeline, linked.has_clip_distance);
        GLuint inputs = 0;
        glGenVertexArrays(1, &inputs);
        glBindVertexArray(inputs);
        const Draw::Shader* vertex = draw.shader_of(Stage::vertex);
        for (const Varying& input : vertex ? vertex->program->interface->inputs : std::vector<Varying>())
            set_input(glGetAttribLocation(program, input.name.c_str()), input, spec);
        const GLenum mode =
            std::array{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_POINTS}[size_t(spec.geometry.topology)];
        if (draw.indices) {
            glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names_.at(draw.indices->address));
            glDrawElementsInstanced(mode, draw.count,
                                    draw.indices->type.bytes == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, nullptr,
                                    spec.geometry.instances);
        } else {
            glDrawArraysInstanced(mode, draw.first, vertex ? draw.count : 3, spec.geometry.instances);
        }
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        require(glGetError() == GL_NO_ERROR, "draw " + job_.job.path);
    }

    sim::Memory read_back() const {
        sim::Memory memory = job_.memory;
        for (const Buffer& buffer : job_.buffers) {
            if (buffer.image && buffer.written)
                glGetTextureImage(names_.at(buffer.address), 0, format_of(*buffer.image).layout,
                                  format_of(*buffer.image).type, GLsizei(buffer.size),
                                  memory.bytes(buffer.address).data());
        }
        return memory;
    }

private:
    void set_uniforms(GLuint program, const Step& step, const Draw& draw) const {
        const auto width = float(draw.pipeline.scissor.right), height = float(draw.pipeline.scissor.end_row);
        set_uniform(program, "iResolution", {width, height, 1});
        set_uniform(program, "resolution", {width, height});
        for (const Node::Entry& uniform : step.uniforms) {
            std::vector<float> numbers;
            append_numbers(uniform.value, numbers);
            set_uniform(program, uniform.name(), numbers);
        }
        for (GLint unit = 0; const Buffer& buffer : job_.buffers) {
            const GLint place = buffer.image ? glGetUniformLocation(program, buffer.name.c_str()) : -1;
            if (place < 0)
                continue;
            const GLuint texture = names_.at(buffer.address);
            set_sampler(texture, job_.samplers.at(buffer.name), buffer.image->format == depth_format);
            glBindTextureUnit(unit, texture);
            if (buffer.image->format.is_integer())
                glBindImageTexture(unit, texture, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
            glUniform1i(place, unit++);
        }
    }

    GLuint make_framebuffer(const Draw& draw) const {
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        std::vector<GLenum> places;
        for (const sim::ColourTarget& target : draw.pipeline.colours)
            glFramebufferTexture(GL_FRAMEBUFFER, places.emplace_back(GL_COLOR_ATTACHMENT0 + places.size()),
                                 names_.at(target.image.address), 0);
        glDrawBuffers(GLsizei(places.size()), places.data());
        if (draw.pipeline.depth)
            glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, names_.at(draw.pipeline.depth->address), 0);
        return framebuffer;
    }

    void set_input(GLint place, const Varying& input, const DrawSpec& spec) const {
        const auto found = std::ranges::find(spec.inputs, input.name, &VertexInput::name);
        const VertexInput given = found != spec.inputs.end() ? *found : VertexInput{.buffer = input.name};
        const Buffer& buffer = job_.buffer(given.buffer);
        const uint32_t bytes = buffer.type->bytes;
        glEnableVertexAttribArray(place);
        glVertexAttribFormat(place, input.components, bytes == 1 ? GL_UNSIGNED_BYTE : GL_FLOAT, GL_TRUE, 0);
        glBindVertexBuffer(place, names_.at(buffer.address), given.offset,
                           given.stride.value_or(bytes * input.components));
        glVertexBindingDivisor(place, input.per_instance);
    }

    const PreparedJob& job_;
    std::map<uint64_t, GLuint> names_; // of the textures and buffers, by address
};

Llvmpipe::Llvmpipe(const PreparedJob& job, Filtering filtering) {
    start_opengl(filtering);
    replay_ = std::make_unique<Replay>(job);
}

Llvmpipe::~Llvmpipe() = default;

std::string Llvmpipe::description() const {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return std::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

void Llvmpipe::draw() {
    for (const Replay::Linked& step : replay_->steps)
        replay_->run(step);
    glFinish();
}

sim::Memory Llvmpipe::read_back() const { return replay_->read_back(); }

std::vector<Failure> compare_images(const PreparedJob& job, const sim::Memory& ours, const sim::Memory& theirs,
                                    double tolerance) {
    std::vector<Failure> failures;
    for (const Buffer& buffer : job.buffers) {
        if (!buffer.image || !buffer.written)
            continue;
        const sim::Image& image = *buffer.image;
        const PixelArea area{{},
                             image.size,
                             image.format,
                             image.format.components(),
                             {tolerance, tolerance, tolerance, tolerance},
                             uint64_t{image.size[0]} * image.size[1] / 100};
        const Expectation expected{
            .name = buffer.name, .contents = {std::string(theirs.view(buffer.address))}, .pixels = area};
        if (const std::optional<Failure> failure = compare_pixels(expected, image, ours.view(buffer.address)))
            failures.push_back(*failure);
    }
    return failures;
}

}
