#include "proto/channel/token.h"

#include <strings.h>

#include <algorithm>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/base/text_file.h"

namespace trihit {
namespace {

constexpr std::string_view kScheme = "Bearer ";
// Well within the 8 KiB of metadata that gRPC accepts.
constexpr size_t kMaxTokenBytes = 1024;

}  // namespace

Status ValidateToken(std::string_view token) {
  if (token.empty()) return InvalidArgument("the token is empty; `openssl rand -hex 32` makes one");
  if (token.find('\n') != std::string_view::npos) {
    return InvalidArgument("the token has several lines; give one token, on one line");
  }
  if (token.size() > kMaxTokenBytes) {
    return InvalidArgument("the token has {} characters, and the limit is {}", token.size(),
                           kMaxTokenBytes);
  }
  const auto allowed = [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '\''; };
  const auto bad = std::find_if_not(token.begin(), token.end(), allowed);
  if (bad == token.end()) return {};
  return InvalidArgument(
      "character {} of the token is a space, a quote or not ASCII; give the bare token",
      bad - token.begin() + 1);
}

StatusOr<std::string> ReadTokenFile(const std::filesystem::path& path) {
  TRIHIT_ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path));
  const std::string_view token = Trim(text);
  TRIHIT_RETURN_IF_ERROR(WithContext(Printable(path.string()), ValidateToken(token)));
  return std::string(token);
}

std::string BearerValue(std::string_view token) { return std::string(kScheme).append(token); }

std::optional<std::string_view> ParseBearerValue(std::string_view value) {
  if (value.size() < kScheme.size() ||
      strncasecmp(value.data(), kScheme.data(), kScheme.size()) != 0) {
    return std::nullopt;
  }
  return Trim(value.substr(kScheme.size()));
}

}  // namespace trihit
