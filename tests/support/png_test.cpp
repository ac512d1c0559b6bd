#include "support/files.hpp"
#include "support/png.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

TEST_CASE("a picture comes back from a PNG file as it was written") {
    const ScratchFolder folder;
    Picture picture{3, 2};
    for (int byte = 0; byte < 24; ++byte)
        picture.rgba += char(byte * 11);
    write_png(folder.path("a b.png"), picture);
    CHECK(read_png(folder.path("a b.png")) == picture);
}

TEST_CASE("what is not a whole PNG file is refused") {
    const ScratchFolder folder;
    const auto cause = [&](std::string_view bytes) {
        return std::string(input_error_of([&] { read_png(folder.write("bad.png", bytes)); }).what());
    };
    write_png(folder.path("good.png"), {1, 1, "rgba"});
    std::string good = read_bytes(folder.path("good.png"));
    CHECK(contains(cause("GIF89a"), "not a PNG"));
    CHECK(contains(cause(good.substr(0, 40)), "cut short"));
    good[17] = 1; // the second byte of the big-endian width
    CHECK(contains(cause(good), "damaged"));
    good.replace(29, 4, "\x84\xb0\x88\xe6", 4); // the header's checksum
    CHECK(contains(cause(good), "not 65537 x 1"));
}

}
