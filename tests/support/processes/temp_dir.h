#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace trihit::testing {

// A new, empty folder, removed with its content at the end of the scope.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // The path of `name` in the folder, as a flag takes it.
  std::string operator/(std::string_view name) const { return path_ / name; }

  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

// Empty if there is no such file.
std::string ReadFile(const std::filesystem::path& path);

}  // namespace trihit::testing
