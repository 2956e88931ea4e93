// Token and TLS files, as people save them and as they mix them up.

#include <gmock/gmock.h>

#include "proto/base/text_file.h"
#include "proto/channel/tls.h"
#include "proto/channel/token.h"
#include "tests/support/processes/certificates.h"
#include "tests/support/processes/process.h"

namespace trihit::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

StatusOr<std::string> TokenIn(std::string_view content) {
  return ReadTokenFile(TempDir().Write("token", content));
}

TEST(TokenFile, GivesOneTokenHoweverItWasSaved) {
  for (const char* content : {"a+/=", "a+/=\n", "a+/=\r\n", "\xEF\xBB\xBF a+/=\t\r\r"}) {
    EXPECT_EQ(*TokenIn(content), "a+/=");
  }
}

TEST(TokenFile, NamesWhatIsWrongWithoutQuotingIt) {
  const auto check = [](std::string_view content, const char* cause) {
    EXPECT_THAT(TokenIn(content).status().message(),
                AllOf(HasSubstr("/token"), HasSubstr(cause), Not(HasSubstr("secret"))));
  };
  check("\n", "empty");
  check("secret\nsecret\n", "several lines");
  check("\"secret\"", "character 1");
  check("Bearer secret", "character 7");
  check({"\xFF\xFEs\0e\0", 6}, "UTF-16");
  check(std::string(1025, 'x'), "limit is 1024");
  EXPECT_TRUE(TokenIn(std::string(1024, 'x')).ok());
}

TEST(TextFile, RefusesWhatIsMissingAFolderOrOverItsLimit) {
  const TempDir folder;
  EXPECT_THAT(ReadTextFile(folder / "none").status().message(), HasSubstr("No such file"));
  EXPECT_THAT(ReadTextFile(folder.path()).status().message(), HasSubstr("Is a directory"));
  EXPECT_TRUE(ReadTextFile(folder.Write("full", std::string(1 << 20, 'x'))).ok());
  EXPECT_THAT(
      ReadTextFile(folder.Write("over", std::string((1 << 20) + 1, 'x'))).status().message(),
      HasSubstr("1 MiB"));
}

TEST(Bearer, TakesTheSchemeInAnyCaseAndNoOther) {
  EXPECT_EQ(ParseBearerValue(BearerValue("abc")), "abc");
  EXPECT_EQ(ParseBearerValue("bEARER  abc"), "abc");
  for (const char* other : {"", "abc", "Bearerabc", "Basic abc"}) {
    EXPECT_EQ(ParseBearerValue(other), std::nullopt);
  }
}

TEST(TlsFiles, EachMixUpIsNamed) {
  const Certificates ours;
  const std::string& certificate = ours.server_certificate;
  const std::string& key = ours.server_key;
  const auto verdict = [](const TlsFiles& files) {
    return ReadTlsFiles(files).status().ToString();
  };
  const auto made_by = [&](std::vector<std::string> command, const char* name) {
    command.insert(command.end(), {"-out", ours.folder / name});
    EXPECT_EQ(RunProgram(command).status, 0);
    return ours.folder / name;
  };
  EXPECT_EQ(verdict({ours.ca, certificate, key}), "OK");
  const std::string both = ours.folder.Write("both.pem", ReadFile(key) + ReadFile(certificate));
  EXPECT_EQ(verdict({"", both, both}), "OK");

  EXPECT_THAT(verdict({"", certificate, ""}), HasSubstr("go together"));
  EXPECT_THAT(verdict({"", key, certificate}), HasSubstr(key + " holds no certificate"));
  EXPECT_THAT(verdict({key}), HasSubstr(key + " holds no certificate"));
  EXPECT_THAT(verdict({"", certificate, ours.client_key}), HasSubstr("is not the key"));
  const std::string locked =
      made_by({"openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word"}, "locked.key");
  EXPECT_THAT(verdict({"", certificate, locked}), HasSubstr("without a passphrase"));
  const std::string expired =
      made_by({"openssl", "x509", "-in", certificate, "-key", key, "-days", "0"}, "expired.pem");
  EXPECT_THAT(verdict({"", expired, key}), HasSubstr("has expired"));
  EXPECT_NEAR(ReadTlsFiles({"", certificate, key})->expiry - std::time(nullptr), 2 * 86'400, 3600);
}

TEST(TlsFiles, WhatOpenSslFindsTooWeakIsRefusedAnywhereInTheChain) {
  const Certificates ours;
  const TlsFiles weak = {"", ours.folder / "weak.pem", ours.folder / "weak.key"};
  ours.Issue(weak.certificate, weak.key, {"-newkey", "rsa:1024"});
  EXPECT_THAT(ReadTlsFiles(weak).status().message(), HasSubstr("refuses certificate 1 in"));
  const std::string chain = ours.folder.Write(
      "chain.pem", ReadFile(ours.server_certificate) + ReadFile(weak.certificate));
  EXPECT_THAT(ReadTlsFiles({"", chain, ours.server_key}).status().message(),
              HasSubstr("refuses certificate 2 in"));
}

}  // namespace
}  // namespace trihit::testing
