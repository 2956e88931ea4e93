// The plain values of queries and their answers. docs/queries.md explains each.

using System;
using System.Numerics;

namespace Trihit
{
    public enum StatusCode
    {
        Ok, Cancelled, Unknown, InvalidArgument, DeadlineExceeded, NotFound, AlreadyExists,
        PermissionDenied, ResourceExhausted, FailedPrecondition, Aborted, OutOfRange, Unimplemented,
        Internal, Unavailable, DataLoss, Unauthenticated,
    }

    public sealed class TrihitException : Exception
    {
        public TrihitException(StatusCode code, string message) : base($"{code}: {message}") => Code = code;

        public StatusCode Code { get; }
    }

    public enum UpAxis : uint { Y = 1, Z = 2 }

    public enum Algorithm : uint { Default, Exact, Barycentric, DotProduct, Parametric }

    /// <summary>The optional columns of a result.</summary>
    [Flags]
    public enum Details : uint { None = 0, Positions = 1, Normals = 2, Weights = 4, Groups = 8, ContactNormals = 16 }

    [Flags]
    public enum Contact : uint { None = 0, Wall = 1, Ceiling = 2, Pushed = 4, Stuck = 8, CutShort = 16 }

    /// <summary>Who answered a request.</summary>
    public enum Source : uint { None, Server, Engine }

    public struct Segment
    {
        public Vector3 Start;
        public Vector3 End;

        public Segment(Vector3 start, Vector3 end) => (Start, End) = (start, end);
    }

    /// <summary>What a query asks: a mesh or a scene. A string or a Scene converts to it.</summary>
    public readonly struct Target
    {
        internal readonly string? Mesh;
        internal readonly ulong Version;
        internal readonly Scene? Scene;

        /// <summary>If the version is not 0, the query fails unless the mesh has it.</summary>
        public Target(string mesh, ulong version = 0) => (Mesh, Version, Scene) = (mesh, version, null);

        public Target(Scene scene) => (Mesh, Version, Scene) = (null, 0, scene);

        public static implicit operator Target(string mesh) => new Target(mesh);

        public static implicit operator Target(Scene scene) => new Target(scene);
    }

    /// <summary>What any kind of query may have.</summary>
    public struct QueryOptions
    {
        public Details Details;
        /// <summary>Each point or segment gets this many entries in a row. 0 means 1.</summary>
        public int MaxHits;
        public string[]? OnlyGroups;
        public string[]? SkipGroups;
        public int[]? SkipInstances;
        /// <summary>Hides steeper triangles. For a move, it is the steepest ground instead.</summary>
        public float? MaxSlopeDegrees;
    }
}
