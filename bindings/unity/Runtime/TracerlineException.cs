using System;

namespace Tracerline
{
    /// <summary>A call was refused, and has changed nothing. The message names the cause.</summary>
    public sealed class TracerlineException : Exception
    {
        internal TracerlineException(TlStatus status, string message) : base(message) => Status = status;

        /// <summary>The kind of cause.</summary>
        public TlStatus Status { get; }
    }
}
