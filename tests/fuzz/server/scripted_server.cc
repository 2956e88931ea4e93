#include "tests/fuzz/server/scripted_server.h"

#include <google/protobuf/message_lite.h>

#include <future>

namespace trihit::testing {
namespace {

class ScriptedCall final : public Call {
 public:
  explicit ScriptedCall(const std::vector<std::string_view>& messages) : messages_(messages) {}

  std::future<ScriptedServer::Outcome> ended() { return ended_.get_future(); }

  std::string_view message() const override { return messages_[read_ - 1]; }

  void Stage(const google::protobuf::MessageLite& message) override {
    responses_.push_back(message.SerializeAsString());
  }

  void End(Status status) override {
    // The waiting thread may destroy this call as soon as the value is set.
    std::promise(std::move(ended_)).set_value({std::move(status), std::move(responses_)});
  }

 private:
  bool Begin(Step step, std::coroutine_handle<>) override {
    const bool reads = step == Step::kRead || step == Step::kReadWhenever;
    succeeded_ = !reads || read_++ < messages_.size();
    return false;
  }

  const std::vector<std::string_view>& messages_;
  size_t read_ = 0;
  std::vector<std::string> responses_;
  std::promise<ScriptedServer::Outcome> ended_;
};

}  // namespace

ScriptedServer::ScriptedServer(int threads, const StoreOptions& store)
    // With an address for metrics, requests are counted.
    : settings_{.metrics_listen = "unused",
                .threads = threads,
                .store = store,
                .request_timeout = std::chrono::minutes(1)},
      store_(*MeshStore::Open(settings_.store)),
      service_(settings_, *store_) {
  service_.phase = Phase::kServing;
  google::protobuf::SetLogHandler(nullptr);
}

ScriptedServer::Outcome ScriptedServer::Run(Handler (*handler)(Call&, Service&),
                                            const std::vector<std::string_view>& messages,
                                            int thread) {
  service_.workers[thread]->MakeCurrent();
  ScriptedCall call(messages);
  std::future<Outcome> ended = call.ended();
  handler(call, service_).Start();
  do {
    while (service_.slices.waiting_steps() != 0)
      service_.slices.RunSlice({1000}, Slice::Clock::now());
  } while (ended.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready);
  return ended.get();
}

}  // namespace trihit::testing
