package org.loops.dsl.lowering.vector;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.loops.dsl.ir.Site;

/** What one turn loads and stores in one stream, by byte offsets from its base. */
final class StreamAccesses {
  /** One byte of a value. */
  record ByteOf(Node word, int index) {}

  final AccessStream stream;

  /** The bytes that are read before the turn has written them, and where that is first done. */
  final NavigableMap<Integer, Site> loaded = new TreeMap<>();

  /** Of those, the ones that the plain turn reads only under a condition, with that condition. */
  final NavigableMap<Integer, Node> guards = new TreeMap<>();

  /** What each byte that is written holds at the end of the turn. */
  final NavigableMap<Integer, ByteOf> stored = new TreeMap<>();

  final Map<Integer, Site> storeSites = new HashMap<>();

  /** The other streams that the turn writes before it reads this one. */
  final Set<AccessStream> readAfter = new HashSet<>();

  /** Whether one of its stores has {@code #[keep]}. */
  boolean isKept;

  StreamAccesses(AccessStream stream) {
    this.stream = stream;
  }

  void noteLoad(int offset, Node guard, Site site) {
    if (guard.isConstant()) {
      guards.remove(offset);
    } else if (!loaded.containsKey(offset)) {
      guards.put(offset, guard);
    }
    loaded.putIfAbsent(offset, site);
  }

  boolean writes() {
    return !stored.isEmpty();
  }

  boolean reads() {
    return !loaded.isEmpty();
  }

  Site firstStore() {
    return storeSites.get(stored.firstKey());
  }

  /** The offsets of all its accesses. */
  NavigableSet<Integer> touched() {
    NavigableSet<Integer> all = new TreeSet<>(loaded.keySet());
    all.addAll(stored.keySet());
    return all;
  }
}
