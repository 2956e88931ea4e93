// Uploads a floor with a wall on it, and asks one tick's queries on a stream.

import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";
import { checker } from "./checked.js";

function fail(error) {
  console.error(error.message);
  process.exit(1);
}

// Only -1 is a miss. Any other negative triangle marks an invalid point.
function show(kind, triangles, values) {
  triangles.forEach((triangle, i) => {
    if (triangle >= 0) console.log(`${kind}: triangle ${triangle} at ${values[i]}`);
    else console.log(`${kind}: ${triangle === -1 ? "miss" : "invalid"}`);
  });
}

const address = process.argv[2] ?? fail({ message: "Usage: node tick.js HOST:PORT" });
const inCheckout = fileURLToPath(new URL("../../../proto", import.meta.url));
const definition = protoLoader.loadSync("trihit/v1/mesh.proto", {
  includeDirs: [process.env.TRIHIT_PROTO_DIR ?? inCheckout, "/usr/share/trihit/proto"],
  keepCase: true,
  longs: String, // A mesh's version does not fit a Number.
  enums: String,
  defaults: true,
  oneofs: true,
});
const checked = checker(definition);
const { MeshService, CollisionService } = grpc.loadPackageDefinition(definition).trihit.v1;
const connect = (Service) =>
  new Service(address, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
const options = { deadline: Date.now() + 10_000 };

const vertices = new Float32Array([-9, 0, -9, 0, 0, 9, 9, 0, -9, 2, 0, -9, 2, 0, 9, 2, 9, 0]);
const header = { name: "yard", up_axis: "UP_AXIS_Y", vertex_count: 6, triangle_count: 2, group_names: ["floor", "wall"] };
const chunk = { vertices, indices: new Uint32Array([0, 1, 2, 3, 4, 5]), groups: [0, 1] };
await new Promise((resolve) => {
  const upload = connect(MeshService).putMesh(options, (error) => (error ? fail(error) : resolve()));
  upload.end(checked("PutMeshRequest", { header, chunk }));
});

const raycast = { segments: new Float32Array([0, 1, 0, 5, 1, 0]) };
const queries = [
  { mesh: "yard", ground: { points: new Float32Array([0, 1, 0, 50, 1, 0]), step_up: 0.5 } },
  { mesh: "yard", raycast },
  { mesh: "yard", raycast, filter: { skip_groups: ["wall"] } },
];
const stream = connect(CollisionService).streamQueries(options).on("error", fail);
stream.end(checked("QueryRequest", { id: 1, queries }));
for await (const response of stream) {
  for (const part of [response, ...response.results]) if (part.error) fail(part.error);
  const [ground, blocked, open] = response.results;
  show("ground", ground.triangles, ground.heights);
  show("raycast", blocked.triangles, blocked.distances);
  show("without the wall", open.triangles, open.distances);
}
