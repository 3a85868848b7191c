using System;
using System.Collections.Generic;
using System.Reflection;
using StandIns;

namespace UnityEngine
{
    public enum PrimitiveType { Capsule, Cube }

    public class Object
    {
        private protected bool destroyed;

        public virtual string name { get; set; } = "";

        public static bool operator ==(Object a, Object b) => ReferenceEquals(Living(a), Living(b));

        public static bool operator !=(Object a, Object b) => !(a == b);

        /// <summary>It copies only the object itself, with no components.</summary>
        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object
        {
            var copy = new GameObject(original.name + "(Clone)");
            copy.transform.SetPositionAndRotation(position, rotation);
            copy.SetActive((original as GameObject).activeSelf);
            return copy as T;
        }

        /// <summary>At once, and not at the end of the frame.</summary>
        public static void Destroy(Object obj) => obj.End();

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => base.GetHashCode();

        internal virtual void End() => destroyed = true;

        private static Object Living(Object obj) => obj is null || obj.destroyed ? null : obj;
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
            Engine.Objects.Add(this);
        }

        public Transform transform { get; }

        public int layer { get; set; }

        public bool activeSelf { get; private set; } = true;

        public bool activeInHierarchy => activeSelf && (transform.parent?.gameObject.activeInHierarchy ?? true);

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var primitive = new GameObject(type.ToString());
            if (type == PrimitiveType.Cube)
            {
                primitive.AddComponent<BoxCollider>();
            }
            else
            {
                primitive.AddComponent<CapsuleCollider>();
            }
            primitive.AddComponent<MeshFilter>();
            primitive.AddComponent<MeshRenderer>();
            return primitive;
        }

        public T AddComponent<T>() where T : Component
        {
            var component = (T)Activator.CreateInstance(typeof(T));
            component.Holder = this;
            Components.Add(component);
            Engine.Add(component as MonoBehaviour);
            return component;
        }

        public T GetComponent<T>() => (T)(object)Components.Find(component => component is T);

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            transform.GetComponentsInChildren<T>(includeInactive);

        public void SetActive(bool value)
        {
            activeSelf = value;
            Engine.Settle();
        }

        internal override void End()
        {
            SetActive(false);
            Engine.Objects.FindAll(other => other.transform.parent == transform).ForEach(Destroy);
            new List<Component>(Components).ForEach(Destroy);
            Engine.Objects.Remove(this);
            base.End();
        }
    }

    public class Component : Object
    {
        internal GameObject Holder;

        public GameObject gameObject => destroyed ? throw new InvalidOperationException("it was destroyed") : Holder;

        public Transform transform => gameObject.transform;

        public override string name => gameObject.name;

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            Find<T>(Engine.Objects.FindAll(other => other.transform.Lineage().Contains(Holder)), includeInactive);

        public T[] GetComponentsInParent<T>(bool includeInactive) => Find<T>(transform.Lineage(), includeInactive);

        private static T[] Find<T>(List<GameObject> objects, bool includeInactive)
        {
            var found = new List<Component>();
            foreach (GameObject one in objects.FindAll(one => includeInactive || one.activeInHierarchy))
            {
                found.AddRange(one.Components.FindAll(component => component is T));
            }
            return found.ConvertAll(component => (T)(object)component).ToArray();
        }

        internal override void End()
        {
            Holder.Components.Remove(this);
            base.End();
        }
    }

    public sealed class Transform : Component
    {
        public Transform parent { get; set; }

        public Vector3 localPosition { get; set; }

        public Quaternion localRotation { get; set; } = Quaternion.identity;

        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);

        /// <summary>It can be set only on a root.</summary>
        public Vector3 position
        {
            get => parent?.TransformPoint(localPosition) ?? localPosition;
            set => localPosition = parent is null ? value : throw new NotSupportedException();
        }

        public Quaternion rotation => (parent?.rotation ?? Quaternion.identity) * localRotation;

        public Vector3 lossyScale => parent is null ? localScale : Vector3.Scale(parent.lossyScale, localScale);

        public Vector3 forward => rotation * new Vector3(0, 0, 1);

        public Vector3 TransformPoint(Vector3 point) => position + rotation * Vector3.Scale(point, lossyScale);

        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, localRotation) = (at, turn);

        internal List<GameObject> Lineage()
        {
            List<GameObject> lineage = parent?.Lineage() ?? new List<GameObject>();
            lineage.Insert(0, Holder);
            return lineage;
        }
    }

    public class MonoBehaviour : Component
    {
        private readonly Dictionary<string, Action> messages = new Dictionary<string, Action>();
        private bool wanted = true;

        public bool enabled
        {
            get => wanted;
            set
            {
                wanted = value;
                Settle();
            }
        }

        public bool isActiveAndEnabled => wanted && gameObject.activeInHierarchy;

        internal bool IsLive { get; private set; }

        internal bool Started { get; set; }

        internal void Settle()
        {
            if (IsLive != (!destroyed && isActiveAndEnabled))
            {
                IsLive = !IsLive;
                Send(IsLive ? "OnEnable" : "OnDisable");
            }
        }

        internal void Send(string message)
        {
            if (!messages.TryGetValue(message, out Action action))
            {
                MethodInfo method = GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic);
                messages[message] = action = (Action)method?.CreateDelegate(typeof(Action), this);
            }
            action?.Invoke();
        }

        internal override void End()
        {
            enabled = false;
            base.End();
        }
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }

    public sealed class DisallowMultipleComponent : Attribute
    {
    }

    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) => _ = requiredComponent;
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) => _ = tooltip;
    }
}
