// How trihit reports failure. Nothing in its libraries throws, except when memory runs out.

#ifndef TRIHIT_STATUS_H_
#define TRIHIT_STATUS_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace trihit {

// gRPC's status codes, with the same numbers.
enum class StatusCode {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kUnauthenticated = 16,
};

// Returns the code's name, such as "NOT_FOUND".
std::string_view StatusCodeName(StatusCode code);

// Success, or a code with a message that says what was wrong and what would have worked.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(StatusCode code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == StatusCode::kOk; }
  StatusCode code() const { return code_; }
  const std::string& message() const { return message_; }

  // Returns "OK" or "CODE: message".
  std::string ToString() const;

  // Ends the process, with the message on standard error, unless ok().
  void CheckOk() const {
    if (!ok()) Abort();
  }

 private:
  [[noreturn]] void Abort() const;

  StatusCode code_ = StatusCode::kOk;
  std::string message_;
};

// A value, or the reason why there is none. Reading the value of a failure ends the process: a
// failed query is never read as an answer.
template <typename T>
class [[nodiscard]] StatusOr {
 public:
  // NOLINTBEGIN(google-explicit-constructor): lets a function return either one.
  StatusOr(T value) : value_(std::move(value)) {}
  StatusOr(Status failure)
      : status_(failure.ok() ? Status(StatusCode::kInternal, "no value") : std::move(failure)) {}
  // NOLINTEND(google-explicit-constructor)

  bool ok() const { return status_.ok(); }
  const Status& status() const { return status_; }

  T& operator*() & {
    status_.CheckOk();
    return *value_;
  }
  const T& operator*() const& {
    status_.CheckOk();
    return *value_;
  }
  T operator*() && { return std::move(**this); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

 private:
  Status status_;
  std::optional<T> value_;
};

}  // namespace trihit

#endif  // TRIHIT_STATUS_H_
