// Who gets in: tokens, TLS and client certificates.

#include <gmock/gmock.h>

#include <thread>

#include "tests/e2e/server/calls.h"
#include "tests/support/processes/certificates.h"
#include "tests/support/processes/sockets.h"

namespace trihit::testing {
namespace {

using enum StatusCode;
using ::testing::HasSubstr;
using ::testing::Not;

// A call with no request ends at once, and its status tells whether it was let in.
StatusCode Knock(const Wire& wire, const std::string& method) {
  WireCall call(wire, method);
  call.CloseSend();
  const StatusCode code = call.Finish().code();
  return code == kInvalidArgument ? kOk : code;
}

TEST(Access, EachTokenOpensOnlyItsOwnCallsAndNoneIsLogged) {
  const TempDir folder;
  ServerProcess server({"--query-token-file", folder.Write("query", "secret-of-players\r\n"),
                        "--admin-token-file", folder.Write("admin", "secret-of-builders\n"),
                        "--log-level", "debug"});
  const auto check = [&](const std::string& authorization, StatusCode read, StatusCode change) {
    SCOPED_TRACE(authorization);
    const Wire wire(server.address(), {.authorization = authorization});
    const std::string meshes = "/trihit.v1.MeshService/";
    for (const std::string& method : std::vector<std::string>{
             kRunQueries, kStreamQueries, meshes + "GetMesh", meshes + "ListMeshes",
             meshes + "DownloadMesh", meshes + "GetServerInfo",
             "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"}) {
      EXPECT_EQ(Knock(wire, method), read) << method;
    }
    EXPECT_EQ(Put(wire, "m", Floor(1)).code(), change);
    EXPECT_EQ(Delete(wire, "m").code(), change);
    EXPECT_TRUE(IsServing(wire));
  };
  check("Bearer secret-of-builders", kOk, kOk);
  check("bearer secret-of-players", kOk, kPermissionDenied);
  for (const char* wrong : {"", "Bearer", "Bearer secret-of-player", "Bearer secret-of-players1",
                            "secret-of-builders", "Basic secret-of-builders"}) {
    check(wrong, kUnauthenticated, kUnauthenticated);
  }
  ASSERT_EQ(server.Stop(), 0);
  EXPECT_THAT(server.err(), HasSubstr("UNAUTHENTICATED"));
  EXPECT_THAT(server.err() + server.out(), Not(HasSubstr("secret-of")));
}

TEST(Access, AnAddressBeyondLoopbackIsNotServedUnasked) {
  const ProcessResult result = RunProgram({ProgramPath("trihitd"), "--listen", "0.0.0.0:0"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("--allow-anonymous"));
}

TEST(Access, ABadTlsFileStopsTheStart) {
  const Certificates ours;
  const ProcessResult result =
      RunProgram({ProgramPath("trihitd"), "--listen", "127.0.0.1:0", "--tls-cert",
                  ours.server_certificate, "--tls-key", ours.client_key});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("is not the key"));
}

TEST(Access, MutualTlsLetsInOnlyCertificatesOfItsAuthority) {
  const Certificates ours;
  const Certificates theirs;
  const ServerProcess server({"--tls-cert", ours.server_certificate, "--tls-key", ours.server_key,
                              "--tls-client-ca", ours.ca});
  const auto put = [&](const std::optional<TlsFiles>& tls) {
    return Put(Wire(server.address(), {.tls = tls}), "m", Floor(1)).code();
  };
  EXPECT_EQ(put(TlsFiles{ours.ca, ours.client_certificate, ours.client_key}), kOk);
  EXPECT_EQ(put(TlsFiles{ours.ca, theirs.client_certificate, theirs.client_key}), kUnavailable);
  EXPECT_EQ(put(TlsFiles{ours.ca}), kUnavailable);
  EXPECT_EQ(put(std::nullopt), kUnavailable);
}

TEST(Access, AHalfCopiedKeyIsLoggedAndTheLastGoodOneServesOn) {
  const Certificates ours;
  const ServerProcess server({"--tls-cert", ours.server_certificate, "--tls-key", ours.server_key});
  ours.folder.Write("server.key", "");
  EXPECT_TRUE(Eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_TRUE(IsServing(Wire(server.address(), {.tls = TlsFiles{ours.ca}})));
    return HasFailure() || server.err().find("no usable private key") != std::string::npos;
  }));
}

TEST(Access, AWeakRenewalIsLoggedAsAnErrorAndTheOldCertificateServesOn) {
  const Certificates ours;
  const ServerProcess server({"--tls-cert", ours.server_certificate, "--tls-key", ours.server_key,
                              "--metrics-listen", "127.0.0.1:0"});
  const auto expiry = ReadTlsFiles({"", ours.server_certificate, ours.server_key})->expiry;
  ours.Issue(ours.server_certificate, ours.server_key, {"-newkey", "rsa:1024", "-days", "9"});
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(Metric(server, "trihit_tls_certificate_expiry_timestamp_seconds"), expiry);
    return HasFailure() || server.err().find("OpenSSL refuses") != std::string::npos;
  }));
  EXPECT_TRUE(IsServing(Wire(server.address(), {.tls = TlsFiles{ours.ca}})));
  EXPECT_THAT(server.err(), Not(HasSubstr("took up")));
}

TEST(Access, NewConnectionsGetARenewedCertificateAndOpenStreamsGoOn) {
  const Certificates old;
  const Certificates renewed;
  const ServerProcess server({"--tls-cert", old.server_certificate, "--tls-key", old.server_key});
  const auto trusting = [&](const Certificates& authority) {
    return Wire(server.address(), {.tls = TlsFiles{authority.ca}});
  };
  WireCall stream(trusting(old), kStreamQueries);
  Exchange(stream, GroundRequest("m"));
  EXPECT_FALSE(IsServing(trusting(renewed)));
  std::filesystem::rename(renewed.server_key, old.server_key);
  std::filesystem::rename(renewed.server_certificate, old.server_certificate);
  EXPECT_TRUE(Eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return IsServing(trusting(renewed));
  }));
  EXPECT_EQ(CodeOf(Exchange(stream, GroundRequest("m"))), kOk);
}

}  // namespace
}  // namespace trihit::testing
