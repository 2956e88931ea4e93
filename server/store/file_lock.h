#pragma once

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "trihit/status.h"

namespace trihit {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (valid()) close(number_);
  }

  bool valid() const { return number_ >= 0; }
  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Creates the file if need be, and locks it until the descriptor closes or the process dies. Fails
// with kAlreadyExists if it is locked.
StatusOr<Descriptor> LockFile(const std::filesystem::path& path);

}  // namespace trihit
