#include "client/formats/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "proto/base/errors.h"

namespace trihit::formats {
namespace {

// This is large enough to make system calls rare, and small enough to stay in the CPU's cache.
constexpr size_t kReadBytes = size_t{64} << 10;

Status ReadFailure(int error) {
  const StatusCode code = error == ENOENT   ? StatusCode::kNotFound
                          : error == EACCES ? StatusCode::kPermissionDenied
                                            : StatusCode::kInvalidArgument;
  return MakeError(code, "cannot be read: {}", std::generic_category().message(error));
}

bool AwaitData(int descriptor, int timeout_ms) {
  pollfd watched = {.fd = descriptor, .events = POLLIN};
  return poll(&watched, 1, timeout_ms) > 0;
}

StatusOr<size_t> ReadSome(int descriptor, std::span<char> buffer) {
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR && errno != EAGAIN) return ReadFailure(errno);
    AwaitData(descriptor, -1);
  }
}

uint64_t FileSize(int descriptor) {
  struct stat facts = {};
  return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
}

}  // namespace

StatusOr<Input> Input::Open(const std::filesystem::path& path, BeforeWaiting notify) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return ReadFailure(errno);
  Input input = FromDescriptor(descriptor, std::move(notify));
  input.closer_ = {nullptr, [descriptor](void*) { close(descriptor); }};
  return input;
}

Input Input::FromDescriptor(int descriptor, BeforeWaiting notify) {
  return Input(
      [descriptor, notify = std::move(notify)](std::span<char> into) -> StatusOr<size_t> {
        if (notify && !AwaitData(descriptor, 0)) TRIHIT_RETURN_IF_ERROR(notify());
        return ReadSome(descriptor, into);
      },
      FileSize(descriptor));
}

Input Input::FromMemory(std::string_view bytes) {
  return Input(
      [bytes](std::span<char> into) mutable -> StatusOr<size_t> {
        const size_t count = bytes.copy(into.data(), into.size());
        bytes.remove_prefix(count);
        return count;
      },
      bytes.size());
}

bool Input::ReadMore() {
  if (ended_) return false;
  if (begin_ > 0) {
    std::copy(buffer_.begin() + begin_, buffer_.begin() + end_, buffer_.begin());
    end_ -= std::exchange(begin_, 0);
  }
  if (buffer_.size() < end_ + kReadBytes) buffer_.resize(end_ + kReadBytes);
  const StatusOr<size_t> count = source_(std::span(buffer_).subspan(end_));
  status_ = count.status();
  ended_ = !count.ok() || *count == 0;
  if (ended_) return false;
  end_ += *count;
  read_ += *count;
  if (on_progress_) on_progress_(read_, size_);
  return true;
}

}  // namespace trihit::formats
