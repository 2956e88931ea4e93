// trihit/trihit.h, member for member.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Trihit
{
    internal static unsafe class Native
    {
        private const string Library = "libtrihit.so.1";
        public const float Unset = float.NegativeInfinity;

        // The library fills or reads the fields that C# does not.
#pragma warning disable CS0649
        public struct Options
        {
            public uint Size, HoldMeshes;
            public byte* Servers, Token, TokenFile;
            public uint MaxInFlight, UseTls;
            public byte* TlsCaFile, TlsCertFile, TlsKeyFile, TlsServerName;
        }

        public struct Mesh
        {
            public uint Size;
            public UpAxis UpAxis;
            public Vector3* Vertices;
            public nuint VertexCount;
            public int* Indices;
            public nuint TriangleCount;
            public byte** GroupNames;
            public nuint GroupCount;
            public int* Groups;
        }

        public struct MeshInfo
        {
            public uint Size;
            public UpAxis UpAxis;
            public ulong Version;
            public nuint TriangleCount;
            public byte** GroupNames;
            public nuint GroupCount;
        }

        public enum Kind : uint { Locate = 1, Thick, Nearest, Ground, Raycast, Inside, Sweep, Move }

        public struct Query
        {
            public uint Size;
            public Kind Kind;
            public byte* Mesh;
            public ulong MeshVersion;
            public IntPtr Scene;
            public void* Items;
            public nuint ItemCount;
            public Details Details;
            public uint MaxHits;
            public byte** OnlyGroups;
            public nuint OnlyGroupCount;
            public byte** SkipGroups;
            public nuint SkipGroupCount;
            public int* SkipInstances;
            public nuint SkipInstanceCount;
            public Algorithm Algorithm;
            public uint AnyHit;
            public float HalfThickness, MaxDistance, StepUp, MaxDrop, Radius;
            public Vector3 HalfAxis;
            public float Height, StepDown, MaxSlopeDegrees, Skin;
        }

        public struct Response
        {
            public uint Size;
            public Source Source;
            public byte* ServerFailure;
            public long ServerMicros;
        }

        public struct Result
        {
            public uint Size, SceneVersionCount;
            public ulong* SceneVersions;
            public ulong MeshVersion;
            public nuint EntryCount;
            public int* Triangles;
            public float* Distances, Heights;
            public int* Groups, Instances;
            public Contact* Contacts;
            public Vector3* Positions, Normals, Weights, ContactNormals, Ends;
        }
#pragma warning restore CS0649

        public sealed class QuerierHandle : Handle
        {
            protected override void Destroy() => trihit_querier_destroy(handle);
        }

        public sealed class SceneHandle : Handle
        {
            protected override void Destroy() => trihit_scene_destroy(handle);
        }

        public sealed class RequestHandle : Handle
        {
            protected override void Destroy() => trihit_request_destroy(handle);
        }

        public abstract class Handle : SafeHandle
        {
            protected Handle() : base(IntPtr.Zero, ownsHandle: true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected abstract void Destroy();

            protected override bool ReleaseHandle()
            {
                Destroy();
                return true;
            }
        }

        public static void Check(StatusCode code)
        {
            if (code != StatusCode.Ok) throw new TrihitException(code, Text(trihit_last_error()));
        }

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static long Micros(TimeSpan time) =>
            time == System.Threading.Timeout.InfiniteTimeSpan ? long.MaxValue : time.Ticks / 10;

        [DllImport(Library)] public static extern byte* trihit_last_error();
        [DllImport(Library)] public static extern StatusCode trihit_querier_create(Options* options, out QuerierHandle querier);
        [DllImport(Library)] public static extern void trihit_querier_destroy(IntPtr querier);
        [DllImport(Library)] public static extern StatusCode trihit_connect(QuerierHandle querier, long timeoutMicros);
        [DllImport(Library)] public static extern StatusCode trihit_put_mesh(QuerierHandle querier, byte* name, Mesh* mesh, MeshInfo* info);
        [DllImport(Library)] public static extern StatusCode trihit_put_mesh_file(QuerierHandle querier, byte* name, byte* path, MeshInfo* info);
        [DllImport(Library)] public static extern StatusCode trihit_get_mesh(QuerierHandle querier, byte* name, MeshInfo* info);
        [DllImport(Library)] public static extern StatusCode trihit_delete_mesh(QuerierHandle querier, byte* name);
        [DllImport(Library)] public static extern StatusCode trihit_scene_create(out SceneHandle scene);
        [DllImport(Library)] public static extern void trihit_scene_destroy(IntPtr scene);
        [DllImport(Library)] public static extern StatusCode trihit_scene_place(SceneHandle scene, nuint index, byte* mesh, ulong version, Transform* transforms, nuint count);
        [DllImport(Library)] public static extern StatusCode trihit_make_transform(Vector3* position, Quaternion* rotation, Vector3* scale, Transform* transform);
        [DllImport(Library)] public static extern StatusCode trihit_request_create(QuerierHandle querier, out RequestHandle request);
        [DllImport(Library)] public static extern void trihit_request_destroy(IntPtr request);
        [DllImport(Library)] public static extern StatusCode trihit_submit(RequestHandle request, Query* queries, nuint count, long timeoutMicros);
        [DllImport(Library)] public static extern StatusCode trihit_poll(RequestHandle request, int* ended);
        [DllImport(Library)] public static extern StatusCode trihit_wait(RequestHandle request, Response* response);
        [DllImport(Library)] public static extern StatusCode trihit_get_result(RequestHandle request, nuint index, Result* result);
    }
}
