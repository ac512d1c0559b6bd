#pragma once

#include "driver/course/markdown.hpp"
#include "gui/kit/draw.hpp"

#include <span>

// A lesson's text, in which code and emphasis have fonts of their own.
namespace lanewise::gui {

float height_of_spans(std::span<const course::Span> spans, float width);
void draw_spans(Box box, std::span<const course::Span> spans); // wrapped at the box's width

// Takes its room from the top of the column.
void draw_passage(Box& column, const course::Passage& passage);

}
