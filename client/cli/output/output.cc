#include "client/cli/output/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "proto/base/errors.h"

namespace trihit::cli {

void Output::Write(std::string_view text) {
  constexpr size_t kBufferBytes = size_t{64} << 10;
  buffer_ += text;
  if (buffer_.size() >= kBufferBytes) Flush();
}

void Output::Flush() {
  for (std::string_view rest = buffer_; !rest.empty() && open();) {
    if (const ssize_t written = write(STDOUT_FILENO, rest.data(), rest.size()); written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd watched = {.fd = STDOUT_FILENO, .events = POLLOUT};
      poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  buffer_.clear();
}

Status Output::status() const {
  if (open() || error_ == EPIPE) return {};
  return MakeError(StatusCode::kDataLoss, "cannot write the output: {}",
                   std::generic_category().message(error_));
}

}  // namespace trihit::cli
