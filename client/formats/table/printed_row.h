#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trihit::formats {

// The numbers of a line as a program prints vectors, such as X=1 Y=2 Z=3 or Vector3(1, 2, 3). Each
// gets a name that a header could have given it.
struct PrintedRow {
  // `corners` is the number of vectors that the line should have.
  void Parse(std::string_view line, size_t corners);

  std::vector<std::string> names;
  std::vector<std::string> numbers;
  size_t vectors = 0;
  // The words that are not part of a vector.
  std::string rest;
};

}  // namespace trihit::formats
