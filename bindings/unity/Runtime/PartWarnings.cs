using System;
using System.Text;

namespace Tracerline
{
    /// <summary>Likely mistakes of the game's, which no call can refuse.</summary>
    public static unsafe class PartWarnings
    {
        /// <summary>
        /// Those that a server, a resolver, a set of checks, a client or a pool has seen so far, one of each kind.
        /// Log each kind once.
        /// </summary>
        public static ReadOnlySpan<TlWarning> Warnings(this Part part)
        {
            TlWarning* warnings;
            nuint count;
            part.Check(Native.tl_warnings(part.Pointer, part.Handle, (nuint)sizeof(TlWarning), &warnings, &count));
            return new ReadOnlySpan<TlWarning>(warnings, (int)count);
        }
    }

    public unsafe partial struct TlWarning
    {
        /// <summary>The cause and the cure. Read it before the next Warnings. It allocates.</summary>
        public readonly string Message => message == null ? "" : Encoding.UTF8.GetString(message, (int)length);
    }
}
