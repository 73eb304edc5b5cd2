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
final class Traffic {
  /** One byte of a value. */
  record ByteOf(Node word, int index) {}

  final AccessStream stream;

  /** The bytes that are read before the turn has written them, and where that is first done. */
  final NavigableMap<Integer, Site> loaded = new TreeMap<>();

  /** What each byte that is written holds at the end of the turn. */
  final NavigableMap<Integer, ByteOf> stored = new TreeMap<>();

  final Map<Integer, Site> storeSites = new HashMap<>();

  /** The other streams that the turn writes before it reads this one. */
  final Set<AccessStream> readAfter = new HashSet<>();

  Traffic(AccessStream stream) {
    this.stream = stream;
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
