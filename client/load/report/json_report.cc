#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "client/load/report/report.h"
#include "proto/base/release.h"
#include "proto/model/mesh_version.h"

namespace trihit::load {
namespace {

using Json = nlohmann::ordered_json;

// Fields may be added within a version. None is removed, and none changes its meaning.
constexpr int kFormatVersion = 1;

double Micros(Duration duration) { return static_cast<double>(duration.count()) / 1e3; }

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Writes a float as it was typed, rather than widened to 0.4000000059604645. No limit is null.
Json ValueJson(std::optional<float> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  std::array<char, 32> text = {};
  return Json::parse(text.begin(), std::to_chars(text.begin(), text.end(), *value).ptr);
}
Json ValueJson(float value) { return ValueJson(std::optional(value)); }
Json ValueJson(Vec3 value) { return {ValueJson(value.x), ValueJson(value.y), ValueJson(value.z)}; }
Json ValueJson(bool value) { return value; }
Json ValueJson(Algorithm value) { return AlgorithmName(value); }

Json LatencyJson(const Histogram& latency) {
  const bool any = latency.count() > 0;
  Json json;
  Json too_few_samples = Json::array();
  for (const auto& [key, label, fraction] : kPercentiles) {
    json[std::string(key)] = any ? Json(Micros(latency.At(fraction))) : Json();
    if (!latency.Supports(fraction)) too_few_samples.push_back(key);
  }
  json["mean"] = any ? Json(1e6 * latency.total_seconds() * Share(1, latency.count())) : Json();
  json["samples"] = latency.count();
  json["too_few_samples"] = too_few_samples;
  return json;
}

Json CountsJson(const Settings& settings, const Tally::Counts& counts) {
  Json json = {{"points", counts.points},
               {"hits", counts.hits},
               {"misses", counts.points - counts.hits - counts.invalid},
               {"invalid", counts.invalid},
               {"hit_share", Share(counts.hits, counts.points)}};
  if (settings.query.max_hits) json["later_hits"] = counts.later_hits;
  return json;
}

Json AnswersJson(const Settings& settings, const Tally& tally) {
  Json json = CountsJson(settings, tally.total());
  for (const KindShare& part : settings.mix) {
    json["by_kind"][std::string(KindName(part.kind))] =
        CountsJson(settings, tally.kinds[static_cast<size_t>(part.kind)]);
  }
  return json;
}

Json TimelineJson(const std::vector<Slice>& timeline) {
  Json json = Json::array();
  for (const Slice& slice : timeline) {
    const auto micros = [&](Duration value) { return slice.timed ? Json(Micros(value)) : Json(); };
    json.push_back({{"start_s", Seconds(slice.start)},
                    {"planned", slice.ticks.planned},
                    {"missed", slice.ticks.missed()},
                    {"failed", slice.ticks.failed()},
                    {"p50_us", micros(slice.p50)},
                    {"p99_us", micros(slice.p99)},
                    {"max_us", micros(slice.max)},
                    {"points_per_second", slice.points_per_second()}});
  }
  return json;
}

Json RunJson(const Settings& settings, const Run& run) {
  const Load& load = run.load;
  const Measurement& measured = run.measurement;
  const TickCounts& ticks = measured.ticks;
  const auto offered = [&](double per_request) {
    return load.closed_loop ? Json() : Json(load.clients * load.rate * per_request);
  };
  Json json = {{"clients", load.clients},
               {"points", load.points},
               {"players", run.players(settings.points_per_player)},
               {"algorithm", AlgorithmName(run.algorithm)},
               {"measured_s", Seconds(measured.span)},
               {"stopped_early", measured.stopped_early},
               {"valid", !run.verdict.invalid_because},
               {"invalid_because", OrNull(run.verdict.invalid_because)},
               {"ticks",
                {{"on_time", ticks.on_time},
                 {"missed", ticks.missed()},
                 {"on_time_share", ticks.on_time_share()},
                 {"longest_missed_run", measured.longest_missed_run},
                 {"missed_by_tester", measured.missed_by_tester}}},
               {"requests",
                {{"planned", ticks.planned}, {"ok", ticks.answered}, {"failed", ticks.failed()}}},
               {"errors", Json::object()},
               {"latency_us", LatencyJson(measured.from_planned_send)},
               {"latency_from_real_send_us", LatencyJson(measured.from_real_send)},
               {"server_time_us", LatencyJson(measured.in_server)},
               {"send_delay_us", LatencyJson(measured.send_delay)},
               {"offered_requests_per_second", offered(1)},
               {"offered_points_per_second", offered(load.points)},
               {"requests_per_second", measured.PerSecond(ticks.answered)},
               {"points_per_second", measured.PerSecond(measured.tally.answered_points())},
               {"answers", AnswersJson(settings, measured.tally)},
               {"verify", nullptr},
               {"thresholds", Json::array()}};
  for (const auto& [cause, failure] : measured.failures) {
    json["errors"][cause] = {{"count", failure.count}, {"first_message", failure.first_message}};
  }
  if (const Tally& tally = measured.tally; settings.verify) {
    json["verify"] = {{"planted", tally.verified},
                      {"wrong", tally.wrong},
                      {"first_wrong", tally.wrong > 0 ? Json(tally.first_wrong) : Json()}};
  }
  for (const auto& [name, limit, value, passed] : run.verdict.checks) {
    json["thresholds"].push_back(
        {{"name", name}, {"limit", limit}, {"measured", value}, {"passed", passed}});
  }
  return json;
}

// Adds the parameters whose names `json` does not have yet.
void AddParameters(const KindVariant& kind, Json& json) {
  ForEachParameter(kind, [&](const ParameterInfo& parameter, const auto& value) {
    json.emplace(std::string(parameter.name), ValueJson(value));
  });
}

Json QueryJson(const QueryFlags& query, const std::vector<KindShare>& mix) {
  Json json;
  for (const KindVariant& kind : query.kinds) AddParameters(kind, json);
  if (query.all_algorithms) json["algorithm"] = "all";
  json["only_groups"] = query.filter.only_groups;
  json["skip_groups"] = query.filter.skip_groups;
  if (!query.scene_file.empty()) json["skip_instances"] = query.filter.skip_instances;
  if (query.max_hits) json["max_hits"] = *query.max_hits;
  json["max_slope_degrees"] = ValueJson(query.filter.max_slope_degrees);
  ForEachColumn(kAllDetails, [&](const auto& column) {
    json["details"][std::string(column.name)] = query.details.*column.detail;
  });
  for (const KindShare& part : mix) {
    AddParameters(query.Of(part.kind),
                  json["by_kind"][std::string(KindName(part.kind))] = Json::object());
  }
  return json;
}

Json SettingsJson(const Settings& settings) {
  const Load& load = settings.load;
  Json mix;
  for (const KindShare& part : settings.mix) mix[std::string(KindName(part.kind))] = part.share;
  return {{"server", settings.connection.servers},
          {"tls", settings.connection.tls.has_value()},
          {"mesh", settings.mesh},
          {"mix", mix},
          {"clients", load.clients},
          {"rate_hz", load.rate},
          {"points", load.points},
          {"points_per_player", settings.points_per_player},
          {"phase", load.aligned ? "aligned" : "spread"},
          {"duration_s", Seconds(load.duration)},
          {"warmup_s", Seconds(load.warmup)},
          {"budget_us", Micros(load.budget)},
          {"timeout_us", Micros(load.timeout)},
          {"threads", load.threads},
          {"seed", settings.seed},
          {"scatter", ValueJson(settings.scatter)},
          {"segment_length", ValueJson(settings.segment_length)},
          {"replay", settings.replay_file.empty() ? Json() : Json(settings.replay_file)},
          {"verify", settings.verify},
          {"query", QueryJson(settings.query, settings.mix)}};
}

Json CapacityJson(const Report& report) {
  if (report.settings.mode != Mode::kFindCapacity) return nullptr;
  const Run& run = report.headline();
  return {{"players", run.carried() ? run.players(report.settings.points_per_player) : 0},
          {"varied", report.settings.vary_clients ? "clients" : "points"},
          {"limited_by", report.ceiling == Ceiling::kServer   ? "server"
                         : report.ceiling == Ceiling::kTester ? "tester"
                                                              : "interruption"}};
}

}  // namespace

std::string RenderJson(const Report& report) {
  const Settings& settings = report.settings;
  Json json = {{"format_version", kFormatVersion},
               {"release", Release()},
               {"started_at", report.started_at},
               {"loop", settings.load.closed_loop ? "closed" : "open"},
               {"interrupted", report.interrupted},
               {"settings", SettingsJson(settings)},
               {"server",
                {{"release", report.server.release},
                 {"replicas", report.replicas},
                 {"threads", report.server.query_threads},
                 {"simd", report.server.simd_target},
                 {"default_algorithm", AlgorithmName(report.server.default_algorithm)}}},
               {"mesh",
                {{"version", FormatVersion(report.mesh.version)},
                 {"triangles", report.mesh.triangle_count}}},
               {"capacity", CapacityJson(report)}};
  if (const std::optional<SceneCounts>& scene = report.scene) {
    json["settings"]["mesh"] = json["mesh"]["version"] = nullptr;
    json["settings"]["scene"] = settings.query.scene_file;
    json["settings"]["moving_percent"] = settings.moving_percent;
    json["scene"] = {{"placements", scene->placements},
                     {"instances", scene->instances},
                     {"moving", scene->moving}};
  }
  json.update(RunJson(settings, report.headline()));
  json["timeline"] = TimelineJson(report.headline().measurement.timeline);
  if (settings.mode != Mode::kSingleRun) {
    for (const Run& run : report.runs) json["runs"].push_back(RunJson(settings, run));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace trihit::load
