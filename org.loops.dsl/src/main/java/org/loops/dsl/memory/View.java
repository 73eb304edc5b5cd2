package org.loops.dsl.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/**
 * The bytes that an array variable stands for, and those of them that no longer hold its value.
 *
 * @param homes the bitwise or of the offsets of the stack arrays that the value has been in
 */
record View(Region region, ByteRange zone, List<Damage> damage, int homes) {
  /** Past this many pieces, damage is rounded up, which keeps long unrolled code linear. */
  private static final int PIECES = 64;

  /** Bytes that were written through another name. */
  record Damage(ByteRange zone, Variable writer, Span write) {
    Damage in(ByteRange other) {
      return new Damage(other, writer, write);
    }
  }

  static View intact(Region region, ByteRange zone) {
    return new View(region, zone, List.of(), 0);
  }

  View alsoFrom(int otherHomes) {
    return new View(region, zone, damage, homes | otherHomes);
  }

  /** Whether there is another view, and it is of the same bytes. */
  boolean isAt(View other) {
    return other != null && region == other.region && zone.isSameAs(other.zone);
  }

  View narrowedTo(ByteRange part) {
    return new View(
        region, part, damage.stream().filter(each -> each.zone().mayOverlap(part)).toList(), homes);
  }

  /** After a write of {@code hit}, through a variable that stands for {@code around}. */
  View damagedBy(Damage hit, ByteRange around) {
    if (!zone.mayOverlap(hit.zone())) {
      return this;
    }
    Damage added = damage.size() < PIECES ? hit : hit.in(around);
    List<Damage> all = new ArrayList<>();
    for (Damage earlier : damage) {
      if (earlier.zone().contains(hit.zone())) {
        return this;
      }
      Optional<ByteRange> both = earlier.zone().joined(added.zone());
      if (both.isPresent()) {
        added = earlier.in(both.get());
      } else if (!added.zone().contains(earlier.zone())) {
        all.add(earlier);
      }
    }
    all.add(added);
    return new View(region, zone, all, homes);
  }

  View damagedBy(List<Damage> hits) {
    View view = this;
    for (Damage hit : hits) {
      view = view.damagedBy(hit, hit.zone());
    }
    return view;
  }

  /** After these bytes have been given this variable's own value. */
  View repairedIn(ByteRange part) {
    if (damage.isEmpty()) {
      return this;
    }
    List<Damage> left = new ArrayList<>();
    for (Damage each : part.contains(zone) ? List.<Damage>of() : damage) {
      each.zone().without(part).stream()
          .filter(zone::mayOverlap)
          .forEach(rest -> left.add(each.in(rest)));
    }
    return new View(region, zone, left, homes);
  }
}
