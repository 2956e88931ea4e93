#include "client/common/scene_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "client/common/json_file.h"
#include "client/common/quantities.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"

namespace trihit {
namespace {

using Rows = std::array<float, 12>;

// Checks that `json` is an object, like `example`, with no keys but the `known` ones.
Status CheckKeys(const FloatJson& json, const std::vector<std::string>& known,
                 std::string_view example) {
  if (!json.is_object()) return InvalidArgument("write an object here, such as {}", example);
  for (const auto& [key, value] : json.get_ref<const FloatJson::object_t&>()) {
    if (std::ranges::count(known, key) == 0)
      return InvalidArgument("{} is not a key{}", Quoted(key), Suggest(key, known, "keys"));
  }
  return {};
}

bool IsListOfNumbers(const FloatJson& json, size_t count) {
  return json.is_array() && json.size() == count &&
         std::all_of(json.begin(), json.end(), [](auto& item) { return item.is_number(); });
}

// Leaves `numbers` as they are if the instance lacks the key.
template <size_t kCount>
Status ReadNumbers(const FloatJson& instance, const char* key, std::string_view meaning,
                   std::array<float, kCount>& numbers) {
  const auto found = instance.find(key);
  if (found == instance.end()) return {};
  if (!IsListOfNumbers(*found, kCount)) {
    return InvalidArgument("\"{}\" must be one list of {} numbers: {}", key, kCount, meaning);
  }
  found->get_to(numbers);
  return {};
}

Status RefuseFourByFour(const std::array<float, 16>& m) {
  const bool may_be_rows = m[12] == 0 && m[13] == 0 && m[14] == 0;
  const bool may_be_columns = m[3] == 0 && m[7] == 0 && m[11] == 0;
  const Rows transposed = {m[0], m[4],  m[8], m[12], m[1],  m[5],
                           m[9], m[13], m[2], m[6],  m[10], m[14]};
  if (may_be_columns && !may_be_rows) {
    return InvalidArgument("\"matrix\" has 16 numbers in columns, and needs 12 in rows; write [{}]",
                           fmt::join(transposed, ", "));
  }
  return InvalidArgument(
      "\"matrix\" has 16 numbers, and needs 12; write it in rows, and leave out the last row, "
      "0, 0, 0, 1");
}

// Whether three vectors within `m` are at right angles, as the axes of a rotation and a scale are.
// Vector i has the components m[i * apart + j * step].
bool AreAtRightAngles(const Rows& m, size_t apart, size_t step) {
  // This lets numbers that were typed with two decimals pass.
  constexpr double kLargestCosine = 0.02;
  const auto dot = [&](size_t a, size_t b) {
    double sum = 0;
    for (size_t j = 0; j < 3; ++j) sum += double{m[a * apart + j * step]} * m[b * apart + j * step];
    return sum;
  };
  return std::ranges::all_of(std::array<size_t, 3>{0, 1, 2}, [&](size_t a) {
    const size_t b = (a + 1) % 3;
    return std::abs(dot(a, b)) < kLargestCosine * std::sqrt(dot(a, a) * dot(b, b));
  });
}

// Game engines store a 3 x 3 basis, in columns or in rows, and then the position. Read as three
// rows of four, that shears or flattens the mesh. So may a matrix that is meant, which is why this
// gives only a warning.
bool LooksTransposed(const Rows& m) {
  return !AreAtRightAngles(m, 1, 4) && (AreAtRightAngles(m, 3, 1) || AreAtRightAngles(m, 1, 3));
}

StatusOr<Transform> ReadMatrix(const FloatJson& instance) {
  for (const char* part : {"position", "quaternion", "scale"}) {
    if (!instance.contains(part)) continue;
    return InvalidArgument(
        "it has both \"matrix\" and \"{}\"; give a matrix alone, or a position, quaternion and "
        "scale",
        part);
  }
  if (const FloatJson& matrix = instance.at("matrix"); IsListOfNumbers(matrix, 16))
    return RefuseFourByFour(matrix.get<std::array<float, 16>>());
  Transform transform;
  TRIHIT_RETURN_IF_ERROR(ReadNumbers(
      instance, "matrix", "three rows of four, each ending with a coordinate of the position",
      transform.rows));
  return transform;
}

StatusOr<Transform> ReadParts(const FloatJson& instance) {
  std::array<float, 3> position = {0, 0, 0};
  std::array<float, 4> turn = {0, 0, 0, 1};
  std::array<float, 3> scale = {1, 1, 1};
  TRIHIT_RETURN_IF_ERROR(ReadNumbers(instance, "position", "[x, y, z]", position));
  TRIHIT_RETURN_IF_ERROR(ReadNumbers(instance, "quaternion", "[x, y, z, w], not angles", turn));
  TRIHIT_RETURN_IF_ERROR(ReadNumbers(instance, "scale", "[x, y, z]", scale));
  if (turn == std::array<float, 4>{})
    return InvalidArgument("\"quaternion\" is zero; for no rotation, write [0, 0, 0, 1]");
  if (double{scale[0]} * scale[1] * scale[2] < 0) {
    const size_t axis = scale[0] < 0 ? 0 : scale[1] < 0 ? 1 : 2;
    scale[axis] = -scale[axis];
    return InvalidArgument(
        "\"scale\" mirrors the mesh; upload a copy with `trihit put FILE --mirror {}`, and place "
        "that with the scale [{}]",
        "xyz"[axis], fmt::join(scale, ", "));
  }
  return Transform::FromParts({position[0], position[1], position[2]},
                              {turn[0], turn[1], turn[2], turn[3]}, {scale[0], scale[1], scale[2]});
}

StatusOr<Transform> ReadInstance(const FloatJson& json) {
  // Game engines use this key, and its nearest spelling would be "position".
  if (json.contains("rotation"))
    return InvalidArgument(R"("rotation" is not a key; write "quaternion": [x, y, z, w])");
  TRIHIT_RETURN_IF_ERROR(
      CheckKeys(json, {"position", "quaternion", "scale", "matrix"}, R"({"position": [1, 0, 2]})"));
  return json.contains("matrix") ? ReadMatrix(json) : ReadParts(json);
}

StatusOr<std::string> ReadMeshName(const FloatJson& placement) {
  for (const char* key : {"position", "quaternion", "scale", "matrix"}) {
    if (!placement.contains(key)) continue;
    return InvalidArgument(R"("{0}" belongs to an instance; write "instances": [{{"{0}": ...}}])",
                           key);
  }
  TRIHIT_RETURN_IF_ERROR(CheckKeys(placement, {"mesh", "instances"}, R"({"mesh": "keep"})"));
  if (!placement.contains("mesh") || !placement.at("mesh").is_string())
    return InvalidArgument("give \"mesh\", the name of a mesh on the server, in quotes");
  const auto& name = placement.at("mesh").get_ref<const std::string&>();
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  return name;
}

Status TooMany(size_t limit, std::string_view things) {
  return MakeError(StatusCode::kResourceExhausted,
                   "a scene may have at most {} {}; merge some that stand still into one mesh",
                   FormatCount(limit), things);
}

class SceneReader {
 public:
  explicit SceneReader(const std::function<void(std::string_view)>& on_warning)
      : on_warning_(on_warning) {}

  StatusOr<Scene> Read(const FloatJson& root) && {
    constexpr std::string_view kExample = R"({"placements": [{"mesh": "keep"}]})";
    TRIHIT_RETURN_IF_ERROR(CheckKeys(root, {"placements"}, kExample));
    const auto placements = root.find("placements");
    if (placements == root.end() || !placements->is_array() || placements->empty())
      return InvalidArgument("\"placements\" must list at least one mesh, as in {}", kExample);
    if (placements->size() > kMaxPlacements) return TooMany(kMaxPlacements, "placements");
    for (const FloatJson& placement : *placements) {
      const Status added = AddPlacement(placement);
      if (!added.ok()) return WithContext(place_, added);
    }
    return std::move(scene_);
  }

 private:
  Status AddPlacement(const FloatJson& json) {
    const std::string here = place_ = fmt::format("placements[{}]", scene_.placements.size());
    TRIHIT_ASSIGN_OR_RETURN(const std::string mesh, ReadMeshName(json));
    const FloatJson unmoved = FloatJson::array({FloatJson::object()});
    const FloatJson& instances = json.contains("instances") ? json.at("instances") : unmoved;
    if (!instances.is_array())
      return InvalidArgument(R"("instances" must be a list, such as [{{"position": [1, 0, 2]}}])");
    instance_count_ += instances.size();
    if (instance_count_ > kMaxInstances) return TooMany(kMaxInstances, "instances");

    Placement placement = {.mesh = mesh, .transforms = {}};
    for (const FloatJson& instance : instances) {
      place_ = fmt::format("{}.instances[{}]", here, placement.transforms.size());
      TRIHIT_ASSIGN_OR_RETURN(const Transform transform, ReadInstance(instance));
      if (!warned_ && instance.contains("matrix")) WarnIfTransposed(transform.rows);
      placement.transforms.push_back(transform);
    }
    scene_.placements.push_back(std::move(placement));
    return {};
  }

  void WarnIfTransposed(const Rows& m) {
    warned_ = LooksTransposed(m);
    if (!warned_) return;
    const Rows rows = {m[0], m[3], m[6], m[9], m[1], m[4], m[7], m[10], m[2], m[5], m[8], m[11]};
    on_warning_(fmt::format(
        "{}: \"matrix\" shears or flattens the mesh, and looks transposed; if it lists the x, y "
        "and z axes and then the position, write [{}], and check the later matrices too",
        place_, fmt::join(rows, ", ")));
  }

  const std::function<void(std::string_view)>& on_warning_;
  Scene scene_;
  size_t instance_count_ = 0;
  // The placement or the instance that is being read.
  std::string place_;
  bool warned_ = false;
};

}  // namespace

StatusOr<Scene> ReadScene(formats::Input& input,
                          const std::function<void(std::string_view)>& on_warning) {
  FloatJson root;
  TRIHIT_RETURN_IF_ERROR(ReadJson(input, root));
  return SceneReader(on_warning).Read(root);
}

}  // namespace trihit
