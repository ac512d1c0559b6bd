#pragma once

#include <string>

// Most changes to single bytes are refused at once. These change whole numbers, names, lines and words instead, often
// to those of another input.
namespace lanewise::fuzz {

void mutate_text(std::string& text, std::string_view other, unsigned seed);
void mutate_words(std::string& bytes, std::string_view other, unsigned seed);

}
