#pragma once

#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit::cli {

// Writes to standard output. After a failed write it drops the rest.
class Output {
 public:
  void Write(std::string_view text);
  void Flush();

  // Whether there is any use in writing more.
  bool open() const { return error_ == 0; }

  // A reader that has seen enough, as `head` does, is not a failure.
  Status status() const;

 private:
  std::string buffer_;
  int error_ = 0;
};

}  // namespace trihit::cli
