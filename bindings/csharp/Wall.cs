using System;
using Tracerline;

/// <summary>A glass wall across the Z axis.</summary>
internal sealed class Wall : IBoundedLevel
{
    private static readonly uint Glass = Names.Id("glass");

    public double Z = 20;
    public Action OnCast;

    public TlBounds Bounds { get; set; }

    public void Cast(ReadOnlySpan<TlRay> rays, Span<TlRayHit> hits)
    {
        OnCast?.Invoke();
        for (int index = 0; index < rays.Length; index++)
        {
            double distance = (Z - rays[index].Origin.Z) / rays[index].Direction.Z;
            if (distance >= 0 && distance <= rays[index].Length)
            {
                hits[index] = new TlRayHit(distance, new TlVec3(0, 0, -1), Glass, 7);
            }
        }
    }
}
