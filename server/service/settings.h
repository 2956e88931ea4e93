#pragma once

#include <chrono>
#include <string>

#include "proto/channel/tls.h"
#include "server/runtime/log.h"
#include "server/search/simd_target.h"
#include "server/store/mesh_store.h"
#include "trihit/query.h"

namespace trihit {

// All that an operator can choose. flags.cc describes each.
struct Settings {
  std::string listen = "127.0.0.1:7341";
  std::string metrics_listen;

  Algorithm algorithm = Algorithm::kExact;
  SimdLevel simd = SimdLevel::kAvx512;
  int threads = 1;

  StoreOptions store;
  // Zero if the data directory is not followed.
  std::chrono::microseconds follow{0};

  uint64_t max_request_memory = UINT64_MAX;
  uint64_t max_scene_cache = uint64_t{64} << 20;
  size_t max_streams = 4096;
  size_t max_uploads = 8;
  std::chrono::microseconds request_timeout = std::chrono::seconds(5);
  std::chrono::microseconds stall_timeout = std::chrono::seconds(30);
  std::chrono::microseconds drain_delay = std::chrono::milliseconds(500);

  std::string query_token_file;
  std::string admin_token_file;
  bool allow_anonymous = false;
  TlsFiles tls;

  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kText;
};

}  // namespace trihit
