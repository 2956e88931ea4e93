#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "trihit/status.h"

namespace trihit::formats {

// A buffered reader of a file, a pipe or memory. A failed read looks like the end of the input, so
// check status() there.
class Input {
 public:
  // Writes into a buffer of at least 4 bytes. Returns the number written, which is 0 at the end.
  using Source = std::function<StatusOr<size_t>(std::span<char>)>;

  explicit Input(Source source, uint64_t size = 0) : source_(std::move(source)), size_(size) {}

  // Called whenever a read is about to block, as on a pipe. If it fails, so does the input.
  using BeforeWaiting = std::function<Status()>;

  static StatusOr<Input> Open(const std::filesystem::path& path, BeforeWaiting notify = {});
  // Leaves `descriptor` open.
  static Input FromDescriptor(int descriptor, BeforeWaiting notify = {});
  // `bytes` must outlive the input.
  static Input FromMemory(std::string_view bytes);

  void OnProgress(std::function<void(uint64_t read, uint64_t size)> report) {
    on_progress_ = std::move(report);
  }

  // The bytes that have been read and not yet skipped. They are valid until the next read.
  std::string_view window() const { return {buffer_.data() + begin_, end_ - begin_}; }

  // Extends the window by one read. Returns false at the end.
  bool ReadMore();

  // Returns the next `count` bytes, or all that are left, without skipping them.
  std::string_view Peek(size_t count) {
    while (end_ - begin_ < count && ReadMore()) {
    }
    return window().substr(0, count);
  }

  // `count` is at most the window's size.
  void Skip(size_t count) { begin_ += count; }

  uint64_t position() const { return read_ - (end_ - begin_); }
  // The size in bytes, or 0 if it is unknown.
  uint64_t size() const { return size_; }
  const Status& status() const { return status_; }

 private:
  Source source_;
  std::shared_ptr<void> closer_;
  std::function<void(uint64_t, uint64_t)> on_progress_;
  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t read_ = 0;
  uint64_t size_;
  bool ended_ = false;
  Status status_;
};

}  // namespace trihit::formats
