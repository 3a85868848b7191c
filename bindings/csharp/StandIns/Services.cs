using System;
using System.Text;
using StandIns;

namespace UnityEngine
{
    public static class Application
    {
        public static string persistentDataPath => Engine.DataPath;
    }

    public static class Debug
    {
        public static void Log(object message) => Engine.Log.Add(message.ToString());

        public static void LogWarning(object message, Object context) => Engine.Warnings.Add(message.ToString());

        public static void LogError(object message, Object context) => Engine.Errors.Add(message.ToString());

        public static void LogException(Exception exception) => Engine.Errors.Add(exception.ToString());
    }

    public static class Time
    {
        public static float timeScale { get; set; } = 1;

        public static float time => (float)timeAsDouble;

        public static double timeAsDouble { get; internal set; }

        public static double fixedTimeAsDouble => timeAsDouble;

        public static double unscaledTimeAsDouble { get; internal set; }
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) => bytes = Encoding.UTF8.GetBytes(text);

        public byte[] bytes { get; }
    }

    public sealed class Mesh : Object
    {
    }

    public class Material : Object
    {
        public Material(Material source) => enableInstancing = source?.enableInstancing ?? false;

        public bool enableInstancing { get; set; }
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; } = new Mesh();
    }

    public sealed class MeshRenderer : Component
    {
        public Material sharedMaterial { get; } = new Material(null);
    }

    public sealed class TrailRenderer : Component
    {
        public void Clear()
        {
        }
    }

    public readonly struct RenderParams
    {
        public RenderParams(Material mat) => material = mat;

        public Material material { get; }
    }

    public static class Graphics
    {
        public static void RenderMeshInstanced<T>(
            in RenderParams rparams, Mesh mesh, int submeshIndex, T[] instanceData, int instanceCount = -1)
            where T : unmanaged
        {
            if (!rparams.material.enableInstancing || mesh == null || instanceCount is < 1 or > 511)
            {
                throw new InvalidOperationException($"{instanceCount} instances cannot be drawn");
            }
            for (int index = 0; index < instanceCount; index++)
            {
                Engine.Instances.Add(((Matrix4x4[])(object)instanceData)[index]);
            }
        }
    }
}
