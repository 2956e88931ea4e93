#include "server/transport/access.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/channel/token.h"

namespace trihit {
namespace {

constexpr size_t kGuessableBelowBytes = 16;

}  // namespace

StatusOr<Access> Access::Create(const Settings& settings, bool local) {
  const auto load = [](const std::string& path, std::optional<Digest>& digest) -> Status {
    if (path.empty()) return {};
    TRIHIT_ASSIGN_OR_RETURN(const std::string token, ReadTokenFile(path));
    if (token.size() < kGuessableBelowBytes) {
      Log(LogLevel::kWarn, "the token in {} could be guessed; use `openssl rand -hex 32`", path);
    }
    digest = Hash(token);
    return {};
  };
  Access access;
  TRIHIT_RETURN_IF_ERROR(load(settings.query_token_file, access.query_token_));
  TRIHIT_RETURN_IF_ERROR(load(settings.admin_token_file, access.admin_token_));
  if (access.query_token_ && access.query_token_ == access.admin_token_) {
    return InvalidArgument(
        "the query and admin tokens are the same; make them differ, or give "
        "only --admin-token-file");
  }

  const bool invited = settings.allow_anonymous || !settings.tls.ca.empty();
  if (!access.query_token_ && !access.admin_token_) {
    access.without_token_ = Role::kAdmin;
    if (local || invited) return access;
    return InvalidArgument(
        "other machines can reach {}; say who may call with --query-token-file and "
        "--admin-token-file or with --tls-client-ca, or let everyone with --allow-anonymous",
        Printable(settings.listen));
  }
  if (invited && !access.query_token_) access.without_token_ = Role::kReader;
  if (!local && settings.tls.certificate.empty()) {
    Log(LogLevel::kWarn, "tokens cross the network unencrypted; add --tls-cert and --tls-key");
  }
  return access;
}

Status Access::Check(Role needed, std::optional<std::string_view> authorization) const {
  if (needed == Role::kAnyone || without_token_ == Role::kAdmin) return {};
  const Role role = authorization ? RoleOf(*authorization) : without_token_;
  if (role >= needed) return {};
  if (!authorization) {
    return MakeError(StatusCode::kUnauthenticated,
                     "this call needs {} token, sent as `authorization: Bearer TOKEN`",
                     needed == Role::kAdmin ? "the admin" : "a");
  }
  if (role == Role::kAnyone) {
    return {StatusCode::kUnauthenticated,
            "the token is not one of this server's, or is not sent as `Bearer TOKEN`"};
  }
  return {StatusCode::kPermissionDenied, "only the admin token may change meshes"};
}

Access::Digest Access::Hash(std::string_view token) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

// Comparing hashes hides a token's length as well as its content.
Role Access::RoleOf(std::string_view authorization) const {
  const Digest given = Hash(ParseBearerValue(authorization).value_or(""));
  const auto matches = [&](const std::optional<Digest>& token) {
    return token && CRYPTO_memcmp(given.data(), token->data(), given.size()) == 0;
  };
  const bool admin = matches(admin_token_);
  const bool reader = matches(query_token_);
  return admin ? Role::kAdmin : reader ? Role::kReader : Role::kAnyone;
}

}  // namespace trihit
