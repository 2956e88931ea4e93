#include "server/runtime/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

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
  std::mutex mutex;
  LogLevel level = LogLevel::kInfo;
  LogFormat format = LogFormat::kText;
  std::shared_ptr<spdlog::details::thread_pool> writer;
  std::shared_ptr<spdlog::logger> logger;
  std::map<std::string, Topic, std::less<>> topics;
};

// Never destroyed, since gRPC's threads may log while the process exits.
State& TheState() {
  static auto* const state = new State;
  return *state;
}

void Write(State& state, LogLevel level, std::string_view text) {
  if (!state.logger || level < state.level) return;
  const char* name = kLevelNames[static_cast<size_t>(level)];
  const std::string line = Printable(TruncateUtf8(text, kMaxLineBytes));
  if (state.format == LogFormat::kJson) {
    state.logger->info(R"("level":"{}","message":{})", name, nlohmann::json(line).dump());
  } else {
    state.logger->info("{:5} {}", name, line);
  }
}

void CloseWindows(State& state, Clock::time_point now) {
  std::erase_if(state.topics, [&](const auto& entry) {
    const auto& [name, topic] = entry;
    if (topic.window_end > now) return false;
    if (topic.lines > kLinesPerWindow) {
      Write(state, topic.level,
            fmt::format("{}: {} more, not logged", name, topic.lines - kLinesPerWindow));
    }
    return true;
  });
}

}  // namespace

LogSession::LogSession(LogLevel level, LogFormat format) {
  State& state = TheState();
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
  const std::lock_guard lock(state.mutex);
  CloseWindows(state, Clock::time_point::max());
  state.logger.reset();
  state.writer.reset();
}

void LogText(LogLevel level, std::string_view text) {
  State& state = TheState();
  const std::lock_guard lock(state.mutex);
  Write(state, level, text);
}

void LogRateLimited(LogLevel level, std::string_view topic, std::string_view text) {
  State& state = TheState();
  if (level < state.level) return;
  const std::lock_guard lock(state.mutex);
  auto entry = state.topics.find(topic);
  if (entry == state.topics.end()) {
    entry = state.topics.emplace(topic, Topic{level, Clock::now() + kWindow}).first;
  }
  if (++entry->second.lines <= kLinesPerWindow) {
    Write(state, level, fmt::format("{}: {}", topic, text));
  }
}

void LogSuppressedCounts() {
  State& state = TheState();
  const std::lock_guard lock(state.mutex);
  CloseWindows(state, Clock::now());
}

}  // namespace trihit
