using System;
using System.Collections.Generic;
using System.Numerics;

namespace Trihit
{
    /// <summary>Give Servers, HoldMeshes or both.</summary>
    public sealed class QuerierOptions
    {
        /// <summary>Comma-separated: HOST:PORT, HOST for port 7341, or unix:PATH.</summary>
        public string? Servers { get; set; }
        /// <summary>Also holds meshes in this process, where they answer what the servers do not.</summary>
        public bool HoldMeshes { get; set; }
        public string? Token { get; set; }
        public string? TokenFile { get; set; }
        public int MaxInFlight { get; set; } = 256;
        /// <summary>Any of the four settings below turns TLS on too.</summary>
        public bool UseTls { get; set; }
        public string? TlsCaFile { get; set; }
        public string? TlsCertFile { get; set; }
        public string? TlsKeyFile { get; set; }
        public string? TlsServerName { get; set; }
    }

    public sealed class MeshInfo
    {
        internal unsafe MeshInfo(in Native.MeshInfo info)
        {
            (Version, UpAxis, TriangleCount) = (info.Version, info.UpAxis, (int)info.TriangleCount);
            var names = new string[info.GroupCount];
            for (int i = 0; i < names.Length; ++i) names[i] = Native.Text(info.GroupNames[i]);
            GroupNames = names;
        }

        public ulong Version { get; }
        public UpAxis UpAxis { get; }
        public int TriangleCount { get; }
        /// <summary>What Result.Groups refers to.</summary>
        public IReadOnlyList<string> GroupNames { get; }
    }

    /// <summary>
    /// Servers, meshes in this process, or servers with those meshes as their fallback. Any thread may
    /// use it. Its methods block, so keep them out of a tick. They throw TrihitException.
    /// </summary>
    public sealed unsafe class Querier : IDisposable
    {
        internal readonly Native.QuerierHandle Handle;

        /// <summary>Touches no network, so the servers need not be up.</summary>
        public Querier(QuerierOptions options)
        {
            using var arena = new Arena();
            var native = new Native.Options
            {
                Size = (uint)sizeof(Native.Options),
                HoldMeshes = options.HoldMeshes ? 1u : 0u,
                Servers = arena.Text(options.Servers),
                Token = arena.Text(options.Token),
                TokenFile = arena.Text(options.TokenFile),
                MaxInFlight = checked((uint)options.MaxInFlight),
                UseTls = options.UseTls ? 1u : 0u,
                TlsCaFile = arena.Text(options.TlsCaFile),
                TlsCertFile = arena.Text(options.TlsCertFile),
                TlsKeyFile = arena.Text(options.TlsKeyFile),
                TlsServerName = arena.Text(options.TlsServerName),
            };
            Native.Check(Native.trihit_querier_create(&native, out Handle));
        }

        /// <summary>The connections close once its requests are disposed too.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>Waits until a server answers, so that the first tick need not.</summary>
        public void Connect(TimeSpan timeout) => Native.Check(Native.trihit_connect(Handle, Native.Micros(timeout)));

        /// <summary>
        /// Takes three indices a triangle and, with group names, an index into those for each triangle. A
        /// mesh that this process holds stays there even if a server fails the upload.
        /// </summary>
        public MeshInfo PutMesh(string name, ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices,
            UpAxis upAxis = UpAxis.Y, ReadOnlySpan<string> groupNames = default, ReadOnlySpan<int> groups = default)
        {
            if (indices.Length % 3 != 0) throw new ArgumentException("Give three indices a triangle.", nameof(indices));
            if (groups.Length != (groupNames.IsEmpty ? 0 : indices.Length / 3))
                throw new ArgumentException("Give a group for each triangle, and the groups' names.", nameof(groups));
            using var arena = new Arena();
            Native.MeshInfo info = EmptyInfo;
            fixed (Vector3* vertexData = vertices)
            fixed (int* indexData = indices, groupData = groups)
            {
                var mesh = new Native.Mesh
                {
                    Size = (uint)sizeof(Native.Mesh),
                    UpAxis = upAxis,
                    Vertices = vertexData,
                    VertexCount = (nuint)vertices.Length,
                    Indices = indexData,
                    TriangleCount = (nuint)(indices.Length / 3),
                    GroupNames = arena.Texts(groupNames),
                    GroupCount = (nuint)groupNames.Length,
                    Groups = groupData,
                };
                Native.Check(Native.trihit_put_mesh(Handle, arena.Text(name), &mesh, &info));
            }
            return new MeshInfo(info);
        }

        /// <summary>Takes a .trimesh file, as <c>trihit bake</c> makes.</summary>
        public MeshInfo PutMeshFile(string name, string path)
        {
            using var arena = new Arena();
            Native.MeshInfo info = EmptyInfo;
            Native.Check(Native.trihit_put_mesh_file(Handle, arena.Text(name), arena.Text(path), &info));
            return new MeshInfo(info);
        }

        public MeshInfo GetMesh(string name)
        {
            using var arena = new Arena();
            Native.MeshInfo info = EmptyInfo;
            Native.Check(Native.trihit_get_mesh(Handle, arena.Text(name), &info));
            return new MeshInfo(info);
        }

        public void DeleteMesh(string name)
        {
            using var arena = new Arena();
            Native.Check(Native.trihit_delete_mesh(Handle, arena.Text(name)));
        }

        private static Native.MeshInfo EmptyInfo => new Native.MeshInfo { Size = (uint)sizeof(Native.MeshInfo) };
    }
}
