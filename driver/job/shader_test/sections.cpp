#include "driver/job/shader_test/sections.hpp"

#include "isa/object/object_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lanewise::driver::shader_test {
namespace {

// These stand for what OpenGL does with no shader of a stage, and for the shader that piglit supplies.
constexpr const char* fixed_vertex_stage =
    "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; gl_FrontColor = gl_Color;\n"
    "    gl_TexCoord[0] = gl_MultiTexCoord0; gl_TexCoord[1] = gl_MultiTexCoord1; }\n";
constexpr const char* fixed_fragment_stage = "void main() { gl_FragColor = gl_Color; }\n";
constexpr const char* passthrough = "attribute vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }\n";

struct Section {
    Location where;
    std::string_view title;
    std::vector<std::string_view> lines;

    std::vector<Words> words() const {
        std::vector<Words> all;
        for (unsigned n = 0; n < lines.size(); ++n) {
            if (Words line(lines[n], {where.file, where.line + n + 1}); !line.is_empty())
                all.push_back(std::move(line));
        }
        return all;
    }
};

std::vector<Section> split_sections(const std::string& path, std::string_view text) {
    std::vector<Section> sections;
    for (unsigned number = 1; const std::string_view line : split_lines(text)) {
        if (line.starts_with('[') && !line.starts_with("[["))
            sections.push_back({{path, number}, line.substr(1, line.find(']') - 1)});
        else if (!sections.empty())
            sections.back().lines.push_back(line);
        ++number;
    }
    return sections;
}

struct Column {
    unsigned components = 1;
    std::string type; // of each, as the shader has it
};

// A heading is NAME/TYPE/COUNT or NAME/TYPE/GLSL_TYPE, and then perhaps /COLUMN.
Column read_heading(Words& line, VertexInput& input) {
    std::string heading(line.peek());
    std::ranges::replace(heading, '/', ' ');
    Words parts(heading, line.where);
    input = {std::string(parts.word()), line.where};
    const std::string_view type = parts.word(), shape = parts.word();
    if (type == "half")
        throw Skipped(line.where, "vertex data of the type {} is not supported", type);
    if (!parts.is_empty())
        input.name += std::format("[{}]", parts.word());
    const bool is_counted = shape.size() == 1, has_count = shape.back() >= '1' && shape.back() <= '4';
    const Column column{has_count ? unsigned(shape.back() - '0') : 1,
                        std::string(!is_counted                             ? shape
                                    : type == "float" || is_wide_type(type) ? type
                                                                            : "int")};
    if (is_wide_type(column.type))
        input.stride = 8 * column.components;
    else
        input.format = format_holding(column.type[0] != 'i' && column.type[0] != 'u' ? f32_type : u32_type,
                                      column.components, true);
    line.word();
    return column;
}

std::vector<VertexInput> read_vertex_data(std::vector<Words> lines) {
    std::vector<VertexInput> inputs;
    std::vector<Column> columns;
    while (!lines.empty() && !lines[0].is_empty())
        columns.push_back(read_heading(lines[0], inputs.emplace_back()));
    for (size_t row = 1; row < lines.size(); ++row) {
        for (size_t n = 0; n < columns.size(); ++n) {
            for (unsigned component = 0; component < columns[n].components; ++component)
                inputs[n].bytes += object::bytes_of(lines[row].number_of(columns[n].type));
        }
    }
    return inputs;
}

class SectionReader {
public:
    explicit SectionReader(const std::string& path) : path_(path) {}

    void add(const Section& section) {
        const std::string_view title = section.title;
        if (title == "require")
            std::ranges::for_each(section.words(), [&](Words line) { require(line); });
        else if (title == "vertex shader" || title == "fragment shader" || title == "compute shader")
            add_source(section, title[0] == 'v' ? Stage::vertex : title[0] == 'f' ? Stage::fragment : Stage::compute);
        else if (title == "vertex shader passthrough")
            supply(Stage::vertex, "(passthrough)", passthrough);
        else if (title == "vertex data")
            result_.vertex_data = read_vertex_data(section.words());
        else if (title == "test")
            result_.commands = section.words();
        else if (std::ranges::any_of(
                     std::array{"geometry", "tessellation", "program", "spirv", "specializations", "include"},
                     [&](const char* word) { return title.contains(word); }))
            throw Skipped(section.where, "a [{}] section is not supported", title);
        else
            throw InputError(section.where, "unknown section [{}]", title);
    }

    Sections finish() {
        const auto has = [&](Stage stage) { return !sources_[size_t(stage)].empty(); };
        if (has(Stage::vertex) || has(Stage::fragment)) {
            if (!has(Stage::vertex))
                supply(Stage::vertex, "(fixed function)", fixed_vertex_stage);
            if (!has(Stage::fragment))
                supply(Stage::fragment, "(fixed function)", fixed_fragment_stage);
            result_.graphics = {shader_of(Stage::vertex), shader_of(Stage::fragment)};
        }
        if (has(Stage::compute))
            result_.compute = {shader_of(Stage::compute)};
        if (result_.graphics.empty() && result_.compute.empty())
            throw InputError({path_}, "the test has no shader");
        return std::move(result_);
    }

private:
    // Whether an extension is there shows when a shader asks for it.
    void require(Words& line) {
        if (line.take("GLSL")) {
            const bool is_es = line.take("ES");
            line.word();
            const long version = std::lround(100 * line.real());
            version_ = std::format("#version {}{}", version, is_es && version != 100 ? " es" : "");
            may_name_profile_ = !is_es && version >= 150;
        } else if (line.take("GL COMPAT")) {
            is_compatible_ = true;
        } else if (line.take("SIZE")) {
            result_.window = {line.count(1, sim::max_image_side), line.count(1, sim::max_image_side), 1};
        } else if (line.take("SSO ENABLED") || line.take("SPIRV ONLY")) {
            throw Skipped(line.where, "separate shader objects and OpenGL's SPIR-V are not supported");
        }
    }

    // The version takes the place of the section's title.
    void add_source(const Section& section, Stage stage) {
        std::string text = join(section.lines, "\n") + "\n";
        for (const char* state : {"gl_Light", "gl_Fog.", "Material.", "gl_Point.", "gl_ClipPlane[", "gl_Texture",
                                  "MatrixInverse", "MatrixTranspose"}) {
            if (text.contains(state))
                throw Skipped(section.where, "OpenGL's old state for {} is not supported", state);
        }
        const bool needs_version = !text.contains("#version") && !version_.empty();
        if (needs_version)
            text.insert(0, version_ + (is_compatible_ && may_name_profile_ ? " compatibility\n" : "\n"));
        sources_[size_t(stage)].push_back({path_, std::move(text), section.where.line - (needs_version ? 1 : 0)});
    }

    void supply(Stage stage, const char* name, const char* text) { sources_[size_t(stage)].push_back({name, text}); }

    ShaderSpec shader_of(Stage stage) {
        ShaderSpec shader{.where = {path_}, .path = path_, .sources = std::move(sources_[size_t(stage)])};
        shader.frontend.stage = stage;
        shader.frontend.api = Api::opengl;
        return shader;
    }

    const std::string& path_;
    Sections result_;
    std::array<std::vector<compiler::GlslSource>, 3> sources_;
    std::string version_;
    bool may_name_profile_ = false;
    bool is_compatible_ = false;
};

}

Sections read_sections(const std::string& path, std::string_view text) {
    SectionReader reader(path);
    for (const Section& section : split_sections(path, text))
        reader.add(section);
    return reader.finish();
}

}
