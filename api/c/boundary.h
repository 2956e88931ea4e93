// What every function of the C API does with its arguments and its failures.

#pragma once

#include <chrono>
#include <cstring>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "proto/base/errors.h"
#include "trihit/querier.h"
#include "trihit/trihit.h"

// NOLINTBEGIN(readability-identifier-naming): the C API's names.
struct trihit_querier {
  trihit::Querier querier;
};

struct trihit_scene {
  trihit::Scene scene;
};
// NOLINTEND(readability-identifier-naming)

namespace trihit::c {

// Keeps the message for trihit_last_error, and returns the code.
trihit_code Report(StatusCode code, std::string_view message) noexcept;

// Runs the body of a function, which returns a Status.
trihit_code Guard(const auto& body) noexcept {
  try {
    const Status status = body();
    return status.ok() ? TRIHIT_OK : Report(status.code(), status.message());
  } catch (const std::bad_alloc&) {
    return Report(StatusCode::kResourceExhausted, "out of memory");
  } catch (const std::exception& error) {
    return Report(StatusCode::kInternal, error.what());
  }
}

inline Status Null(std::string_view name) { return InvalidArgument("{} is NULL", name); }

// `known` is this release's size. Every struct still has that of the first release; one that grows
// must go on accepting that.
StatusOr<uint32_t> CheckSize(const void* given, size_t known, std::string_view name);

// Copies a struct from the caller, who may know more members.
template <typename Struct>
StatusOr<Struct> Read(const Struct* given, std::string_view name) {
  TRIHIT_ASSIGN_OR_RETURN(const uint32_t size, CheckSize(given, sizeof(Struct), name));
  const std::string_view bytes(reinterpret_cast<const char*>(given), size);
  if (bytes.find_first_not_of('\0', sizeof(Struct)) == std::string_view::npos) return *given;
  return MakeError(StatusCode::kUnimplemented,
                   "{} sets a member that this libtrihit does not know; install a newer one", name);
}

// Zeroes all of a struct that is to be filled, but for its size.
template <typename Struct>
Status Clear(Struct* given, std::string_view name) {
  TRIHIT_ASSIGN_OR_RETURN(const uint32_t size, CheckSize(given, sizeof(Struct), name));
  std::memset(given, 0, size);
  given->size = size;
  return {};
}

// The limit keeps a count that is garbage, or a negative one, from being taken for an array.
Status CheckArray(const void* data, size_t count, size_t limit, std::string_view name);

template <typename Element>
StatusOr<std::span<const Element>> ArrayOf(const void* data, size_t count, size_t limit,
                                           std::string_view name) {
  TRIHIT_RETURN_IF_ERROR(CheckArray(data, count, limit, name));
  return std::span(static_cast<const Element*>(data), count);
}

Status ReadNames(const char* const* names, size_t count, size_t limit, std::string_view name,
                 std::vector<std::string>& out);

std::chrono::nanoseconds Timeout(int64_t micros);

}  // namespace trihit::c
