#include "api/c/boundary.h"

#include <algorithm>
#include <array>

#include "proto/base/text.h"

namespace trihit::c {
namespace {

constexpr size_t kMaxStructBytes = 1024;

// A fixed buffer, so that reporting a failure cannot fail.
thread_local std::array<char, 2048> last_error = {};

}  // namespace

trihit_code Report(StatusCode code, std::string_view message) noexcept {
  const std::string_view kept = TruncateUtf8(message, last_error.size() - 1);
  last_error[kept.copy(last_error.data(), kept.size())] = '\0';
  return static_cast<trihit_code>(code);
}

StatusOr<uint32_t> CheckSize(const void* given, size_t known, std::string_view name) {
  if (given == nullptr) return Null(name);
  const uint32_t size = *static_cast<const uint32_t*>(given);
  if (size >= known && size <= kMaxStructBytes && size % alignof(uint64_t) == 0) return size;
  return InvalidArgument("the size of {} is {}; set it to the struct's sizeof, which here is {}",
                         name, size, known);
}

Status CheckArray(const void* data, size_t count, size_t limit, std::string_view name) {
  if (count > limit)
    return InvalidArgument("{} has a count of {}, and the limit is {}", name, count, limit);
  if (count > 0 && data == nullptr)
    return InvalidArgument("{} is NULL, with a count of {}", name, count);
  return {};
}

Status ReadNames(const char* const* names, size_t count, size_t limit, std::string_view name,
                 std::vector<std::string>& out) {
  TRIHIT_RETURN_IF_ERROR(CheckArray(names, count, limit, name));
  out.resize(count);
  for (size_t i = 0; i < count; ++i) {
    if (names[i] == nullptr) return Null(fmt::format("{}[{}]", name, i));
    out[i] = names[i];
  }
  return {};
}

std::chrono::nanoseconds Timeout(int64_t micros) {
  return std::chrono::microseconds(std::clamp<int64_t>(micros, 0, INT64_MAX / 1000));
}

}  // namespace trihit::c

const char* trihit_last_error() { return trihit::c::last_error.data(); }
