using Tracerline;
using UnityEngine;

/// <summary>
/// Put this on an object in a new scene, and play. A turret follows a runner who passes behind a wall, and each hit is
/// logged. It builds in code what a game would set up in the inspector.
/// </summary>
public sealed class FiringRange : MonoBehaviour
{
    // Unity's "Ignore Raycast". Targets must be off the level's layers.
    private const int TargetLayer = 2;
    private const string Weapons = @"
        [weapon.rifle]
        speed = 120
        damage = 10
        rate = 480
        impacts = { default = 'dust', target = 'blood' }";

    private TracerlineTarget runner;
    private TracerlineGun gun;

    private void Start()
    {
        GameObject wall = Block("Wall", new Vector3(3, 1, 10), new Vector3(2, 2, 0.3f));
        Block("Backstop", new Vector3(0, 2, 20), new Vector3(30, 4, 1));
        AddManager(wall);

        var turret = new GameObject("Turret");
        turret.transform.position = new Vector3(0, 1, -5);
        turret.AddComponent<TracerlineTarget>().ActorId = TracerlineManager.LonePlayer;
        gun = turret.AddComponent<TracerlineGun>();
        gun.Weapon = "rifle";

        GameObject body = GameObject.CreatePrimitive(PrimitiveType.Capsule);
        body.layer = TargetLayer;
        runner = body.AddComponent<TracerlineTarget>();
        runner.Hit += hit => Debug.Log($"the runner takes {hit.Damage}");
    }

    private void Update()
    {
        runner.transform.position = new Vector3(6 * Mathf.Sin(0.5f * Time.time), 1, 12);
        gun.AimPoint = runner.transform.position;
        gun.TriggerHeld = true;
    }

    private static GameObject Block(string name, Vector3 position, Vector3 size)
    {
        GameObject block = GameObject.CreatePrimitive(PrimitiveType.Cube);
        block.name = name;
        block.transform.position = position;
        block.transform.localScale = size;
        return block;
    }

    private static void AddManager(GameObject cube)
    {
        GameObject dust = Block("Dust", default, new Vector3(0.1f, 0.1f, 0.1f));
        dust.layer = TargetLayer;
        dust.SetActive(false);

        // Inactive until it is set up, since a manager starts when it is enabled.
        var holder = new GameObject("Tracerline");
        holder.SetActive(false);
        holder.AddComponent<TracerlineManager>().Weapons = new[] { new TextAsset(Weapons) };
        TracerlineStreaks streaks = holder.AddComponent<TracerlineStreaks>();
        streaks.Mesh = cube.GetComponent<MeshFilter>().sharedMesh;
        streaks.Material = new Material(cube.GetComponent<MeshRenderer>().sharedMaterial) { enableInstancing = true };
        TracerlineEffects effects = holder.AddComponent<TracerlineEffects>();
        (effects.Name, effects.Prefab) = ("dust", dust);
        holder.SetActive(true);
    }
}
