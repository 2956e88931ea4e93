using System;
using System.Numerics;

namespace Trihit
{
    /// <summary>
    /// The answers to one query. A column is empty if the query does not fill it, and reading one throws
    /// if the query has failed. Where there is no hit, floats are NaN, and groups and instances are -1.
    /// The spans point into the request, so drop them before it is submitted again or disposed. They
    /// do not keep it alive, so hold it in a field or a using statement.
    /// </summary>
    public readonly unsafe struct Result
    {
        /// <summary>Only this means that nothing is there.</summary>
        public const int Miss = -1;
        /// <summary>A coordinate was NaN or beyond 1e9.</summary>
        public const int InvalidPoint = -2;

        private readonly Request? request;
        private readonly int generation;
        private readonly Native.Result native;
        private readonly string? message;

        internal Result(Request request, in Native.Result native, StatusCode code)
        {
            this.request = request;
            this.native = native;
            generation = request.Generation;
            Code = code;
            message = code == StatusCode.Ok ? null : Native.Text(Native.trihit_last_error());
        }

        public StatusCode Code { get; }
        public bool Ok => request != null && Code == StatusCode.Ok;
        /// <summary>Why the query has failed.</summary>
        public string Message => message ?? "";

        /// <summary>0 for a scene, which has a version for each placement instead.</summary>
        public ulong MeshVersion => native.MeshVersion;
        public ReadOnlySpan<ulong> SceneVersions => Column(native.SceneVersions, native.SceneVersionCount);

        /// <summary>The triangle's index, Miss or InvalidPoint.</summary>
        public ReadOnlySpan<int> Triangles => Column(native.Triangles, native.EntryCount);
        public ReadOnlySpan<float> Distances => Column(native.Distances, native.EntryCount);
        public ReadOnlySpan<float> Heights => Column(native.Heights, native.EntryCount);
        public ReadOnlySpan<Vector3> Positions => Column(native.Positions, native.EntryCount);
        public ReadOnlySpan<Vector3> Normals => Column(native.Normals, native.EntryCount);
        public ReadOnlySpan<Vector3> Weights => Column(native.Weights, native.EntryCount);
        /// <summary>Indices into MeshInfo.GroupNames.</summary>
        public ReadOnlySpan<int> Groups => Column(native.Groups, native.EntryCount);
        public ReadOnlySpan<Vector3> ContactNormals => Column(native.ContactNormals, native.EntryCount);
        /// <summary>Where each character's feet arrive, even if it is in the air.</summary>
        public ReadOnlySpan<Vector3> Ends => Column(native.Ends, native.EntryCount);
        public ReadOnlySpan<Contact> Contacts => Column(native.Contacts, native.EntryCount);
        public ReadOnlySpan<int> Instances => Column(native.Instances, native.EntryCount);

        private ReadOnlySpan<T> Column<T>(T* data, nuint count) where T : unmanaged
        {
            if (Code != StatusCode.Ok) throw new TrihitException(Code, Message);
            if (request?.Generation != generation)
                throw new InvalidOperationException("The request has been submitted again or disposed.");
            return new ReadOnlySpan<T>(data, data == null ? 0 : (int)count);
        }
    }
}
