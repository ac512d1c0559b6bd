#include "gui/kit/bitmap.hpp"

#include "gui/kit/imgui_versions.hpp"

#include <SDL_opengl.h>

namespace lanewise::gui {

Bitmap::~Bitmap() { glDeleteTextures(1, &texture_); }

void Bitmap::set(std::span<const Colour> pixels, size_t width) {
    height_ = width == 0 ? 0 : pixels.size() / width;
    if (texture_ == 0)
        glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, GLsizei(width), GLsizei(height_), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
}

void Bitmap::draw_rows(Box box, size_t first, size_t count) const {
    if (height_ != 0)
        ImGui::GetWindowDrawList()->AddImage(texture_id(texture_), {box.x, box.y}, {box.right(), box.bottom()},
                                             {0, float(first) / float(height_)},
                                             {1, float(first + count) / float(height_)});
}

}
