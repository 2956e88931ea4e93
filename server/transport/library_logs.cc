#include "server/transport/library_logs.h"

#include <google/protobuf/stubs/common.h>

#include <cstdio>
#include <mutex>

#include "proto/base/text.h"
#include "server/runtime/log.h"

// Debian 12's gRPC and protobuf each have a hook. Current ones both log through Abseil.
#if GOOGLE_PROTOBUF_VERSION < 4022000

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

namespace trihit {
namespace {

// A library that is about to abort cannot wait for the writing thread.
void LogFatal(std::string_view text) { fmt::print(stderr, "{}\n", Printable(text)); }

void LogFromGrpc(gpr_log_func_args* entry) {
  const std::string_view text = entry->message;
  if (text.starts_with("assertion failed")) {
    return LogFatal(fmt::format("{}:{}: {}", entry->file, entry->line, text));
  }
  const bool error = entry->severity == GPR_LOG_SEVERITY_ERROR;
  LogRateLimited(error ? LogLevel::kWarn : LogLevel::kDebug, "gRPC", text);
}

void LogFromProtobuf(google::protobuf::LogLevel level, const char*, int, const std::string& text) {
  if (level == google::protobuf::LOGLEVEL_FATAL) return LogFatal(text);
  LogRateLimited(LogLevel::kDebug, "protobuf", text);
}

}  // namespace

void CaptureLibraryLogs() {
  gpr_set_log_function(LogFromGrpc);
  google::protobuf::SetLogHandler(LogFromProtobuf);
}

}  // namespace trihit

#else

#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>

namespace trihit {
namespace {

class Sink : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const bool error = entry.log_severity() >= absl::LogSeverity::kError;
    LogRateLimited(error ? LogLevel::kWarn : LogLevel::kDebug, "gRPC", entry.text_message());
  }
};

}  // namespace

void CaptureLibraryLogs() {
  static std::once_flag captured;
  std::call_once(captured, [] {
    absl::InitializeLog();
    absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
    absl::AddLogSink(new Sink);
  });
}

}  // namespace trihit

#endif
