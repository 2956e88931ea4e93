#include "server/runtime/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>

#include "proto/base/mutex.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kQueuedLines = 4096;
constexpr size_t kMaxLineBytes = 2048;
constexpr int kLinesPerWindow = 5;
constexpr std::chrono::seconds kWindow(10);

constexpr std::array kLevelNames = {"debug", "info", "warn", "error"};

struct Topic {
  LogLevel level = LogLevel::kWarn;
  Clock::time_point window_end = {};
  int64_t lines = 0;
};

struct State {
  Mutex mutex;
  LogLevel level = LogLevel::kInfo;
  LogFormat format = LogFormat::kText;
  std::shared_ptr<spdlog::details::thread_pool> writer TRIHIT_GUARDED_BY(mutex);
  std::shared_ptr<spdlog::logger> logger TRIHIT_GUARDED_BY(mutex);
  std::map<std::string, Topic, std::less<>> topics TRIHIT_GUARDED_BY(mutex);
};

// Never destroyed, since gRPC's threads may log while the process exits.
State& TheState() {
  static auto* const state = new State;
  return *state;
}

void Write(State& state, LogLevel level, std::string_view text) TRIHIT_REQUIRES(state.mutex) {
  if (!state.logger || level < state.level) return;
  const char* name = kLevelNames[static_cast<size_t>(level)];
  const std::string line = Printable(TruncateUtf8(text, kMaxLineBytes));
  if (state.format == LogFormat::kJson) {
    state.logger->info(R"("level":"{}","message":{})", name, nlohmann::json(line).dump());
  } else {
    state.logger->info("{:5} {}", name, line);
  }
}

void CloseWindows(State& state, Clock::time_point now) TRIHIT_REQUIRES(state.mutex) {
  for (const auto& [name, topic] : state.topics) {
    if (topic.window_end > now || topic.lines <= kLinesPerWindow) continue;
    Write(state, topic.level,
          fmt::format("{}: {} more, not logged", name, topic.lines - kLinesPerWindow));
  }
  std::erase_if(state.topics, [&](const auto& entry) { return entry.second.window_end <= now; });
}

}  // namespace

LogSession::LogSession(LogLevel level, LogFormat format) {
  State& state = TheState();
  const MutexLock lock(state.mutex);
  state.level = level;
  state.format = format;
  state.writer = std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  state.logger = std::make_shared<spdlog::async_logger>(
      "trihitd", std::make_shared<spdlog::sinks::stderr_sink_st>(), state.writer,
      spdlog::async_overflow_policy::overrun_oldest);
  state.logger->set_pattern(
      format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%T.%eZ",%v})" : "%Y-%m-%dT%T.%eZ %v",
      spdlog::pattern_time_type::utc);
}

LogSession::~LogSession() {
  State& state = TheState();
  const MutexLock lock(state.mutex);
  CloseWindows(state, Clock::time_point::max());
  state.logger.reset();
  state.writer.reset();
}

void LogText(LogLevel level, std::string_view text) try {
  State& state = TheState();
  const MutexLock lock(state.mutex);
  Write(state, level, text);
} catch (const std::bad_alloc&) {
}

void LogRateLimited(LogLevel level, std::string_view topic, std::string_view text) try {
  State& state = TheState();
  if (level < state.level) return;
  const MutexLock lock(state.mutex);
  auto entry = state.topics.find(topic);
  if (entry == state.topics.end()) {
    entry = state.topics.emplace(topic, Topic{level, Clock::now() + kWindow}).first;
  }
  if (++entry->second.lines <= kLinesPerWindow) {
    Write(state, level, fmt::format("{}: {}", topic, text));
  }
} catch (const std::bad_alloc&) {
}

void LogSuppressedCounts() try {
  State& state = TheState();
  const MutexLock lock(state.mutex);
  CloseWindows(state, Clock::now());
} catch (const std::bad_alloc&) {
}

}  // namespace trihit
