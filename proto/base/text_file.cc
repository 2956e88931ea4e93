#include "proto/base/text_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

// This is several times the size of a system's whole bundle of certificates.
constexpr size_t kMaxFileBytes = size_t{1} << 20;

std::string WithUnixLineEnds(std::string_view text) {
  std::string lines;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\r\n")) continue;
    lines += text[i] == '\r' ? '\n' : text[i];
  }
  return lines;
}

}  // namespace

StatusOr<std::string> ReadTextFile(const std::filesystem::path& path) {
  const std::string name = Printable(path.string());
  std::string bytes(kMaxFileBytes + 1, '\0');
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    return InvalidArgument("cannot read {}: {}", name, std::generic_category().message(errno));
  }
  if (bytes.size() > kMaxFileBytes) {
    return InvalidArgument("{} is over the limit of 1 MiB; is it the right file?", name);
  }
  std::string_view text = bytes;
  if (text.find('\0') != std::string_view::npos) {
    return InvalidArgument("{} is binary or UTF-16; save it as UTF-8 text", name);
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return WithUnixLineEnds(text);
}

}  // namespace trihit
