#include "server/transport/metrics.h"

#include <prometheus/exposer.h>
#include <prometheus/metric_family.h>

#include <deque>
#include <limits>
#include <thread>

#include "proto/base/errors.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "server/transport/listener.h"

namespace trihit {
namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

void AddSample(MetricFamily& family, uint64_t value, Labels labels = {}) {
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  sample.label = std::move(labels);
  sample.counter.value = sample.gauge.value = static_cast<double>(value);
}

// A sample for OK, and for each other code that has occurred.
void AddByCode(MetricFamily& family, const Labels& labels, const auto& count_of) {
  for (size_t code = 0; code < kStatusCodeCount; ++code) {
    const uint64_t count = count_of(code);
    if (count == 0 && code != 0) continue;
    Labels with_code = labels;
    with_code.push_back({"code", std::string(StatusCodeName(static_cast<StatusCode>(code)))});
    AddSample(family, count, std::move(with_code));
  }
}

class Scrape {
 public:
  Scrape(const Service& service, const Routes& routes) : service_(service) {
    AddRequests();
    AddLatency();
    AddQueries();
    AddCalls(routes);
    AddSceneCache();
    AddStore();
  }

  std::vector<MetricFamily> families() const { return {families_.begin(), families_.end()}; }

 private:
  MetricFamily& Family(MetricType type, const std::string& name, const char* help) {
    return families_.emplace_back(MetricFamily{"trihit_" + name, help, type, {}});
  }
  MetricFamily& Total(const std::string& name, const char* help) {
    return Family(MetricType::Counter, name + "_total", help);
  }
  MetricFamily& Gauge(const std::string& name, const char* help) {
    return Family(MetricType::Gauge, name, help);
  }

  uint64_t Sum(const auto& pick) const {
    uint64_t sum = 0;
    for (const auto& worker : service_.workers) sum += pick(worker->counters).value();
    return sum;
  }

  void AddRequests() {
    AddByCode(Total("requests", "Query requests, by how they ended as a whole."), {},
              [&](size_t code) {
                return Sum([&](const Counters& c) -> auto& { return c.requests[code]; });
              });
  }

  void AddLatency() {
    auto& histogram = Family(MetricType::Histogram, "request_duration_seconds",
                             "Time from reading a request to having its response.")
                          .metric.emplace_back()
                          .histogram;
    const auto& bounds = Counters::kLatencyBounds;
    for (size_t i = 0; i <= bounds.size(); ++i) {
      histogram.sample_count += Sum([&](const Counters& c) -> auto& { return c.latencies[i]; });
      histogram.bucket.push_back(
          {histogram.sample_count, i < bounds.size() ? static_cast<double>(bounds[i]) / 1e6
                                                     : std::numeric_limits<double>::infinity()});
    }
    const uint64_t total = Sum([](const Counters& c) -> auto& { return c.latency_nanoseconds; });
    histogram.sample_sum = static_cast<double>(total) / 1e9;
  }

  void AddQueries() {
    MetricFamily& queries = Total("queries", "Queries, by kind and by how they ended.");
    MetricFamily& points = Total("points", "Points and segments answered.");
    MetricFamily& hits = Total("hits", "Points and segments that hit a triangle.");
    MetricFamily& invalid = Total("invalid_points", "Points with a NaN or too large coordinate.");
    for (size_t kind = 0; kind <= Counters::kUnknownKind; ++kind) {
      const bool known = kind != Counters::kUnknownKind;
      const Labels labels = {{"kind", std::string(known ? KindName(kAllKinds[kind]) : "unknown")}};
      AddByCode(queries, labels, [&](size_t code) {
        return Sum([&](const Counters& c) -> auto& { return c.kinds[kind].queries[code]; });
      });
      if (!known) continue;
      const auto sum = [&](Counter Counters::OfKind::*counter) {
        return Sum([&](const Counters& c) -> auto& { return c.kinds[kind].*counter; });
      };
      AddSample(points, sum(&Counters::OfKind::points), labels);
      AddSample(hits, sum(&Counters::OfKind::hits), labels);
      AddSample(invalid, sum(&Counters::OfKind::invalid_points), labels);
    }
  }

  void AddCalls(const Routes& routes) {
    MetricFamily& open = Gauge("open_calls", "Streams and other calls that are open now.");
    MetricFamily& ended = Total("calls", "Calls that have ended, refused ones included.");
    for (const Route& route : routes.all()) {
      const Labels labels = {{"method", std::string(route.method())}};
      AddSample(open, route.open, labels);
      AddByCode(ended, labels, [&](size_t code) { return route.ended[code].load(); });
    }
  }

  void AddSceneCache() {
    const PlacementCache::Stats stats = service_.placements.stats();
    AddSample(Gauge("scene_cache_bytes", "Placements kept for later requests."), stats.bytes);
    AddSample(Gauge("scene_cache_budget_bytes", "The limit set by --max-scene-cache."),
              service_.settings.max_scene_cache);
    AddSample(Total("scene_cache_hits", "Placements that were found in the cache."), stats.hits);
    AddSample(Total("scene_cache_misses", "Placements that had to be indexed."), stats.misses);
  }

  void AddStore() {
    const MeshStore& store = service_.store;
    AddSample(Gauge("meshes", "Meshes being served."), store.catalog().size());
    AddSample(Gauge("memory_used_bytes", "Meshes, indexes, uploads and old versions still in use."),
              store.memory().used());
    AddSample(Gauge("memory_budget_bytes", "The limit set by --max-memory."),
              store.memory().limit());
    AddSample(Gauge("request_memory_bytes", "Large requests under way, and their responses."),
              service_.request_memory.used());
    const std::map<std::string, Status> refused = store.refused();
    AddSample(Gauge("refused_files", "Files in the data directory that are not served."),
              refused.size());
    MetricFamily& files = Gauge("refused_file_info", "Each such file, and why.");
    for (const auto& [name, why] : refused) {
      AddSample(files, 1,
                {{"file", Printable(name) + ".trimesh"},
                 {"code", std::string(StatusCodeName(why.code()))}});
    }
    AddSample(Gauge("serving", "0 while the server loads or drains, and 1 in between."),
              service_.phase == Phase::kServing ? 1 : 0);
    AddSample(Gauge("build_info", "The release, and the vector instructions in use."), 1,
              {{"release", std::string(Release())}, {"simd", std::string(SimdTargetName())}});
  }

  const Service& service_;
  // Unlike a vector, it leaves its entries in place as it grows.
  std::deque<MetricFamily> families_;
};

class Collector : public prometheus::Collectable {
 public:
  Collector(const Service& service, const Routes& routes) : service_(service), routes_(routes) {}

  std::vector<MetricFamily> Collect() const override {
    return Scrape(service_, routes_).families();
  }

 private:
  const Service& service_;
  const Routes& routes_;
};

}  // namespace

StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(const Service& service,
                                                                  const Routes& routes) {
  const std::string& address = service.settings.metrics_listen;
  TRIHIT_ASSIGN_OR_RETURN(const HostPort parts, SplitHostPort(address));
  std::unique_ptr<MetricsEndpoint> endpoint(new MetricsEndpoint);
  try {
    // The timeout keeps silent clients from holding its threads.
    endpoint->exposer_ = std::make_unique<prometheus::Exposer>(std::vector<std::string>{
        "listening_ports", address, "num_threads", "2", "request_timeout_ms", "2000"});
  } catch (const std::exception&) {
    return MakeError(
        StatusCode::kUnavailable,
        "cannot serve metrics on {}: it is in use, or not an IPv4 address of this machine; "
        "change --metrics-listen",
        Printable(address));
  }
  endpoint->collector_ = std::make_shared<Collector>(service, routes);
  endpoint->exposer_->RegisterCollectable(endpoint->collector_);
  endpoint->address_ =
      fmt::format("{}:{}", parts.host, endpoint->exposer_->GetListeningPorts().front());
  return endpoint;
}

MetricsEndpoint::~MetricsEndpoint() {
  if (!exposer_) return;
  // Waits for a scrape under way.
  exposer_->RemoveCollectable(collector_);
  // Its web server takes up to 2 s to stop, which a drain does not have.
  std::thread([exposer = std::move(exposer_)] {}).detach();
}

}  // namespace trihit
