package org.loops.dsl.lowering.vector.legality;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;

/** What one iteration loads and stores in one stream, by byte offsets from its base. */
public final class StreamAccesses {
  /** One byte of a value. */
  public record ByteOf(Node word, int index) {}

  public final AccessStream stream;

  /** The bytes that it reads before it writes them, each with its first load. */
  public final NavigableMap<Integer, Site> loaded = new TreeMap<>();

  /** For those that the plain loop may skip, the condition under which it reads them. */
  public final NavigableMap<Integer, Node> guards = new TreeMap<>();

  /** What each byte that is written holds at the end of the iteration. */
  public final NavigableMap<Integer, ByteOf> stored = new TreeMap<>();

  final Map<Integer, Site> storeSites = new HashMap<>();

  /** The other streams that the iteration writes before it reads this one. */
  final Set<AccessStream> readAfter = new HashSet<>();

  /** Whether, if another stream had its base, it might load what that has just stored. */
  boolean rereads;

  /** For a footprint: if it is not 0, the offsets may recur at any multiple of this. */
  long period;

  /** Whether one of its stores has {@code #[keep]}. */
  public boolean isKept;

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

  public boolean writes() {
    return !stored.isEmpty();
  }

  public boolean reads() {
    return !loaded.isEmpty();
  }

  /** Adds the accesses of another stream, so many bytes further on. */
  void include(StreamAccesses other, int shift, long otherPeriod) {
    other.loaded.forEach((at, site) -> loaded.putIfAbsent(at + shift, site));
    other.stored.forEach((at, value) -> stored.put(at + shift, value));
    other.storeSites.forEach((at, site) -> storeSites.put(at + shift, site));
    period = Long.lowestOneBit(period | otherPeriod);
  }

  Site firstAccess() {
    return writes() ? firstStore() : loaded.firstEntry().getValue();
  }

  public Site firstStore() {
    return storeSites.get(stored.firstKey());
  }

  /** The offsets of all its accesses. */
  public NavigableSet<Integer> touched() {
    NavigableSet<Integer> all = new TreeSet<>(loaded.keySet());
    all.addAll(stored.keySet());
    return all;
  }
}
