// The questions that can be asked of a mesh, and their answers. trihit::Client and trihit::Engine
// take the same types and give the same bits. collision.proto has the exact meaning of each kind.
//
// A query refers to its points and does not own them.

#ifndef TRIHIT_QUERY_H_
#define TRIHIT_QUERY_H_

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "trihit/mesh.h"

namespace trihit {

// A point seen from above: x, y for a Z-up mesh and x, z for a Y-up mesh.
struct Vec2 {
  float x = 0;
  float y = 0;

  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Segment {
  Vec3 start;
  Vec3 end;

  friend bool operator==(const Segment&, const Segment&) = default;
};

inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();

// How Locate decides whether one triangle holds a point. The three classic tests lose points on
// edges, as they do in a game.
enum class Algorithm {
  kDefault = 0,  // The server's --algorithm; exact in an Engine.
  kExact = 1,
  kBarycentric = 2,
  kDotProduct = 3,
  kParametric = 4,
};

// Which triangle holds this 2D point? Where several do, the one with the lowest index.
struct Locate {
  std::span<const Vec2> points;
  Algorithm algorithm = Algorithm::kDefault;
};

// Is this point in a triangle that has been given a thickness? Where in several, the one whose
// plane is nearest. Fills Result::distances, signed, positive on the side of the normal.
struct Thick {
  std::span<const Vec3> points;
  // How far the slab reaches on each side of the plane. It is required and finite, and may be 0.
  float half_thickness = std::numeric_limits<float>::quiet_NaN();
};

// Which point of the mesh is nearest? Fills Result::distances.
struct Nearest {
  std::span<const Vec3> points;
  float max_distance = kUnlimited;
};

// Which surface does this point stand on? The highest one on its vertical line, from `step_up`
// above it to `max_drop` below. Fills Result::heights.
struct Ground {
  std::span<const Vec3> points;
  // The agent's step height, or kUnlimited for the topmost surface. It is required.
  float step_up = std::numeric_limits<float>::quiet_NaN();
  float max_drop = kUnlimited;
};

// What does this segment hit first? Fills Result::distances, from the segment's start.
struct Raycast {
  std::span<const Segment> segments;
  // Any hit will do, as for a line of sight. Hit or miss stays the same.
  bool any_hit = false;
};

// Which closed group holds this point? Reports that group's first triangle with an area.
struct Inside {
  std::span<const Vec3> points;
};

// What does this sphere or capsule touch first, as its centre moves along this segment? A shape
// that touches the mesh at the start hits at 0, so a segment of zero length is an overlap test.
// Fills Result::distances, from the segment's start.
struct Sweep {
  std::span<const Segment> segments;
  // Required; above 0.
  float radius = std::numeric_limits<float>::quiet_NaN();
  // A capsule's axis runs from centre - half_axis to centre + half_axis. Zero makes a sphere.
  Vec3 half_axis = {};
};

// Moves a character: an upright capsule that slides along walls, climbs steps and follows the
// ground. Fills Result::ends and Result::contacts. The outcome and the details describe the ground
// on which the character stands at the end, so a miss means that it is in the air.
struct Move {
  // From the feet, which are the capsule's lowest point, to where they are wanted. The caller adds
  // gravity.
  std::span<const Segment> segments;
  // Both are required and above 0. The height is the whole capsule's, and at least twice the
  // radius.
  float radius = std::numeric_limits<float>::quiet_NaN();
  float height = std::numeric_limits<float>::quiet_NaN();
  // The tallest step that the character climbs. Required; finite; may be 0.
  float step_up = std::numeric_limits<float>::quiet_NaN();
  // How far the character is lowered to stay on the ground. It is `step_up` if absent.
  std::optional<float> step_down = {};
  // The steepest ground on which the character stands. Below 90.
  float max_slope_degrees = 45;
  // The gap that the character keeps to what it meets. Above 0 and at most the radius; a twentieth
  // of the radius if absent.
  std::optional<float> skin = {};
};

// The bits of Result::contacts. A later release may add more.
enum Contact : uint32_t {
  // A wall or a steep slope shortened or turned the move.
  kContactWall = 1,
  // Something overhead stopped a rise.
  kContactCeiling = 2,
  // The capsule started in something, and was pushed out.
  kContactPushed = 4,
  // It started in something, and no way out was found. It ends where it started.
  kContactStuck = 8,
  // A limit on work, or rounding, ended the move early. The end is still clear.
  kContactCutShort = 16,
};

// Hides triangles from one query. A hidden triangle never masks one behind it.
struct Filter {
  // If not empty, only these groups are seen. A name that the mesh lacks is an error.
  std::vector<std::string> only_groups = {};
  // These groups are not seen. A name that the mesh lacks is ignored.
  std::vector<std::string> skip_groups = {};
  // Only triangles whose normal is at most this far from straight up are seen: 45 leaves what can
  // be walked on, and 90 hides ceilings. Not for Inside.
  std::optional<float> max_slope_degrees = {};
  // These instances of a scene are not seen, such as the shooter's own vehicle.
  std::vector<uint32_t> skip_instances = {};
};

// The optional columns of Result. Inside has only `groups`.
struct Details {
  bool positions = false;
  bool normals = false;
  bool weights = false;
  bool groups = false;
  // Only for Sweep.
  bool contact_normals = false;
};

struct Query {
  // A later release may add kinds at the end.
  std::variant<Locate, Thick, Nearest, Ground, Raycast, Inside, Sweep, Move> kind;
  Filter filter = {};
  Details details = {};
  // Each point or segment gets this many entries in a row, at most 256. The first is the usual
  // answer, each later one is the answer with the earlier ones hidden, and misses fill the rest. If
  // the last is a hit, there may be more. Move and Raycast::any_hit allow only 1, and 0 means 1.
  uint32_t max_hits = 1;
};

// What one point or segment met. It does not convert to bool, because "not a hit" is not "clear":
// only is_miss() means that nothing is there.
class Outcome {
 public:
  // An outcome is invalid until it is answered.
  constexpr Outcome() = default;

  static constexpr Outcome Hit(uint32_t triangle) {
    return Outcome(static_cast<int32_t>(triangle));
  }
  static constexpr Outcome Miss() { return Outcome(kMiss); }
  static constexpr Outcome Invalid() { return Outcome(kInvalid); }

  constexpr bool is_hit() const { return code_ >= 0; }
  constexpr bool is_miss() const { return code_ == kMiss; }
  // A coordinate was NaN or beyond +-1e9.
  constexpr bool is_invalid() const { return code_ < kMiss; }

  // The index of the triangle hit. As on the wire, -1 for a miss and -2 for an invalid point.
  constexpr int32_t triangle() const { return code_; }

  friend constexpr bool operator==(Outcome, Outcome) = default;

 private:
  static constexpr int32_t kMiss = -1;
  static constexpr int32_t kInvalid = -2;

  explicit constexpr Outcome(int32_t code) : code_(code) {}

  int32_t code_ = kInvalid;
};

// The answers to one query. A column has an entry for each point or segment, or is empty if the
// query does not fill it. Where there is no hit, floats are NaN and the group is -1.
struct Result {
  // The version of the mesh that answered, or 0 for a scene.
  uint64_t mesh_version = 0;
  std::vector<Outcome> outcomes;
  std::vector<float> distances;
  // The surface's coordinate on the up axis.
  std::vector<float> heights;
  // The point on the triangle.
  std::vector<Vec3> positions;
  // The triangle's normal, of unit length.
  std::vector<Vec3> normals;
  // The position's barycentric weights for the corners a, b and c.
  std::vector<Vec3> weights;
  // An index into MeshInfo::groups.
  std::vector<int32_t> groups;
  // The unit vector from the position toward a swept shape's axis, along which to bounce or slide.
  // It is zero where the axis itself touches the triangle.
  std::vector<Vec3> contact_normals;
  // Where a character's feet arrive. It is NaN only for an invalid segment.
  std::vector<Vec3> ends;
  // What a character met on its way, as a sum of Contact bits.
  std::vector<uint32_t> contacts;
  // For a scene, the instance to which the triangle belongs, or -1 where there is no hit.
  std::vector<int32_t> instances;
};

}  // namespace trihit

#endif  // TRIHIT_QUERY_H_
