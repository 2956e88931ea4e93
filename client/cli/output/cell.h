// One value of the output, and how each format writes it so that text stays text.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace trihit::cli {

// Text that is already in the output's format.
struct Verbatim {
  std::string_view text;
};

// The first alternative is "no value".
using Cell = std::variant<std::monostate, std::string_view, int64_t, float, bool, Verbatim>;

// A float gets the shortest digits that read back as the same float.
void AppendPlain(const Cell& cell, std::string& line);
void AppendCsv(const Cell& cell, std::string& line);
void AppendJson(const Cell& cell, std::string& line);

}  // namespace trihit::cli
