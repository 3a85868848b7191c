using System.Collections.Generic;
using System.Reflection;
using UnityEngine;

namespace StandIns
{
    /// <summary>The tests' hold on the stand-ins: it plays frames, and keeps what was drawn and logged.</summary>
    public static class Engine
    {
        public const double FrameTime = 1.0 / 60;

        public static readonly List<GameObject> Objects = new List<GameObject>();
        public static readonly List<string> Log = new List<string>();
        public static readonly List<string> Warnings = new List<string>();
        public static readonly List<string> Errors = new List<string>();
        public static readonly List<Matrix4x4> Instances = new List<Matrix4x4>();

        // In the order of execution.
        private static readonly List<MonoBehaviour> Scripts = new List<MonoBehaviour>();
        private static readonly string[] Phases = { "FixedUpdate", "Update", "LateUpdate" };

        public static string DataPath { get; set; }

        /// <summary>How many have been made and not disposed of.</summary>
        public static int NativeArrays { get; internal set; }

        public static void Play(int frames)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                Time.unscaledTimeAsDouble += FrameTime;
                Time.timeAsDouble += FrameTime * Time.timeScale;
                Instances.Clear();
                while (Scripts.Find(script => script.IsLive && !script.Started) is MonoBehaviour fresh)
                {
                    fresh.Started = true;
                    fresh.Send("Start");
                }
                foreach (string phase in Phases)
                {
                    SendToAll(phase);
                }
            }
        }

        public static void Reset()
        {
            while (Objects.Count != 0)
            {
                Object.Destroy(Objects[0]);
            }
            Scripts.Clear();
            Log.Clear();
            Warnings.Clear();
            (Time.timeAsDouble, Time.unscaledTimeAsDouble, Time.timeScale) = (0, 0, 1);
        }

        internal static void Add(MonoBehaviour script)
        {
            if (script != null)
            {
                Scripts.Insert(Scripts.FindLastIndex(other => OrderOf(other) <= OrderOf(script)) + 1, script);
                script.Settle();
            }
        }

        internal static void Settle()
        {
            for (int index = 0; index < Scripts.Count; index++)
            {
                Scripts[index].Settle();
            }
        }

        private static int OrderOf(MonoBehaviour script) =>
            script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;

        private static void SendToAll(string message)
        {
            for (int index = 0; index < Scripts.Count; index++)
            {
                if (Scripts[index].IsLive)
                {
                    Scripts[index].Send(message);
                }
            }
        }
    }
}
