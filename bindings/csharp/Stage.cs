using System;
using System.Collections.Generic;
using StandIns;
using Tracerline;
using UnityEngine;

/// <summary>One machine's manager in the stand-in scene, and all that it has told of.</summary>
internal sealed class Stage
{
    public const string Weapons = @"
        weapon.rifle = { speed = 100, damage = 25, zones = { head = 2.0 }, impacts = { glass = 'shatter' } }
        weapon.rocket = { speed = 20, damage = 9, range = 30, splash = { radius = 1, damage = 80 } }
        weapon.swarm = { speed = 20, damage = 1, pellets = 60, spread = 20 }";

    public readonly TracerlineManager Manager;
    public readonly List<TlEvent> Events = new List<TlEvent>();
    public readonly List<TlEffect> Effects = new List<TlEffect>();

    public Stage(Action<TracerlineManager> setUp = null)
    {
        var holder = new GameObject("Manager");
        holder.SetActive(false);
        Manager = holder.AddComponent<TracerlineManager>();
        Manager.Weapons = new[] { new TextAsset(Weapons) };
        Manager.Found += Events.Add;
        Manager.Shown += Effects.Add;
        setUp?.Invoke(Manager);
        holder.SetActive(true);
    }

    public static GameObject Wall(float z, string material = null)
    {
        GameObject wall = GameObject.CreatePrimitive(PrimitiveType.Cube);
        wall.transform.position = new Vector3(0, 0, z + 0.5f);
        wall.transform.localScale = new Vector3(50, 50, 1);
        wall.GetComponent<Collider>().sharedMaterial = material == null ? null : new() { name = material };
        return wall;
    }

    public static T Part<T>(Component parent, Vector3 position = default) where T : Component
    {
        var part = new GameObject(typeof(T).Name) { layer = 2 };
        (part.transform.parent, part.transform.localPosition) = (parent.transform, position);
        return part.AddComponent<T>();
    }

    public static TracerlineGun Arm(TracerlineTarget target, string weapon = "rifle")
    {
        TracerlineGun gun = Part<TracerlineGun>(target);
        gun.Weapon = weapon;
        target.Refresh();
        return gun;
    }

    /// <summary>Fires once, and waits for all that comes of it.</summary>
    public static void Shoot(TracerlineGun gun)
    {
        Engine.Play(20);
        gun.Fire();
        Engine.Play(50);
    }

    /// <summary>Takes the errors that were logged: one for each of these, with those words in it.</summary>
    public static void ExpectErrors(params string[] words)
    {
        string all = string.Join("\n", Engine.Errors);
        Expect.That(Engine.Errors.Count == words.Length && Array.TrueForAll(words, all.Contains), all);
        Engine.Errors.Clear();
    }

    public TracerlineTarget Actor(uint id, float z)
    {
        TracerlineTarget target = new GameObject($"actor {id}") { layer = 2 }.AddComponent<TracerlineTarget>();
        (target.ActorId, target.Manager, target.transform.position) = (id, Manager, new Vector3(0, 0, z));
        return target;
    }

    /// <summary>A ball with a radius of 0.5 m.</summary>
    public TracerlineTarget Ball(uint id, float z)
    {
        TracerlineTarget target = Actor(id, z);
        target.gameObject.AddComponent<SphereCollider>();
        return target;
    }

    public List<TlEvent> Found(TlEventKind kind) => Events.FindAll(found => found.Kind == kind);

    public List<TlEffect> Shown(TlEffectKind kind) => Effects.FindAll(shown => shown.Kind == kind);
}
