// The model to its messages and back, and the messages that are refused.

#include <gmock/gmock.h>
#include <google/protobuf/wrappers.pb.h>

#include "proto/codec/mesh_codec.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit::testing {
namespace {

using ::testing::ElementsAreArray;
using ::testing::HasSubstr;

constexpr std::array<Vec2, 2> kFlatPoints = {{{1, 2}, {3, 4}}};
constexpr std::array<Vec3, 2> kPoints = {{{1, 2, 3}, {4, 5, 6}}};
constexpr std::array<Segment, 2> kSegments = {{{kPoints[0], kPoints[1]}, {}}};

v1::Query Encoded(const Query& query) {
  v1::Query message;
  EncodeQuery("m", 9, query, message);
  return message;
}

StatusCode Verdict(const v1::Query& message) {
  Query query;
  const Status decoded = DecodeQuery(message, query);
  return (decoded.ok() ? ValidateQuery(query) : decoded).code();
}

TEST(QueryCodec, EachKindComesBackAsItWentAndKeepsNothingOfTheQueryBefore) {
  Query decoded;
  for (const Query& query : std::vector<Query>{
           {Locate{kFlatPoints, Algorithm::kParametric},
            {{"a", "b"}, {"c"}, 45},
            {true, false, true}},
           {Thick{kPoints, 0}},
           {Nearest{kPoints, 0}, {.max_slope_degrees = 0}, {false, true, false, true}},
           {Nearest{kPoints}, {.skip_instances = {7, 0}}, {}, kMaxHits},
           {Nearest{kPoints}},
           {Ground{kPoints, kUnlimited, 0}},
           {Raycast{kSegments, true}},
           {Inside{kPoints}},
           {Sweep{kSegments, 1, {2, 3, 4}}, {}, {.contact_normals = true}},
           {Sweep{kSegments, 1}},
           {Move{kSegments, 1, 2, 3, 0, 5, 0.5F}},
           {Move{kSegments, 1, 2, 3}}}) {
    const v1::Query message = Encoded(query);
    ASSERT_TRUE(DecodeQuery(message, decoded).ok());
    EXPECT_EQ(ItemCount(message), 2);
    EXPECT_EQ(KindOf(message), KindOf(query));
    EXPECT_THAT(Coordinates(decoded), ElementsAreArray(Coordinates(query)));
    EXPECT_TRUE(SameExceptItems(decoded, query)) << message.DebugString();
  }
}

TEST(QueryCodec, AMissingParameterIsNotReadAsZeroAndHalfAPointIsRefused) {
  v1::Query message;
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
  message.mutable_ground();
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
  message.mutable_thick();
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
  message.mutable_thick()->set_half_thickness(0);
  EXPECT_EQ(Verdict(message), StatusCode::kOk);
  message.mutable_thick()->add_points(1);
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
}

TEST(QueryCodec, ASweepOrAMoveNeedsItsSizesAndAWholeHalfAxis) {
  v1::Query message = Encoded({Move{kSegments, 1, 2, 0}});
  message.mutable_move()->clear_step_up();
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
  message.mutable_sweep();
  EXPECT_EQ(Verdict(message), StatusCode::kInvalidArgument);
  message.mutable_sweep()->set_radius(1);
  for (int floats = 0; floats <= 6; ++floats) {
    EXPECT_EQ(Verdict(message) == StatusCode::kOk, floats == 0 || floats == 3) << floats;
    message.mutable_sweep()->add_half_axis(1);
  }
}

TEST(QueryCodec, AQueryWithoutTheNewerFieldsSendsNoneOfThem) {
  v1::Query message = Encoded({Nearest{kPoints}, {.skip_instances = {1}}, {}, 2});
  message.set_scene(0);
  EncodeQuery("m", 9, {Nearest{kPoints}}, message);
  EXPECT_FALSE(message.has_scene() || message.has_filter());
  EXPECT_EQ(message.max_hits(), 0);
}

TEST(SceneCodec, ASceneComesBackAsItWentAndKeepsNothingOfTheOneBefore) {
  const Scene scene = {{{"door", {Transform::FromParts({1, 2, 3}), Transform()}, 9}, {"lift", {}}}};
  v1::Scene message;
  EncodeScene({std::vector<Placement>(3, {"old", {Transform()}, 5})}, message);
  EncodeScene(scene, message);
  ASSERT_EQ(message.placements_size(), 2);
  EXPECT_EQ(InstanceCount(message), 2);
  EXPECT_EQ(message.placements(0).transforms(7), 2);
  for (int i = 0; const Placement& placement : scene.placements) {
    const v1::Placement& sent = message.placements(i++);
    EXPECT_EQ(sent.mesh(), placement.mesh);
    EXPECT_EQ(sent.mesh_version(), placement.mesh_version);
    EXPECT_TRUE(std::ranges::equal(*DecodeTransforms(sent), placement.transforms));
  }
  EXPECT_TRUE(CheckScene(message).ok());
  v1::Scene::GetReflection()->MutableUnknownFields(&message)->AddVarint(99, 1);
  EXPECT_EQ(CheckScene(message).code(), StatusCode::kUnimplemented);
}

TEST(QueryCodec, AnUnknownFieldAnywhereIsUnimplemented) {
  for (size_t place = 0; place < 4; ++place) {
    v1::Query message = Encoded({Nearest{kPoints}});
    const std::array<google::protobuf::Message*, 4> parts = {
        &message, message.mutable_filter(), message.mutable_details(), message.mutable_nearest()};
    parts[place]->GetReflection()->MutableUnknownFields(parts[place])->AddVarint(99, 1);
    EXPECT_EQ(Verdict(message), StatusCode::kUnimplemented) << place;
  }
}

TEST(ResultCodec, RefusesAColumnOfAnotherLengthAndAnErrorThatSaysOk) {
  Result result;
  const ResultView view = ShapeResult({Nearest{kPoints}}, result);
  v1::Result message;
  message.add_triangles(5);
  EXPECT_EQ(DecodeResult(message, view, 1, 1).code(), StatusCode::kInternal);
  message.add_distances(2);
  ASSERT_TRUE(DecodeResult(message, view, 1, 1).ok());
  EXPECT_EQ(result.outcomes[1], Outcome::Hit(5));
  EXPECT_EQ(result.distances[1], 2);
  message.mutable_error();
  EXPECT_EQ(DecodeResult(message, view, 1, 1).code(), StatusCode::kUnknown);
}

TEST(ResultCodec, ALongErrorIsCutBetweenCharacters) {
  v1::Error error;
  const std::string start(kMaxErrorBytes - 1, 'x');
  EncodeError({StatusCode::kNotFound, start + "é"}, error);
  EXPECT_LE(error.message().size(), kMaxErrorBytes);
  EXPECT_TRUE(v1::Error().ParseFromString(error.SerializeAsString()));
}

TEST(ResultCodec, TheLargestResponseFitsInAMessage) {
  const std::vector<float> zeros(6 * kMaxItemsPerRequest);
  for (const KindVariant& kind : kKindDefaults) {
    Query query = {kind};
    const KindInfo& info = InfoOf(KindOf(query));
    query.details = DetailsFor(info.on_request);
    SetCoordinates(
        query, std::span(zeros).first(kMaxItemsPerRequest / info.weight * info.floats_per_item));
    v1::QueryResponse response;
    v1::Result& result = *response.add_results();
    ShapeResult(query, result, /*asks_scene=*/true);
    for (size_t i = 0; i < kMaxScenesPerRequest; ++i) {
      response.add_scenes()->mutable_mesh_versions()->Resize(kMaxPlacements / kMaxScenesPerRequest,
                                                             1);
    }
    for (uint32_t& contacts : *result.mutable_contacts()) contacts = UINT32_MAX;
    while (response.results_size() < static_cast<int>(kMaxQueriesPerRequest)) {
      EncodeError({StatusCode::kNotFound, std::string(9999, 'x')},
                  *response.add_results()->mutable_error());
    }
    EXPECT_LE(response.ByteSizeLong(), kMaxMessageBytes) << info.name;
  }
}

TEST(MeshAssembler, TakesColumnsCutAnywhereAndExactlyAsLongAsDeclared) {
  Mesh mesh;
  AddGroup(mesh, Terrain(4), "ground");
  AddGroup(mesh, Box({0, 0, 0}, {1, 1, 1}), "crate");
  v1::MeshHeader header;
  EncodeMeshHeader("m", mesh, header);
  v1::MeshChunk left;
  EncodeMeshChunk(mesh, 0, left);
  MeshAssembler assembler = *MeshAssembler::Create(header);
  Random random(1);
  const auto move_some = [&](auto* from, auto* to) {
    const auto end = from->begin() + std::min<int>(random.Below(6), from->size());
    to->Add(from->begin(), end);
    from->erase(from->begin(), end);
  };
  while (left.ByteSizeLong() != 0) {
    EXPECT_THAT(MeshAssembler(assembler).Finish().status().message(), HasSubstr("but only"));
    v1::MeshChunk piece;
    move_some(left.mutable_vertices(), piece.mutable_vertices());
    move_some(left.mutable_indices(), piece.mutable_indices());
    move_some(left.mutable_groups(), piece.mutable_groups());
    ASSERT_TRUE(assembler.Add(piece).ok());
  }
  EXPECT_EQ(*MeshAssembler(assembler).Finish(), mesh);
  left.add_groups(0);
  EXPECT_THAT(assembler.Add(left).message(), HasSubstr("more arrived"));
}

std::string Repeated(std::string_view piece, int count) {
  std::string bytes;
  for (int i = 0; i < count; ++i) bytes += piece;
  return bytes;
}

// A field of bytes, under its one-byte `tag`.
std::string Wrapped(char tag, const std::string& content) {
  google::protobuf::BytesValue holder;
  holder.set_value(content);
  return holder.SerializeAsString().replace(0, 1, 1, tag);
}

TEST(WireGuard, RefusesAMillionEmptyPartsBeforeExpandingAny) {
  const std::string empties = Repeated({"\x12\x00", 2}, 1'000'000);
  const std::string unknown_fields = Repeated({"\x78\x00", 2}, 1'000'000);
  const std::string filter_names = Wrapped('\x12', Wrapped('\x1A', empties));
  const std::string skipped_instances =
      Wrapped('\x12', Wrapped('\x1A', Wrapped('\x22', std::string(1'000'000, 1))));
  const std::string scenes = Repeated({"\x22\x00", 2}, 1'000'000);
  const std::string placements = Wrapped('\x22', Repeated({"\x0A\x00", 2}, 1'000'000));
  for (const std::string& bytes :
       {empties, unknown_fields, filter_names, skipped_instances, scenes, placements}) {
    v1::QueryRequest request;
    EXPECT_EQ(ParseGuarded(bytes, request).code(), StatusCode::kResourceExhausted);
    EXPECT_EQ(request.SpaceUsedLong(), sizeof(request));
    EXPECT_EQ(PeekRequestId(bytes + "\x08\x07"), 7);
  }
  v1::PutMeshRequest upload;
  EXPECT_EQ(ParseGuarded(Wrapped('\x0A', Repeated({"\x2A\x00", 2}, 1'000'000)), upload).code(),
            StatusCode::kResourceExhausted);
  EXPECT_FALSE(upload.has_header());
}

TEST(WireGuard, TakesTheFullestRequestAndColumnsThatAreNotPacked) {
  const std::vector<std::string> names(kMaxFilterNamesPerRequest / kMaxQueriesPerRequest, "a");
  const v1::Query full = Encoded({Ground{kPoints, 1, 1}, {names, {}, 1}, {true, true, true, true}});
  v1::QueryRequest request;
  for (size_t i = 0; i < kMaxQueriesPerRequest; ++i) *request.add_queries() = full;
  EXPECT_TRUE(ParseGuarded(request.SerializeAsString(), request).ok());

  const std::string floats = Repeated({"\x0D\0\0\0\0", 5}, 3 * kMaxItemsPerRequest);
  ASSERT_TRUE(ParseGuarded(Wrapped('\x12', Wrapped('\x62', floats)), request).ok());
  EXPECT_EQ(ItemCount(request.queries(0)), kMaxItemsPerRequest);
}

}  // namespace
}  // namespace trihit::testing
