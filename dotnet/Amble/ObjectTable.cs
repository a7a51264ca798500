using System;

namespace Amble
{
    /// <summary>Objects by the index of their handles.</summary>
    internal sealed class ObjectTable<T> where T : WorldObject
    {
        private T?[] _items = Array.Empty<T>();

        public T? this[uint index]
        {
            get => index < _items.Length ? _items[index] : null;
            set
            {
                if (index >= _items.Length)
                {
                    Array.Resize(ref _items, 2 * (int)index + 1);
                }
                _items[index] = value;
            }
        }

        public void ForgetAll()
        {
            foreach (T? item in _items)
            {
                item?.Forget();
            }
        }
    }
}
