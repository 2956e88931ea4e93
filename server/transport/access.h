#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "server/service/settings.h"
#include "trihit/status.h"

namespace trihit {

// Each role includes the ones before it.
enum class Role { kAnyone, kReader, kAdmin };

// Who may do what. It keeps only hashes of the tokens.
class Access {
 public:
  // Reads the token files. Unless the server is `local`, that is on loopback or a unix socket,
  // it fails if the settings neither restrict callers nor allow anonymous ones.
  static StatusOr<Access> Create(const Settings& settings, bool local);

  // `authorization` is the call's metadata value, if it sent one.
  Status Check(Role needed, std::optional<std::string_view> authorization) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  static Digest Hash(std::string_view token);

  Role RoleOf(std::string_view authorization) const;

  std::optional<Digest> query_token_;
  std::optional<Digest> admin_token_;
  Role without_token_ = Role::kAnyone;
};

}  // namespace trihit
