#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <array>
#include <filesystem>

namespace lanewise::test {

TEST_CASE("text reads the same however it was saved") {
    const ScratchFolder scratch;
    for (const char* saved : {"a\nb\n", "a\r\nb\r\n", "a\rb\r", "\357\273\277a\r\nb\n"})
        CHECK(read_text(scratch.write("file", saved)) == "a\nb\n");
}

TEST_CASE("an unusable file is refused with the cause") {
    const ScratchFolder scratch;
    const std::string wide = scratch.write("wide", std::string("\xff\xfe#\0", 4));
    CHECK(contains(input_error_of([&] { read_text(wide); }).what(), "UTF-16"));
    CHECK(contains(input_error_of([&] { read_text(scratch.path("absent")); }).what(), "No such file"));
    CHECK(contains(input_error_of([&] { read_text(scratch.path("")); }).what(), "directory"));
    CHECK(contains(input_error_of([&] { read_bytes(wide, 3); }).what(), "limit"));
    CHECK(contains(input_error_of([&] { write_file(scratch.path("no/folder"), "x"); }).what(), "cannot write"));
}

TEST_CASE("writing through a link keeps the link") {
    const ScratchFolder scratch;
    std::filesystem::create_symlink(scratch.write("target", "old"), scratch.path("link"));
    write_file(scratch.path("link"), "new");
    CHECK(read_bytes(scratch.path("target")) == "new");
}

TEST_CASE("a message shows its line and column") {
    const ScratchFolder scratch;
    const std::string path = scratch.write("a.s", "one\n\ttwo\n");
    CHECK(render(InputError({path, 2, 2}, "bad {}", "word")) ==
          path + ":2:2: error: bad word\n    2 |  two\n      |  ^\n");
}

TEST_CASE("a message points out what cannot be seen, and cannot drive the terminal") {
    const ScratchFolder scratch;
    const std::string message = render(InputError({scratch.write("a.s", "a\u00a0b\n"), 1}, "bad '\033[2J'"));
    CHECK(contains(message, "no-break space"));
    CHECK(contains(message, "bad ' [2J'"));
}

TEST_CASE("the nearest name takes the fewest edits") {
    const std::array<std::string_view, 3> known{"groups", "group_size", "buffers"};
    CHECK(nearest_name("groupsize", known) == "group_size");
    CHECK(nearest_name("BUFER", known) == "buffers");
}

}
