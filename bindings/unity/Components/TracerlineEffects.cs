using UnityEngine;

namespace Tracerline
{
    /// <summary>Shows one kind of effect as pooled instances of a prefab, and removes retracted ones.</summary>
    [RequireComponent(typeof(TracerlineManager))]
    public sealed class TracerlineEffects : MonoBehaviour
    {
        /// <summary>The effects that have a place.</summary>
        public enum Occasion { Impact, Blast, Muzzle }

        public Occasion On;

        [Tooltip("An impact's cue, or the weapon of a blast or a muzzle flash. With none, all of them.")]
        public string Name = "";

        [Tooltip("Its Z points out of the surface, or along the shot.")]
        public GameObject Prefab;

        public float Seconds = 2;

        [Tooltip("Beyond this many at once, the oldest is reused.")]
        public int Most = 64;

        private TracerlineManager manager;
        private EffectPool pool;

        private TlEffectKind Kind => On switch
        {
            Occasion.Blast => TlEffectKind.Blast,
            Occasion.Muzzle => TlEffectKind.Muzzle,
            _ => TlEffectKind.Impact,
        };

        private void OnEnable()
        {
            pool = new EffectPool(() => new PooledObject(Prefab));
            manager = GetComponent<TracerlineManager>();
            manager.Drawn += Draw;
            manager.Stopped += pool.Dispose;
        }

        private void OnDisable()
        {
            manager.Drawn -= Draw;
            manager.Stopped -= pool.Dispose;
            pool.Dispose();
        }

        private void Draw(Session session)
        {
            if (Prefab == null)
            {
                Debug.LogError($"Tracerline: the effects on {On} `{Name}` have no prefab.", this);
                enabled = false;
                return;
            }
            double now = Time.timeAsDouble;
            uint wanted = NameCache.Id(Name);
            pool.Expire(now);
            foreach (ref readonly TlEffect effect in session.Client.Effects())
            {
                uint named = On == Occasion.Impact ? effect.Cue : session.Armoury.NameOf(effect.Source.Weapon);
                if (effect.Kind == Kind && (wanted == 0 || wanted == named))
                {
                    pool.Show(effect, now + Seconds, Most);
                }
                else if (effect.Kind == TlEffectKind.Retract && On != Occasion.Muzzle)
                {
                    pool.Retract(effect);
                }
            }
        }
    }
}
