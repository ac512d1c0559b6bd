#include "gui/start_screen.hpp"

#include "gui/commands.hpp"
#include "gui/parts/syntax.hpp"
#include "support/installation.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

constexpr std::string_view workloads[] = {"mandelbrot", "matmul", "reduce", "bitonic", "histogram", "median", "nbody"};
constexpr std::string_view pictures[] = {"cutout", "mesh", "mips", "march"};

void draw_card(State& state, Box card, const course::Course::Entry& lesson, uint32_t index) {
    const Touch mouse = touch(card);
    fill(card, mouse.hovers ? theme().header : theme().panel, px(8));
    outline(card, mouse.hovers || index == 0 ? theme().accent : theme().border, px(8));
    const Clip clip(card.inset(0, px(4)));
    text(card.cut_left(px(58)), std::to_string(index + 1), {line_colour(index + 8), Font::title, Align::centre});
    card.cut_right(px(8));
    Box column = card.centred(card.w, std::min(card.h - px(8), px(22) + height_of_paragraph(lesson.summary, card.w)));
    text(column.cut_top(px(22)), lesson.title, {theme().text, Font::bold});
    paragraph(column, lesson.summary, {theme().muted});
    if (mouse.clicks)
        state.open(lesson.path);
}

void draw_lessons(State& state, Box& page) {
    const course::Course& course = state.course;
    const float gap = px(10);
    const uint32_t columns = page.w > px(1100) ? 4 : 3;
    text(page.cut_top(px(28)), course.title, {theme().text, Font::bold});
    Box row;
    for (uint32_t index = 0; index < course.lessons.size(); ++index) {
        if (index % columns == 0)
            row = page.cut_top(px(78) + gap).cut_top(px(78));
        draw_card(state, row.cut_left(std::floor((page.w + gap) / float(columns) - gap)), course.lessons[index], index);
        row.cut_left(gap);
    }
}

// The one idea that everything else builds on.
void draw_divergence(Box box) {
    constexpr unsigned lanes = 16;
    constexpr std::pair<std::string_view, unsigned> lines[] = {
        {"if (lane < 6)", 0xffff}, {"    x = a;", 0x003f}, {"else x = b;", 0xffc0}, {"store(x);", 0xffff}};
    fill(box, theme().panel, px(8));
    box = box.inset(px(18), px(12));
    text(box.cut_bottom(px(20)), "All lanes share each instruction. A mask says which it changes.", {theme().muted});
    for (uint32_t index = 0; index < std::size(lines); ++index) {
        Box row = box.cut_top(px(22));
        draw_code(row.cut_left(px(112)), lines[index].first, Language::shader);
        const float pitch = std::floor(row.w / lanes);
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const bool is_on = (lines[index].second >> lane & 1) != 0;
            const Box cell = row.cut_left(pitch).inset(1, px(2));
            fill(cell, is_on ? line_colour(index + 8) : theme().inactive_lane, px(3));
            glyphs(cell, is_on ? "1" : "0",
                   {is_on ? legible_on(line_colour(index + 8)) : theme().faint, Font::small, Align::centre});
        }
    }
}

void draw_welcome(State& state, Box box) {
    if (box.w > px(840))
        draw_divergence(box.cut_right(px(440)));
    text(box.cut_top(px(44)), "Lanewise", {theme().text, Font::title});
    text(box.cut_top(px(24)), "Step through a shader on an AMD GPU, forwards and backwards.", {theme().muted});
    box.cut_top(px(18));
    Box row = box.cut_top(px(32));
    if (button(row.cut_left(px(180)), "Open a job or a shader…", Emphasis::primary))
        command("open").run(state);
    row.cut_left(px(12));
    text(row, state.status.is_busy ? "Compiling…" : "or drop one on this window", {theme().muted});
}

// `path` has a place for a sample's name.
void draw_samples(State& state, Box& row, std::string_view title, std::span<const std::string_view> names,
                  std::format_string<const std::string_view&> path) {
    put(row, title, {theme().text, Font::bold}, px(14));
    for (const std::string_view& name : names) {
        if (button_width(name) <= row.w && button(row.cut_left(button_width(name)), name))
            state.open(data_path(std::format(path, name)));
        row.cut_left(px(6));
    }
    row.cut_left(px(18));
}

}

void draw_start_screen(State& state, Box box, Scroller& scroller) {
    set_caption_panel("start");
    scroller.column(box, [&](Box& page) {
        page = page.inset(std::max(px(10), std::floor((page.w - px(1220)) / 2)), 0);
        page.cut_top(std::max(px(12), std::floor((box.h - px(630)) / 2)));
        draw_welcome(state, page.cut_top(px(136)));
        page.cut_top(px(12));
        draw_lessons(state, page);
        page.cut_top(px(6));
        Box row = page.cut_top(px(26));
        draw_samples(state, row, "Workloads", workloads, "samples/workloads/{}/glsl.yaml");
        draw_samples(state, row, "Pictures", pictures, "samples/pictures/{}.yaml");
        page.cut_top(px(12));
    });
}

}
