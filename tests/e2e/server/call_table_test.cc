// The transport in the test's own process, where the test decides when timeouts are checked.

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>

#include "server/transport/grpc_call.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/processes/allocation_hook.h"

namespace trihit::testing {
namespace {

TEST(CallTable, AStreamThatEndsAfterLyingIdleIsNotTakenForStalled) {
  const Settings settings{.stall_timeout = std::chrono::hours(1)};
  const auto store = *MeshStore::Open({});
  Service service(settings, *store);
  Routes routes(service, *Access::Create(settings, /*local=*/true));
  grpc::AsyncGenericService generic;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0)
      .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
      .RegisterAsyncGenericService(&generic);
  std::unique_ptr<grpc::ServerCompletionQueue> queue = builder.AddCompletionQueue();
  std::optional<CallTable> calls;
  std::optional<EventLoop> loop;
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  loop.emplace(std::move(queue), service).Start();
  calls.emplace(generic, loop->queue(), routes, service).AcceptNext();

  WireCall stream(Wire("127.0.0.1:" + std::to_string(port)), kStreamQueries);
  Exchange(stream, {});
  // By this time every step so far has stalled, and no later one has.
  const auto later = std::chrono::steady_clock::now() + settings.stall_timeout;
  std::atomic<int> checks = 0;
  {
    // Checks the timeouts at each allocation, from the moment that the call starts to end.
    const AllocationHook hook([&, route = routes.Find(kStreamQueries)](size_t) {
      if (route->open != 0) return;
      calls->CheckTimeouts(later);
      ++checks;
    });
    stream.SendBytes("\xFF\xFF");
    EXPECT_EQ(stream.Finish().code(), StatusCode::kInvalidArgument);
  }
  EXPECT_GT(checks, 0);
  server->Shutdown();
  EXPECT_TRUE(Eventually([&] { return calls->empty(); }));
}

}  // namespace
}  // namespace trihit::testing
