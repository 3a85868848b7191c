using System;

namespace AOT
{
    /// <summary>
    /// Has Mono and IL2CPP compile a way in for native code. This assembly does not refer to Unity's own, so here is
    /// one of the same full name: IL2CPP has been reported to ignore it in any other namespace.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) => _ = signature;
    }
}
