#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trihit::formats {

// The numbers of a line as a program prints vectors, such as X=1 Y=2 Z=3 or Vector3(1, 2, 3). Each
// gets a name that a header could have given it.
struct PrintedRow {
  // `corners` is the number of vectors that the line should have. A line that says nothing of its
  // vectors takes the `roles` of its `header`.
  void Parse(std::string_view line, size_t corners, std::span<const std::string> header = {});

  // Whether a line is a comment. An id such as #7 starts none.
  static bool IsCommentedOut(std::string_view line);

  std::vector<std::string> names;
  std::vector<std::string> numbers;
  size_t vectors = 0;
  // The words that say what a vector is, such as "start" and "velocity".
  std::vector<std::string> roles;
  // The words that are not part of a vector.
  std::string rest;
};

}  // namespace trihit::formats
