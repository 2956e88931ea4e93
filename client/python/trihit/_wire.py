"""The messages of the contract that this package uses, in a descriptor pool of their own.

A packed array has the wire form of `bytes`, so it is declared as that, and Python touches none of
its elements. Every field has presence, so a parameter of 0 is sent and one of None is not.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# Each field is NUMBER:NAME:TYPE. A * marks a repeated one.
SCHEMA = {
    "QueryRequest": "1:id:uint64 2:queries:*Query 3:timeout_micros:uint32 4:scenes:*Scene",
    "Scene": "1:placements:*Placement",
    "Placement": "1:mesh:string 2:mesh_version:fixed64 3:transforms:bytes",
    "Query": """1:mesh:string 2:mesh_version:fixed64 3:filter:Filter 4:details:Details
        5:scene:uint32 6:max_hits:uint32 10:locate:Locate 11:thick:Thick 12:nearest:Nearest
        13:ground:Ground 14:raycast:Raycast 15:inside:Inside 16:sweep:Sweep 17:move:Move""",
    "Locate": "1:points_2d:bytes 2:algorithm:int32",
    "Thick": "1:points:bytes 2:half_thickness:float",
    "Nearest": "1:points:bytes 2:max_distance:float",
    "Ground": "1:points:bytes 2:step_up:float 3:max_drop:float",
    "Raycast": "1:segments:bytes 2:any_hit:bool",
    "Inside": "1:points:bytes",
    "Sweep": "1:segments:bytes 2:radius:float 3:half_axis:bytes",
    "Move": """1:segments:bytes 2:radius:float 3:height:float 4:step_up:float 5:step_down:float
        6:max_slope_degrees:float 7:skin:float""",
    "Filter": """1:only_groups:*string 2:skip_groups:*string 3:max_slope_degrees:float
        4:skip_instances:*uint32""",
    "Details": "1:positions:bool 2:normals:bool 3:weights:bool 4:groups:bool 5:contact_normals:bool",
    "QueryResponse": "1:id:uint64 2:error:Error 3:results:*Result 5:scenes:*SceneVersions",
    "SceneVersions": "1:mesh_versions:*fixed64",
    "Result": """1:error:Error 2:mesh_version:fixed64 3:triangles:bytes 4:distances:bytes
        5:heights:bytes 6:positions:bytes 7:normals:bytes 8:weights:bytes 9:groups:bytes
        10:instances:bytes 11:contact_normals:bytes 12:ends:bytes 13:contacts:bytes""",
    "Error": "1:code:int32 2:message:string",
    "MeshHeader": """1:name:string 2:up_axis:int32 3:vertex_count:uint32 4:triangle_count:uint32
        5:group_names:*string""",
    "MeshChunk": "1:vertices:bytes 2:indices:bytes 3:groups:bytes",
    "MeshInfo": """1:name:string 2:version:fixed64 3:up_axis:int32 4:vertex_count:uint32
        5:triangle_count:uint32 7:bounds_min:*float 8:bounds_max:*float 10:groups:*Group""",
    "Group": "1:name:string 2:triangle_count:uint32 3:closed:bool",
    "PutMeshRequest": "1:header:MeshHeader 2:chunk:MeshChunk 3:expected_version:fixed64",
    "PutMeshResponse": "1:mesh:MeshInfo",
    "GetMeshRequest": "1:name:string",
    "GetMeshResponse": "1:mesh:MeshInfo",
    "ListMeshesRequest": "2:page_token:string",
    "ListMeshesResponse": "1:meshes:*MeshInfo 2:next_page_token:string",
    "DeleteMeshRequest": "1:name:string",
    "DeleteMeshResponse": "",
}


def _build() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="trihit.proto", package="trihit")
    for message_name, fields in SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for number, name, kind in (field.split(":") for field in fields.split()):
            field = message.field.add(name=name, number=int(number))
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            kind = kind.lstrip("*")
            if kind in SCHEMA:
                field.type, field.type_name = field.TYPE_MESSAGE, f".trihit.{kind}"
            else:
                field.type = getattr(field, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    # The function replaced the factory in protobuf 4.22.
    factory: Any = message_factory
    make = getattr(factory, "GetMessageClass", None) or factory.MessageFactory(pool).GetPrototype
    return {name: make(pool.FindMessageTypeByName(f"trihit.{name}")) for name in SCHEMA}


MESSAGES = _build()
